//! The Nintendo 64's hardware, for no_std programs.
#![no_std]
