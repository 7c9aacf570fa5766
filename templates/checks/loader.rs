//! Stands in for the loader of a bundled library, which needs the crate's build script. A probe calls nothing.

macro_rules! symbol {
    ($name:expr) => {
        std::ptr::null_mut::<std::ffi::c_void>()
    };
}

pub fn load() {}
