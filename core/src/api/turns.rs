//! Turns: Mirror, stepped by moves and not by the clock.
//!
//! A tick is one move, or one batch of joins, leaves and commands. After each, the room waits until the players'
//! pages have shown it, and only then starts the next turn and its timer.

use crate::{Game, Mirror, Replication, Seat, replication::Sealed, replication::mirror::MirrorReplicator};
use serde::{Serialize, de::DeserializeOwned};

/// [`Mirror`] for a game that steps only when something happens. The game implements [`TurnTaking`].
#[derive(Debug)]
#[non_exhaustive]
pub struct Turns;

impl Sealed for Turns {}

#[diagnostic::do_not_recommend]
impl<G: TurnTaking> Replication<G> for Turns {
    type Replicator = MirrorReplicator;
    type Replica = Mirror;

    const TURNS: Option<TurnRules<G>> = Some(TurnRules {
        mover: G::mover,
        refusal: G::refusal,
        default_move: G::default_move,
        think: G::think,
    });

    #[cfg(not(target_arch = "wasm32"))]
    fn sync_test() -> Result<(), String> {
        crate::testing::sync::mirrored::test::<G>()
    }
}

/// A game as [`Turns`] sees it.
///
/// Its [`Input`](Game::Input) is a move, and the default one is "no move". [`Game::step`] gets each allowed move from
/// [`Tick::played`](crate::Tick::played). A page steps its own player's move at once, so make events
/// [effects](crate::Tick::effect).
pub trait TurnTaking: Game + Serialize + DeserializeOwned {
    /// Whose turn it is, if anyone's. A seat with no person in it [thinks](Self::think).
    fn mover(&self) -> Option<Seat>;

    /// Why a seat may not make a move now, as an event for its page; `None` allows it. A move comes from a stranger,
    /// so refuse every value that [`Game::step`] could not take. Moves out of turn are asked about too, and are never
    /// played.
    fn refusal(&self, seat: Seat, play: Self::Input) -> Option<Self::Event>;

    /// What is played for a mover whose time has run out. It must be allowed, and is asked for only while there is a mover.
    fn default_move(&self) -> Self::Input;

    /// Starts a bot's search for the mover's move. It runs in the room alone, so it need not be the same twice.
    /// After 5 seconds, or if it gives a move that is refused, the default move is played.
    fn think(&self) -> Thought<Self::Input> {
        let play = self.default_move();
        Box::new(move || Some(play))
    }
}

/// A search in slices. Each call does well under a millisecond of work, and the last gives the move.
pub type Thought<Move> = Box<dyn FnMut() -> Option<Move> + Send>;

/// [`TurnTaking`], for code that is generic over all games.
pub struct TurnRules<G: Game> {
    pub mover: fn(&G) -> Option<Seat>,
    pub refusal: fn(&G, Seat, G::Input) -> Option<G::Event>,
    pub default_move: fn(&G) -> G::Input,
    pub think: fn(&G) -> Thought<G::Input>,
}

impl<G: Game> TurnRules<G> {
    pub const OF: Option<Self> = <G::Replication as Replication<G>>::TURNS;

    pub fn allows(&self, game: &G, seat: Seat, play: G::Input) -> bool {
        play != G::Input::default()
            && (self.mover)(game) == Some(seat)
            && (self.refusal)(game, seat, play).is_none()
    }
}

/// Whether a game steps on [`Turns`].
pub const fn takes_turns<G: Game>() -> bool {
    TurnRules::<G>::OF.is_some()
}
