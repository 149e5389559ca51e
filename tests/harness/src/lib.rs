//! Servers and clients that the tests and benchmarks of several crates share. Everything runs on loopback.

pub mod redis;
