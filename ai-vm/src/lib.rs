//! Perfect Dark's AI bytecode: decoder, translator and interpreters.
#![no_std]
