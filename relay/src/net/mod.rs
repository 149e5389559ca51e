//! The listener, TLS and WebSockets.

mod connection;
pub mod connections;
pub mod lan;
pub mod listener;
mod pipe;
pub mod runtime;
pub mod socket;
pub mod socket_keys;
#[cfg_attr(not(feature = "tls"), path = "no_tls.rs")]
pub mod tls;
