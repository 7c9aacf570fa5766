fn compiler() -> cc::Build {
    let mut build = cc::Build::new();
    build.includes(INCLUDE_DIRS).warnings(false);
    for define in DEFINES {
        build.flag(format!("-D{define}"));
    }
    build
}
