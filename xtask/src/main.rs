//! Set-up, cross build and tests.

fn main() {}
