//! The ghost: Nearby replication in which a page moves its player freely, and the room walks after it.
//!
//! A page reports each tick in which anything changed. The room takes one step for each tick, in order and
//! never past its own clock, and puts a [`GhostAck`] on the ghost in front of each batch to that page.
//! A warp or a new life starts a new *epoch*: the page takes the ghost's body, and older reports are dropped.

mod replica;
mod replicator;
mod trail;

use crate::{Replication, Seat, Things, math::Vec3, replication::Sealed};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

/// How long a ghost waits for a late report before it steps with hands off.
pub const WAIT_MS: u32 = 2500;
/// How far behind its own tick a page may say that its news was: the longest wait, and a round trip.
const MAX_NEWS_AGE_MS: u32 = 3000;

/// [`Nearby`](crate::Nearby), with no corrections: the player's body is the page's to move until it is further
/// than [`Game::WARP_THRESHOLD`](crate::Game::WARP_THRESHOLD) from its ghost. The game implements [`Ghosts`].
#[derive(Debug)]
#[non_exhaustive]
pub struct Ghost;

impl Sealed for Ghost {}

#[diagnostic::do_not_recommend]
impl<G: Ghosts> Replication<G> for Ghost {
    type Replicator = replicator::GhostReplicator<G>;
    type Replica = replica::GhostReplica<G>;

    #[cfg(not(target_arch = "wasm32"))]
    fn sync_test() -> Result<(), String> {
        crate::testing::sync::nearby::test::<G>(Some(crate::testing::sync::nearby::haunt))
    }
}

/// A game as [`Ghost`] sees it.
///
/// In a page, [`Things::guess`] moves the player's own body and runs once for each tick, never again. In the
/// room, [`haunt`](Self::haunt) moves people, and [`Game::step`](crate::Game::step) gets no input from them.
/// [`Game::place`](crate::Game::place) is the ghost's, unless a page has [embodied](Self::embody) that seat.
pub trait Ghosts: Things {
    /// All that movement needs to go on from.
    type Body: Clone + Serialize + DeserializeOwned + Send;

    /// In the room, a seat's ghost; in a page, what was last embodied and has moved since. `None` when dead.
    fn body(&self, seat: Seat) -> Option<Self::Body>;
    /// In a page: gives the player a body. It is from a socket: leave it out if it makes no sense.
    fn embody(&mut self, seat: Seat, body: Self::Body);
    /// In a page: changes the world again as an input did that the ghost has not reached. It moves nobody.
    fn redo(&mut self, _input: Self::Input) {}
    /// In the room, after a tick: takes one step with a seat's ghost. Use the movement that the page uses, and
    /// let the claim choose no more than a player's controls could. Notes written here count for that tick.
    fn haunt(&mut self, seat: Seat, step: &Step<Self::Input>);
}

/// One of a ghost's ticks.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Step<I> {
    /// The page's tick. It is one more than the last step's in this life, and at most the room's.
    pub tick: u32,
    /// The last of the room's ticks that the page had heard of. It never falls, and is at most 3 s before `tick`.
    pub seen: u32,
    /// Controller off, if there was no report.
    pub input: I,
    /// Where the page says that this step ended. It is finite, but may be a lie. `None` if there was no report.
    pub claim: Option<Vec3>,
}

/// One tick, as a page tells it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct MoveReport<I> {
    /// The page's.
    pub tick: u32,
    /// Ticks since the last that the page had heard of.
    pub confirmed_age: u32,
    /// What the player held.
    pub input: I,
    /// Where the tick ended.
    pub claim: Vec3,
}

/// The reports in one message.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MoveReports<I> {
    /// The last that the page has heard of.
    pub epoch: u8,
    /// A page may ask to be warped sooner than the game says, but not later.
    pub threshold: f32,
    /// In order of tick.
    pub reports: Vec<MoveReport<I>>,
}

/// What a page is told of its ghost in each batch.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct GhostAck {
    /// Ticks from the ghost's last step to the room's.
    pub behind: u32,
    /// The largest of this beat, in thousandths of the game's threshold.
    pub drift: u32,
}

/// The start of an epoch.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Correction {
    pub epoch: u8,
    /// The tick of the body that comes with this.
    pub tick: u32,
    /// How far the page had drifted, if that was the cause.
    pub warp: Option<f32>,
}
