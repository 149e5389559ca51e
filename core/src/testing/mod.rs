//! Tools that run the rules and the netcode on stepped time, with no network and no clock.

#[cfg(not(target_arch = "wasm32"))]
mod fingerprint;
mod link;
mod mutate;
mod punctuality;
mod rehearsal;
mod script;
mod sim;
mod sockets;
mod stepper;
#[cfg(not(target_arch = "wasm32"))]
mod sync;

#[cfg(not(target_arch = "wasm32"))]
pub use fingerprint::fingerprint;
pub use link::{Delivery, Lag, Link, Loss};
pub use punctuality::Punctuality;
pub use rehearsal::Rehearsal;
pub use script::{Controller, Device, Player, Script, Scripted, at_random, scripted};
pub use sim::{Sim, SimError, SimReport};
pub use sockets::SimulatedSockets;
pub use stepper::{Peer, Stepper};
#[cfg(not(target_arch = "wasm32"))]
pub use sync::sync_test;
