//! Bindings to `native/meter.h`, which `build.rs` generates.

// Names and signatures follow the header.
#![allow(clippy::all, deprecated, non_snake_case)]

include!(concat!(env!("OUT_DIR"), "/rust/src/included.rs"));
