//! What a game implements for interest management.

use super::{Checkpoints, Game, Seat, Tick};
use crate::math::Vec2;
use serde::{Serialize, de::DeserializeOwned};

/// An entity's id. Keep ids dense, and give the lowest to the entities that have most deltas, which then cost least.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(alias = "entity")]
pub struct Thing {
    pub(crate) id: u16,
    pub(crate) life: u32,
}

impl Thing {
    /// Makes an id. `life` is a generation number: a thing with the same `id` and another `life` is a new entity, and
    /// is sent in full again.
    pub fn new(id: u16, life: u32) -> Self {
        Self { id, life }
    }

    /// Returns the `id` that it was made with.
    pub fn id(self) -> u16 {
        self.id
    }
}

/// Interest management: a game described as entities, which the [`Nearby`](crate::Nearby) mode requires.
///
/// Here an entity is called a *thing*, its full state a *whole*, and a delta a *note*.
///
/// The room has the whole game and runs [`Game::step`]. A page has a value of the same type that holds only the things
/// that it was sent. It runs [`follow`](Self::follow) for the ticks that the room has confirmed, and
/// [`guess`](Self::guess) to predict. After each message, a thing's [`whole`](Self::whole) must be the same on both
/// sides; a checksum finds out if it is not.
#[doc(alias("entities", "interest management"))]
pub trait Things: Game {
    /// How far the map reaches from the origin in each direction. It only sizes the spatial index.
    const HALF_SIDE: f32;
    /// How far outside a page's [`sight`](Self::sight) a thing is first sent, so that it is there before it is seen.
    /// Allow for the ground that player and thing cover while a page predicts. A thing is dropped once it is one and a
    /// half margins outside, so that one on the edge is not sent over and over.
    const MARGIN: f32;
    /// Set this to `Some(Checkpoints::SERDE)`, and derive serde's traits for the game, to have a match outlast a restart
    /// of the relay or a move to another. [`Game::step`] must then be deterministic in the room too. With `None`, a room
    /// keeps its people and starts a new match.
    const CHECKPOINTS: Option<Checkpoints<Self>> = None;

    /// An entity's full state: all that a page needs to know of one thing.
    #[doc(alias = "snapshot")]
    type Whole: Serialize + DeserializeOwned;
    /// A delta: something that happened to one thing in one tick, and that a page could not work out for itself.
    #[doc(alias = "delta")]
    type Note: Serialize + DeserializeOwned;
    /// A summary of the whole game that every page is sent once a second, such as who leads.
    type Overview: Serialize + DeserializeOwned;
    /// The part of the overview that is for one seat alone, such as its rank.
    type Personal: Serialize + DeserializeOwned;

    /// In the room, lists every thing by calling `cover` with the centre and radius of a disc that holds it. A long
    /// thing may give several discs, one after another.
    fn cover(&self, cover: impl FnMut(Thing, Vec2, f32));
    /// In the room, gives a page's area of interest: the centre and radius of what it shows. `None` is a spectator.
    fn sight(&self, seat: Option<Seat>) -> (Vec2, f32);
    /// In the room, gives the deltas of the last step, in order.
    fn notes(&self) -> &[(Thing, Self::Note)];
    /// In the room, sums the game up for every page.
    fn overview(&self) -> Self::Overview;
    /// In the room, gives one seat's own part of the overview.
    fn personal(&self, seat: Seat) -> Self::Personal;
    /// On both sides, gives a thing's full state, or `None` if there is no such thing.
    fn whole(&self, id: u16) -> Option<Self::Whole>;
    /// On both sides, gives a checksum that a large thing keeps of itself. With `None`, the kit encodes the thing's
    /// whole once a second to get one.
    fn digest(&self, _id: u16) -> Option<u32> {
        None
    }

    /// In a page, makes a game that has no things yet.
    fn unseen() -> Self;
    /// In a page, adds a thing that has come into range. It was read from a socket, so ignore it if it makes no sense.
    fn enter(&mut self, id: u16, whole: Self::Whole);
    /// In a page, removes a thing that is out of range or gone.
    fn forget(&mut self, id: u16);
    /// In a page, takes the overview and, unless the page is a spectator's, its seat's own part.
    fn survey(&mut self, overview: Self::Overview, personal: Option<(Seat, Self::Personal)>);
    /// In a page, repeats one of the room's ticks on the things that the page holds, applying that tick's deltas. Each
    /// thing's deltas are in order.
    fn follow(&mut self, notes: &[(u16, Self::Note)], tick: &mut Tick<Self>);
    /// In a page, predicts a tick. Only the player's own seat has an input.
    #[doc(alias = "predict")]
    fn guess(&mut self, tick: &mut Tick<Self>);
}
