//! A cluster is the relays that share one Redis. This layer knows which relay has which room, hands rooms over, and keeps the
//! leaderboards, the sanctions and the lists of worlds the same on all of them.
//!
//! A relay without Redis is a cluster of one, and runs the same code. `docs/several-relays.md` describes what hosts see.

mod hand_over;
mod heartbeat;
mod listing;
mod mail;
mod membership;
mod records;
mod referral;
mod registry;
mod relay_id;
mod state;
mod status;

pub use heartbeat::LocalRooms;
pub use listing::Listing;
pub use mail::Mail;
pub use membership::{Cluster, Grant, RegistryAway, lease_name};
pub use records::RecordSync;
pub use referral::Referral;
pub use registry::LeaseRequest;
pub use relay_id::{RelayId, instance_of, url_of};
pub use state::{ClusterState, HEARTBEAT_INTERVAL, SETTLING};
pub use status::{GameStatus, RelayStatus, RoomSummary, room_load};
