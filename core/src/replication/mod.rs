//! The seam between the room and client, which all games share, and the way a world crosses the wire.

pub mod ghost;
pub mod mirror;
pub mod nearby;

use crate::{
    Game, Seat,
    api::state::{Change, GameState},
    api::tick::Emitted,
    api::turns::TurnRules,
    replication::ghost::{Correction, GhostAck, MoveReports},
};

/// A way to keep pages in step. The kit supplies these; choose one as [`Game::Replication`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot keep `{G}` in step",
    note = "Mirror needs #[derive(Clone, Serialize, Deserialize)] on `{G}`; Turns needs that and `impl TurnTaking`; \
            Nearby needs `impl Things`; Ghost needs that and `impl Ghosts`"
)]
pub trait Replication<G: Game>: Sealed + 'static {
    #[doc(hidden)]
    type Replicator: Replicator<G>;
    #[doc(hidden)]
    type Replica: Replica<G>;
    #[doc(hidden)]
    const TURNS: Option<TurnRules<G>> = None;
    #[doc(hidden)]
    #[cfg(not(target_arch = "wasm32"))]
    fn sync_test() -> Result<(), String>;
}

pub trait Sealed {}

pub type ReplicatorOf<G> = <<G as Game>::Replication as Replication<G>>::Replicator;
pub type ReplicaOf<G> = <<G as Game>::Replication as Replication<G>>::Replica;
pub type Events<G> = Vec<Emitted<<G as Game>::Event>>;

/// Whether a game's pages move their players freely, with a [`Ghost`](crate::Ghost) after them.
pub const fn roams<G: Game>() -> bool {
    ReplicaOf::<G>::ROAMS
}

/// The room's half. A beat is `begin`, then for each tick its changes and `stepped`, then `finish`
/// and the writes.
pub trait Replicator<G: Game>: Default + Send {
    /// What is remembered about one client.
    type Viewer: Default + Send;

    fn begin(&mut self);
    /// `world` is as it was before `change`.
    fn record(&mut self, world: &GameState<G>, change: &Change<G>);
    /// Takes what a roaming page says, when the room has stepped `_now`.
    fn hear(&mut self, _seat: Seat, _reports: MoveReports<G::Input>, _now: u32) {}
    /// The most that it holds of one page's.
    fn queued(&self) -> usize {
        0
    }
    fn stepped(&mut self, world: &mut GameState<G>);
    fn finish(&mut self, world: &GameState<G>);
    fn write_snapshot(
        &mut self,
        world: &GameState<G>,
        seat: Option<Seat>,
        viewer: &mut Self::Viewer,
        out: &mut Vec<u8>,
    );
    fn write_batch(
        &mut self,
        world: &GameState<G>,
        seat: Option<Seat>,
        viewer: &mut Self::Viewer,
        out: &mut Vec<u8>,
    );
    /// A checksum of the whole world, to tell two runs apart.
    fn checksum(world: &GameState<G>) -> u32;
}

/// The client's half.
pub trait Replica<G: Game>: Sized + Send {
    const ROAMS: bool = false;

    fn from_snapshot(bytes: &[u8], seat: Option<Seat>) -> Result<(Self, GameState<G>), Desync>;

    /// Steps `world` through one beat, and shows it to `confirmed` after each tick.
    fn apply_batch(
        &mut self,
        world: &mut GameState<G>,
        bytes: &[u8],
        confirmed: &mut dyn FnMut(&GameState<G>, &mut Events<G>),
    ) -> Result<(), Desync>;

    /// Steps a copy of the confirmed world on a guess.
    fn predict(world: &mut GameState<G>, events: &mut Events<G>);

    /// For a page that roams: the last that it was told of its ghost.
    fn ghost(&self) -> (GhostAck, Correction) {
        Default::default()
    }

    /// For a page that roams: gives `_game` the player's body from an earlier guess, or else from the last
    /// landing, and redoes their unconfirmed inputs.
    fn embody(&self, _game: &mut G, _from: Option<&G>, _unconfirmed: &mut dyn Iterator<Item = G::Input>) {}
}

/// The client's world is no longer the room's. A snapshot mends it.
#[derive(Debug)]
pub struct Desync;

impl From<postcard::Error> for Desync {
    fn from(_: postcard::Error) -> Self {
        Desync
    }
}

/// What the page is told of a game's mode, for its labels and tools. The netcode never branches on it.
#[derive(Clone, Copy, Debug)]
pub struct ModeDescription {
    /// The game steps on moves, and not by the clock.
    pub is_turn_based: bool,
    /// Each client moves its own player, and the room checks that with a ghost.
    pub has_client_side_movement: bool,
}

impl ModeDescription {
    /// Describes the mode that `G` has chosen.
    pub fn of<G: Game>() -> Self {
        Self { is_turn_based: crate::api::turns::takes_turns::<G>(), has_client_side_movement: roams::<G>() }
    }
}
