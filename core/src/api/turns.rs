//! What a turn-based game implements.

use super::{Game, Seat};
use serde::{Serialize, de::DeserializeOwned};

/// The rules of a turn-based game, which the [`Turns`](crate::Turns) mode requires.
///
/// The game's [`Input`](Game::Input) is a move, and the default input means "no move". [`Game::step`] gets each legal
/// move from [`Tick::played`](crate::Tick::played). A page steps its own player's move at once, before the relay has
/// confirmed it, so emit events as [effects](crate::Tick::effect).
pub trait TurnTaking: Game + Serialize + DeserializeOwned {
    /// Says whose turn it is, if it is anyone's. If that seat has no person in it, a bot [thinks](Self::think) for it.
    fn mover(&self) -> Option<Seat>;

    /// Validates a move. Returns `None` to allow it, or else an event that tells that seat's page why not.
    ///
    /// A move comes from an untrusted client, so refuse every value that [`Game::step`] could not take. Moves out of
    /// turn are asked about too, so that the page can explain them, but they are never played.
    fn refusal(&self, seat: Seat, play: Self::Input) -> Option<Self::Event>;

    /// Gives the move that is played for a mover whose time has run out. It must be legal. It is asked for only while
    /// there is a mover.
    fn default_move(&self) -> Self::Input;

    /// Starts a bot's search for the mover's move. It runs only in the room, so it need not be deterministic.
    /// After 5 seconds, or if the search gives a move that is refused, the default move is played.
    fn think(&self) -> Thought<Self::Input> {
        let play = self.default_move();
        Box::new(move || Some(play))
    }
}

/// A bot's search, cut into slices so that it does not hold up other rooms. Each call does well under a millisecond of
/// work, and returns `None` until it has the move.
pub type Thought<Move> = Box<dyn FnMut() -> Option<Move> + Send>;

/// Whether `play` is a move at all, it is this seat's turn, and the rules allow it.
pub fn is_legal_move<G: TurnTaking>(game: &G, seat: Seat, play: G::Input) -> bool {
    play != G::Input::default() && game.mover() == Some(seat) && game.refusal(seat, play).is_none()
}
