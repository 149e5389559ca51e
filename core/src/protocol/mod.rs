//! The messages between a client and its room, which are encoded with postcard.
//!
//! The [`Hello`] and the [`CloseCode`]s keep their shape for good, so that any page can tell any relay which version it
//! is, and be told why it was refused. The rest may change with [`PROTOCOL`].

mod close;
mod codec;
mod handshake;
mod messages;
mod movement;
mod people;
mod player;
mod replay_file;
mod trail;
mod world_file;

pub use close::{CloseCode, Fault};
pub use codec::{append, decode_exactly, encode, take};
pub use handshake::{Hello, JoinRequest, RulesId};
pub use messages::{Access, ClientMessage, Echo, NewMatch, ServerMessage, stamp};
pub use movement::{Correction, GhostAck, MoveReport, MoveReports, WAIT_MS};
pub use people::{Attendee, AttendeeStatus, ChatLine, Moderation, OwnerAction, PeoplePage, Person, Role};
pub use player::PlayerId;
pub use replay_file::{Claim, Credit, Provenance, ReplayError, ReplayFile, ReplayHeader};
pub use trail::Trail;
pub use world_file::{WorldFile, WorldFileError};

/// The version of everything after the [`Hello`].
pub const PROTOCOL: u32 = 2;

/// The longest message that a client may send. A level, options, a secret and a ticket in its first message do
/// not count towards this.
pub const MAX_CLIENT_MESSAGE_BYTES: usize = 2048;

/// The most requests that one message may carry.
pub const MAX_BATCHED_REQUESTS: usize = 12;

/// The longest that a secret or a ticket may be.
pub const MAX_CREDENTIAL_BYTES: usize = 4096;
