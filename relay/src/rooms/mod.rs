//! This relay's rooms, and the way into them.
//!
//! After its handshake, a visitor goes to the [`Router`]. That asks `matchmaking` which room and relay are theirs. If
//! the room is here, the `table` passes the socket to the room's `task`, which owns it from then on.

mod closer;
mod doubts;
mod faults;
mod lapsed;
mod local_relay;
pub mod matchmaking;
mod resuming;
mod router;
mod table;
mod task;

pub use closer::SocketCloser;
pub use faults::RESTARTING;
pub use local_relay::LocalRelay;
pub use router::Router;
pub use table::Visitor;
pub use task::{RoomRunner, runner};
