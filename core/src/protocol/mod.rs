//! The messages between a client and its room, which are encoded with postcard.
//!
//! The [`Hello`] and the [`CloseCode`]s keep their shape for good, so that any page can tell any relay which version it
//! is, and be told why it was refused. The rest may change with [`PROTOCOL`].

mod close;
mod codec;
mod handshake;
mod messages;
mod movement;

pub use close::{CloseCode, Fault};
pub use codec::{append, decode_exactly, encode, take};
pub use handshake::{Hello, JoinRequest};
pub use messages::{Access, ChatLine, ClientMessage, Echo, OwnerAction, Person, ServerMessage, stamp};
pub use movement::{Correction, GhostAck, MoveReport, MoveReports, WAIT_MS};

/// The version of everything after the [`Hello`].
pub const PROTOCOL: u32 = 1;

/// The longest message that a client may send. A level in its first message does not count towards this.
pub const MAX_CLIENT_MESSAGE_BYTES: usize = 2048;
