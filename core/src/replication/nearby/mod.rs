//! Nearby replication: each page holds only the things round its player.
//!
//! Room and page keep the same list of what the page knows, in order of id, and a batch names a thing by its
//! place in that list. A batch is a run of operations, each opened by a varint:
//!
//! | varint | followed by |
//! |---|---|
//! | 3 + place × ticks_per_batch + tick_in_beat | a note. These come first; the rest apply after the beat's ticks |
//! | 2 | the place of a thing to forget |
//! | 1 | a thing's id, and the thing whole |
//! | 0 | the overview, the viewer's own part of it, and a checksum of all that the page knows |
//!
//! A snapshot is the tick, the number of seats, and then such operations for a page that knows nothing.

mod replica;
mod replicator;

pub(crate) use {replica::NearbyReplica, replicator::NearbyReplicator};

use crate::{Game, Replication, Seat, Tick, math::Vec2, replication::Sealed};
use serde::{Serialize, de::DeserializeOwned};

const OVERVIEW: u32 = 0;
const ENTER: u32 = 1;
const FORGET: u32 = 2;
const FIRST_NOTE: u32 = 3;

/// For a world too large to mirror. A thing is sent whole when it comes into view, and after that only the
/// notes that steer it. The game implements [`Things`].
#[derive(Debug)]
#[non_exhaustive]
pub struct Nearby;

impl Sealed for Nearby {}

#[diagnostic::do_not_recommend]
impl<G: Things> Replication<G> for Nearby {
    type Replicator = replicator::NearbyReplicator;
    type Replica = replica::NearbyReplica;

    #[cfg(not(target_arch = "wasm32"))]
    fn sync_test() -> Result<(), String> {
        crate::testing::sync::nearby::test::<G>(None)
    }
}

/// Names a thing. Keep ids dense, and lowest for the things that have most notes, which then cost least.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Thing {
    pub(crate) id: u16,
    life: u32,
}

impl Thing {
    /// A thing with the same `id` and another `life` is another thing, and is sent whole again.
    pub fn new(id: u16, life: u32) -> Self {
        Self { id, life }
    }

    /// The id that it was made with.
    pub fn id(self) -> u16 {
        self.id
    }
}

/// A game as [`Nearby`] sees it.
///
/// The room has the whole game and runs [`Game::step`]. A page has a value of the same type that holds only
/// what it was shown, and runs [`follow`](Self::follow) and [`guess`](Self::guess). After each beat, a thing's
/// [`whole`](Self::whole) must be the same on both sides; a checksum finds out if it is not.
pub trait Things: Game {
    /// How far the world reaches from the origin, each way. It only sizes the index.
    const HALF_SIDE: f32;
    /// A thing is sent once it is this close to a page's sight, so that it is there before it is seen.
    /// Allow for the ground that player and thing cover while a page predicts. It lingers half as far again.
    const MARGIN: f32;

    /// All that a page needs to know of one thing.
    type Whole: Serialize + DeserializeOwned;
    /// Something about one thing in one tick that a page could not work out.
    type Note: Serialize + DeserializeOwned;
    /// What every page is told once a second about the world at large, such as who leads.
    type Overview: Serialize + DeserializeOwned;
    /// The part of the overview that is for one seat alone, such as its rank.
    type Personal: Serialize + DeserializeOwned;

    /// In the room: calls `cover` with a centre and a radius for each thing. A long one may give several.
    fn cover(&self, cover: impl FnMut(Thing, Vec2, f32));
    /// In the room: the centre and radius of what a player's page shows, or a spectator's.
    fn sight(&self, seat: Option<Seat>) -> (Vec2, f32);
    /// In the room: the notes of the last step, in order.
    fn notes(&self) -> &[(Thing, Self::Note)];
    /// In the room.
    fn overview(&self) -> Self::Overview;
    /// In the room.
    fn personal(&self, seat: Seat) -> Self::Personal;
    /// On both sides; `None` if there is no such thing.
    fn whole(&self, id: u16) -> Option<Self::Whole>;
    /// On both sides: a checksum that a large thing keeps of itself, to spare encoding it once a second.
    fn digest(&self, _id: u16) -> Option<u32> {
        None
    }

    /// In a page: a world with nothing in it.
    fn unseen() -> Self;
    /// In a page: a thing comes into view. It is from a socket: leave it out if it makes no sense.
    fn enter(&mut self, id: u16, whole: Self::Whole);
    /// In a page: a thing is out of view, or gone.
    fn forget(&mut self, id: u16);
    /// In a page: takes the overview.
    fn survey(&mut self, overview: Self::Overview, personal: Option<(Seat, Self::Personal)>);
    /// In a page: repeats one of the room's ticks on the things in view. Each thing's notes are in order.
    fn follow(&mut self, notes: &[(u16, Self::Note)], tick: &mut Tick<Self>);
    /// In a page: predicts a tick. Only the player's own seat has an input.
    fn guess(&mut self, tick: &mut Tick<Self>);
}
