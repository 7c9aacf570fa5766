fn variable(name: &str) -> String {
    std::env::var(name).expect("Cargo sets it")
}

fn output() -> std::path::PathBuf {
    variable("OUT_DIR").into()
}

fn bundle_folder() -> std::path::PathBuf {
    let (os, arch) = ("CARGO_CFG_TARGET_OS", "CARGO_CFG_TARGET_ARCH");
    let native = std::path::Path::new(&variable("CARGO_MANIFEST_DIR")).join("native");
    native.join(format!("{}-{}", variable(os), variable(arch)))
}

/// Writes what `sys::loader` includes: where to look, and the libraries to carry.
fn embed(shim: &[std::path::PathBuf]) {
    let folder = bundle_folder();
    println!("cargo::rerun-if-changed=native");
    let index = std::fs::read_to_string(folder.join("index")).unwrap_or_default();
    let bundle: Vec<_> = index.lines().map(|name| folder.join(name)).collect();
    let source = format!(
        "const NAME: &str = {NAME:?};
        const PATH_VARIABLE: &str = {PATH_VARIABLE:?};
        const FILE_NAMES: &[&str] = &{FILE_NAMES:?};
        const FOLDERS: &[&str] = &{FOLDERS:?};
        static BUNDLE: &[Embedded] = &[{}];
        static SHIM: &[Embedded] = &[{}];",
        bundle.iter().map(|path| entry(path)).collect::<String>(),
        shim.iter().map(|path| entry(path)).collect::<String>(),
    );
    std::fs::write(output().join("library.rs"), source).expect("OUT_DIR is writable");
}

fn entry(path: &std::path::Path) -> String {
    use std::hash::{DefaultHasher, Hasher};
    let bytes = std::fs::read(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    let mut digest = DefaultHasher::new();
    digest.write(&bytes);
    let (name, key) = (path.file_name().unwrap_or_default(), digest.finish());
    format!("Embedded {{ name: {name:?}, key: \"{key:016x}\", bytes: include_bytes!({path:?}) }},")
}
