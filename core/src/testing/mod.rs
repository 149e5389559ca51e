//! Tools that run games and the netcode on stepped time.

pub mod link;
pub mod mutate;
pub mod rehearsal;
pub mod script;
pub mod sim;
mod stepper;
#[cfg(not(target_arch = "wasm32"))]
pub mod sync;

pub use stepper::{Peer, Stepper};
