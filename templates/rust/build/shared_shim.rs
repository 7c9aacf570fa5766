/// Builds the shim as a shared library, whose calls are bound once the library has been loaded.
fn shared_shim() -> std::path::PathBuf {
    println!("cargo::rerun-if-changed=native");
    // Windows binds a DLL's calls when it is linked, so `bindgen package` has built that one.
    if variable("CARGO_CFG_TARGET_OS") == "windows" {
        return bundle_folder().join(format!("{NAME}_shim.dll"));
    }
    let path = output().join(format!("lib{NAME}_shim.so"));
    let mut command = compiler().get_compiler().to_command();
    command.args(SHIM).arg("-shared").arg("-o").arg(&path);
    if variable("CARGO_CFG_TARGET_OS") == "macos" {
        command.arg("-Wl,-undefined,dynamic_lookup");
    } else {
        command.arg("-Wl,-z,lazy");
    }
    let built = command.status().is_ok_and(|status| status.success());
    assert!(built, "cannot compile the shim of {NAME}: {command:?}");
    path
}
