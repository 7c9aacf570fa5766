fn cmake(command: &mut std::process::Command) {
    let built = command.status().is_ok_and(|status| status.success());
    assert!(built, "cannot build {NAME} with CMake: {command:?}");
}

/// Builds the CMake project as static libraries, and links those and what they need.
fn link() {
    use std::path::Path;
    use std::process::Command;
    println!("cargo::rerun-if-changed=native");
    let variable = |name| std::env::var(name).expect("Cargo sets it");
    let (root, build) = (variable("CARGO_MANIFEST_DIR"), variable("OUT_DIR"));
    cmake(
        Command::new("cmake")
            .args(["-S", PROJECT, "-B", &build, "-DCMAKE_BUILD_TYPE=Release"])
            .arg("-DCMAKE_POSITION_INDEPENDENT_CODE=ON")
            .arg(format!("-DCMAKE_PROJECT_INCLUDE={root}/native/static.cmake"))
            .arg(format!("-DBINDGEN_TARGET={TARGET}"))
            .args(OPTIONS),
    );
    let jobs = variable("NUM_JOBS");
    cmake(Command::new("cmake").args(["--build", &build, "-j", &jobs, "--target", TARGET]));
    let listed = std::fs::read_to_string(Path::new(&build).join("bindgen-link.txt"));
    for line in listed.expect("static.cmake writes it").lines() {
        let path = Path::new(line);
        let (Some(folder), Some(name), true) = (path.parent(), path.file_name(), path.is_absolute())
        else {
            println!("cargo::rustc-link-lib={line}");
            continue;
        };
        let name = name.to_string_lossy();
        println!("cargo::rustc-link-search=native={}", folder.display());
        match name.strip_prefix("lib").and_then(|n| n.strip_suffix(".a")) {
            Some(archive) => println!("cargo::rustc-link-lib=static={archive}"),
            None => println!("cargo::rustc-link-lib=dylib:+verbatim={name}"),
        }
    }
}
