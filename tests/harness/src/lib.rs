//! Servers and clients that the tests and benchmarks of several crates share. Everything runs on loopback.
//!
//! [`Relay`] starts the real `warpback` binary, and a [`Visitor`] plays on it over a real WebSocket:
//!
//! ```no_run
//! use warpback_harness::{Relay, eventually};
//!
//! let relay = Relay::start();
//! let mut visitor = relay.join(Some("friends"));
//! visitor.await_welcome();
//! eventually(1.0, || relay.metric(r#"clients{game="sumo"}"#));
//! ```
//!
//! Only the tests and benchmarks of the `warpback` package can start a relay, because Cargo builds the [`binary`] for
//! them alone. Any crate can use [`redis`].

mod admin;
mod command;
pub mod duel;
pub mod overload;
pub mod redis;
mod relay;
mod usage;
mod visitor;
mod wait;

pub use admin::{ADMIN_TOKEN, exchange, status};
pub use command::{assert_fails_with, binary, json_of, send_signal, warpback};
pub use relay::{Relay, header};
pub use usage::Usage;
pub use visitor::{Visitor, await_close};
pub use wait::{TIMEOUT, eventually};
