//! The test driver's scripted player and its wire format.
#![no_std]
