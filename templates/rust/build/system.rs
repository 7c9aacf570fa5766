/// Links the installed library. The path variable may name its file or its folder.
fn link() {
    println!("cargo::rerun-if-env-changed={PATH_VARIABLE}");
    let mut library = LIBRARY.to_owned();
    if let Some(chosen) = std::env::var_os(PATH_VARIABLE).filter(|path| !path.is_empty()) {
        let mut folder = std::path::PathBuf::from(chosen);
        let found = folder.is_absolute() && folder.exists();
        assert!(found, "{PATH_VARIABLE} must be a full path to {NAME}");
        if let Some(name) = folder.file_name().filter(|_| folder.is_file()) {
            library = name.to_string_lossy().into_owned();
            folder.pop();
        }
        println!("cargo::rustc-link-search=native={}", folder.display());
    }
    for folder in FOLDERS {
        println!("cargo::rustc-link-search=native={folder}");
    }
    if library.ends_with(".a") {
        println!("cargo::rustc-link-lib=static:-bundle,+verbatim={library}");
    } else if library.contains(".so") || library.ends_with(".dylib") || library.ends_with(".lib") {
        println!("cargo::rustc-link-lib=dylib:+verbatim={library}");
    } else if let Some(stem) = library.strip_suffix(".dll") {
        println!("cargo::rustc-link-lib={stem}");
    } else {
        println!("cargo::rustc-link-lib={library}");
    }
}
