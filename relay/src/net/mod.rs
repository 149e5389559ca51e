//! The listener, TLS and WebSockets.

pub mod connections;
pub mod lan;
pub mod listener;
mod pipe;
pub mod runtime;
pub mod socket;
pub mod tls;
