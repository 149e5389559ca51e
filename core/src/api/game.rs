//! What a game's rules must offer.

use crate::{Dice, Level, Replication, Seat, Seats, Tables, Tick, math::Vec3};
use serde::{Serialize, de::DeserializeOwned};

/// A game's state and rules.
///
/// The same calls in the same order must give the same state on every machine. So draw chance from a
/// [`Dice`] kept in the state, use [`math`](crate::math) for trigonometry, and keep `usize` and
/// `HashMap` out of the state. [`sync_test`](crate::sync_test) checks most of this.
///
/// Only [`NAME`](Game::NAME), the four types, [`new`](Game::new) and [`step`](Game::step) are needed. A method is only
/// ever asked about one of the room's seats.
///
/// A panic in any method ends that room, and its pages say so. Other rooms go on.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a game",
    note = "write `impl Game for {Self}`; the host is given the rules' type, and `export!` the view's"
)]
pub trait Game: Clone + Send + 'static {
    /// Names the game in addresses and commands: 1 to 32 lower-case ASCII letters, digits and hyphens.
    /// Stored rankings and worlds are found by it.
    const NAME: &'static str;
    /// Raise it whenever the same inputs give another state. Page and relay must agree on it.
    const RULES_VERSION: u32 = 1;
    /// Steps a second, from 1 to 240.
    const TICK_HZ: u32 = 60;
    /// How many can play in one room.
    const SEATS: Seats = Seats::new(8, 32);
    /// A prediction of the player's [`place`](Game::place) that is further out than this is a warp.
    /// About a body's width is right.
    const WARP_THRESHOLD: f32 = 100.0;
    /// How many [`prop`](Game::prop)s there can be.
    const PROPS: u16 = 0;
    /// `Some(1)` has the relay keep a top 30 of people's [`standing`](Game::standing)s in rooms of the usual size.
    /// A score is entered when its go is [finished](Standing::finished), or its person leaves.
    /// Raise it when old and new scores no longer compare: the old list is then kept, but not shown.
    const SCORING_VERSION: Option<u32> = None;
    /// The top 30 is of [times](Standing::timed), least first, from rooms of any size.
    const RANKS_TIMES: bool = false;
    /// Each room is played on a [`Level`], through [`usual_level`](Game::usual_level), [`prepare`](Game::prepare)
    /// and [`set_level`](Game::set_level). Each level has its own top 30.
    const HAS_LEVELS: bool = false;
    /// Players may ask for a level the other way round, and [`prepare`](Game::prepare) is told.
    const REVERSES: bool = false;
    /// Each room is a world that outlives it, through [`save`](Game::save) and [`restore`](Game::restore).
    const LASTS: bool = false;

    /// The controls as they are held during one tick. The default is "hands off".
    /// It comes from a stranger, so any value must be harmless. Only changes are sent, so keep it coarse.
    /// `Eq` keeps floats, and so NaN, out: use a [`Stick`](crate::Stick).
    type Input: Copy + Default + Eq + Serialize + DeserializeOwned + Send;
    /// A one-off request, such as "again". Commands are not predicted. `()` if there are none.
    type Command: Clone + Serialize + DeserializeOwned + Send;
    /// Something for the view to show or sound. `()` if there are none.
    type Event: Send;
    /// How pages are kept in step: [`Mirror`](crate::Mirror), [`Turns`](crate::Turns), [`Nearby`](crate::Nearby) for a large world, or
    /// [`Ghost`](crate::Ghost) for one in which players move freely.
    type Replication: Replication<Self>;

    /// The state of a new room, with nobody seated.
    fn new(setup: &Setup) -> Self;

    /// Advances one tick. A page runs a tick many times, so change nothing but `self` and `tick`.
    fn step(&mut self, tick: &mut Tick<Self>);

    /// Where a seat's body is, while it has one. Drift, blending and warp are measured on this.
    fn place(&self, _seat: Seat) -> Option<Place> {
        None
    }

    /// Where a body is that has no seat, such as a ball, so that it is blended as a seat's is. It never warps.
    /// `number` is below [`PROPS`](Game::PROPS).
    fn prop(&self, _number: u16) -> Option<Place> {
        None
    }

    /// How a seat is doing, if it takes part. This feeds the scoreboard and the `score` and `gameover` events.
    fn standing(&self, _seat: Seat) -> Option<Standing> {
        None
    }

    /// A person takes the lowest free seat, before the next step.
    fn join(&mut self, _seat: Seat) {}

    /// A person gives a seat up for good. A lost connection is not a leave until its grace has run out.
    fn leave(&mut self, _seat: Seat) {}

    /// Carries out a seated person's request, before the next step. It comes from a stranger: check it.
    fn command(&mut self, _seat: Seat, _command: &Self::Command) {}

    /// What the "again" key sends once the player's standing is finished.
    fn again() -> Option<Self::Command> {
        None
    }

    /// Folds two inputs that reached the relay too late into the one that counts for the next tick.
    /// Keep the newer direction and the presses of both.
    fn merge_late(_older: Self::Input, newer: Self::Input) -> Self::Input {
        newer
    }

    /// The name and the source of the level that is played when nobody has chosen one. A public room draws among
    /// this and any others that the host lists.
    fn usual_level() -> (&'static str, Vec<u8>) {
        ("", Vec::new())
    }

    /// Works out a level's tables from its source, of at most 24 KiB, to the same bits on every machine.
    /// The source may be a stranger's: return `None` unless it can be played. It runs off the tick.
    fn prepare(_source: &[u8], _is_reversed: bool) -> Option<Tables> {
        None
    }

    /// Controller the state its level, after [`new`](Game::new) and after each snapshot. Keep its
    /// [`tables`](Level::tables) in a field that serde skips, and change nothing else.
    fn set_level(&mut self, _level: &Level) {}

    /// In a world that [lasts](Game::LASTS): the parts that have changed since the last call, or since
    /// [`new`](Game::new). Each replaces the stored part of its key. Keep a format version in one of them.
    fn save(&mut self) -> Vec<Part> {
        Vec::new()
    }

    /// Turns a new game into the stored one. The parts come from a file, perhaps a later release's: check them,
    /// and say in a sentence why they cannot be used. They are then left as they are.
    fn restore(&mut self, _parts: &[Part]) -> Result<(), String> {
        Ok(())
    }

    /// Says whether the person in a seat may change a world that lasts. It follows each join, and its owner's word.
    fn permit(&mut self, _seat: Seat, _may_change: bool) {}

    /// Whether someone who joined now would have a long wait before they could play. Quick match then passes the
    /// room over. Someone who names the room is still let in.
    fn is_closed_to_newcomers(&self) -> bool {
        false
    }
}

/// Fails the build of a game whose constants cannot work.
pub const fn check<G: Game>() {
    let (name, mut at) = (G::NAME.as_bytes(), 0);
    while at < name.len() && matches!(name[at], b'a'..=b'z' | b'0'..=b'9' | b'-') {
        at += 1;
    }
    assert!(
        at == name.len() && matches!(at, 1..=32),
        "give Game::NAME 1 to 32 lower-case ASCII letters, digits and hyphens; the title goes in View::text"
    );
    // A constant is worked out only where it is used.
    G::SEATS.usual();
    assert!(matches!(G::TICK_HZ, 1..=240), "set Game::TICK_HZ to between 1 and 240");
    assert!(G::WARP_THRESHOLD > 0.0, "set Game::WARP_THRESHOLD above 0, to about a body's width");
    assert!(
        !G::RANKS_TIMES || G::SCORING_VERSION.is_some(),
        "Game::RANKS_TIMES needs a ranking: set Game::SCORING_VERSION to Some(1)"
    );
}

/// A piece of a stored world: a key of the game's choosing, and its bytes.
pub type Part = (u32, Vec<u8>);

/// What a room starts from.
#[derive(Clone, Debug)]
pub struct Setup {
    seats: u16,
    seed: u64,
    level: Option<Level>,
}

impl Setup {
    #[doc(hidden)]
    pub fn new(seats: u16, seed: u64) -> Self {
        Self { seats, seed, level: None }
    }

    /// On that level, or else the usual one.
    #[doc(hidden)]
    pub fn on(self, level: Option<Level>) -> Self {
        Self { level, ..self }
    }

    pub(crate) fn level<G: Game>(&self) -> Option<Level> {
        self.level.clone().or_else(Level::usual::<G>)
    }

    /// The room's seats, in order. Their number never changes.
    pub fn seats(&self) -> impl ExactSizeIterator<Item = Seat> + DoubleEndedIterator + Clone + use<> {
        Seat::first(self.seats.into())
    }

    /// The room's source of chance, to keep in the state. Each call gives the same throws, so call it once.
    pub fn dice(&self) -> Dice {
        Dice::new(self.seed)
    }
}

/// Where a body is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Place {
    /// In the game's own units; a flat game leaves `z` at 0.
    pub position: Vec3,
    /// Changes at each respawn. Places of two lives are never compared, so a respawn is no warp.
    pub life: u32,
}

impl Place {
    /// A place in three dimensions.
    pub fn new(position: Vec3) -> Self {
        Self { position, life: 0 }
    }

    /// A place in a flat game.
    pub fn flat(position: crate::math::Vec2) -> Self {
        Self::new(position.extend(0.0))
    }

    /// Says which life it is. Give another number whenever the rules move the body by a jump.
    pub fn in_life(self, life: u32) -> Self {
        Self { life, ..self }
    }

    pub(crate) fn gap_from(self, other: Place) -> Option<Vec3> {
        let gap = self.position - other.position;
        (self.life == other.life && gap.is_finite()).then_some(gap)
    }
}

/// A seat's line on the scoreboard.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Standing {
    /// More is better.
    pub score: f64,
    /// A second count, such as knock-outs.
    pub tally: u32,
    /// This go is over, and the player may ask for [another](Game::again).
    pub finished: bool,
    /// Its place from 1, where a page knows too few standings to count it.
    pub rank: Option<u32>,
    /// The best time of this go, in seconds.
    pub time: Option<f64>,
}

impl Standing {
    /// A go that is still running.
    pub fn new(score: impl Into<f64>) -> Self {
        Self { score: score.into(), tally: 0, finished: false, rank: None, time: None }
    }

    /// Says what its second count is.
    pub fn tallied(self, tally: u32) -> Self {
        Self { tally, ..self }
    }

    /// Says what its best time is, in a game that [ranks times](Game::RANKS_TIMES).
    pub fn timed(self, time: Option<f64>) -> Self {
        Self { time, ..self }
    }

    /// Says what its place is, in a game whose pages do not know every standing.
    pub fn ranked(self, rank: Option<u32>) -> Self {
        Self { rank, ..self }
    }

    /// Says whether the go is over. The page shows its game-over card for as long as it is.
    pub fn finished(self, finished: bool) -> Self {
        Self { finished, ..self }
    }
}
