//! This relay's rooms, and the way into them.
//!
//! After its handshake, a visitor goes to the [`Router`]. That asks `matchmaking` which room and relay are theirs. If
//! the room is here, the `table` passes the socket to the room's `task`, which owns it from then on. The host
//! reaches a task through the table too, with `orders`.

mod closer;
mod doubts;
mod faults;
mod lapsed;
mod local_relay;
pub mod matchmaking;
pub mod orders;
mod router;
mod service_desk;
mod table;
mod task;
mod unrequested;
mod visitor;

pub use closer::SocketCloser;
pub use faults::RESTARTING;
pub use local_relay::LocalRelay;
pub use router::Router;
pub use service_desk::{ServiceDesk, ServiceRequest};
pub use table::RoomKey;
pub use task::{RoomRunner, SiteRoom, runner};
pub use visitor::Visitor;
