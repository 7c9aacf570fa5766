fn compiler() -> cc::Build {
    let mut build = cc::Build::new();
    build.includes(INCLUDE_DIRS).warnings(false);
    // Whoever debugs a program on this crate still wants the library at its usual speed.
    if std::env::var("OPT_LEVEL").is_ok_and(|level| level == "0" || level == "1") {
        build.opt_level(2);
    }
    for define in DEFINES {
        build.flag(format!("-D{define}"));
    }
    build
}
