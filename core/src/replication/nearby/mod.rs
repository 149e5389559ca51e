//! Nearby is interest management. Each client holds only the things (entities) round its player.
//!
//! The room and the client keep the same list of the things that the client knows, in order of id, and a batch names a
//! thing by its index in that list. A batch is a list of operations, each opened by a varint:
//!
//! | Varint | Followed by |
//! |---|---|
//! | 3 + index × ticks_per_batch + tick_in_batch | a note (delta). These come first; the rest apply after the ticks |
//! | 2 | the index of a thing to forget |
//! | 1 | a thing's id, and its whole (full state) |
//! | 0 | the overview, the viewer's own part of it, and a checksum of all the things that the client knows |
//!
//! A snapshot is the tick, the number of seats, and then such operations for a client that knows nothing.

mod cache;
mod interest;
mod replica;
mod replicator;

pub use replica::NearbyReplica;
pub use replicator::NearbyReplicator;

const OVERVIEW: u32 = 0;
const ENTER: u32 = 1;
const FORGET: u32 = 2;
const FIRST_NOTE: u32 = 3;
