//! Generates the bindings and compiles the library, again whenever the contract or the C changes.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=bindgen.toml");
    println!("cargo::rerun-if-changed=native");
    println!("cargo::rerun-if-env-changed=BINDGEN_PYTHON");

    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or("Cargo sets OUT_DIR")?);
    let python = env::var_os("BINDGEN_PYTHON").unwrap_or("python3".into());
    let status = Command::new(python)
        .args(["-m", "bindgen", "generate", "bindgen.toml"])
        .args(["--lang", "rust", "--out"])
        .arg(&out)
        .status()?;
    if !status.success() {
        return Err("bindgen failed; BINDGEN_PYTHON names the Python that has it".into());
    }

    // An included file cannot have the crate's own documentation and attributes, which come first.
    let root = fs::read_to_string(out.join("rust/src/lib.rs"))?;
    let items = root.find("\nmod ").ok_or("lib.rs declares no module")?;
    fs::write(out.join("rust/src/included.rs"), &root[items..])?;

    // For a system library instead: println!("cargo::rustc-link-lib=NAME");
    cc::Build::new().file("native/meter.c").compile("meter");
    Ok(())
}
