//! The runtime's objects, shims, manifests and build files, embedded by the build script.

include!(concat!(env!("OUT_DIR"), "/payload.rs"));
