//! What a game implements for client-side movement.

use super::{Seat, Things};
use crate::math::Vec3;
use serde::{Serialize, de::DeserializeOwned};

/// Client-side movement and its validation on the server, which the [`Ghost`](crate::Ghost) mode requires.
///
/// In a page, [`Things::guess`] moves the player's own body. It runs once for each tick, and is never rolled back. In
/// the room, [`haunt`](Self::haunt) moves each person's *ghost*, and [`Game::step`](crate::Game::step) gets only neutral
/// input from people. [`Game::place`](crate::Game::place) gives the ghost's position, except in the page that has
/// [embodied](Self::embody) that seat.
#[doc(alias = "client-side movement")]
pub trait Ghosts: Things {
    /// A player's movement state: all that the next step of movement depends on, such as position and velocity.
    type Body: Clone + Serialize + DeserializeOwned + Send;

    /// Gives a seat's movement state, or `None` while it is dead. In the room that is the ghost's. In a page it is the
    /// body that was last embodied, as it has moved since.
    fn body(&self, seat: Seat) -> Option<Self::Body>;
    /// In a page, sets the player's movement state. It may have been read from a socket, so ignore it if it makes no
    /// sense.
    fn embody(&mut self, seat: Seat, body: Self::Body);
    /// In a page, applies again what an unconfirmed input did to the map, such as placing a block. It is called on each
    /// newly confirmed state, for each input that the ghost has not reached yet. It must move nobody.
    fn redo(&mut self, _input: Self::Input) {}
    /// In a page, gives a command that does to the map what these inputs did, or `None` if they did nothing to it. It is
    /// sent after a lost link, or a crash of the relay, may have kept them from the ghost. Some may have reached it, so
    /// doing one twice must be harmless. Refuse new edits while `Scene::is_stalled`, and there will be few.
    fn salvage(_inputs: &[Self::Input]) -> Option<Self::Command> {
        None
    }
    /// In the room, validates a page's movement by taking one step with its seat's ghost. It is called after
    /// [`Game::step`](crate::Game::step), and notes that it writes count for that tick.
    ///
    /// Use the movement function that the page uses, and let [`Step::claim`] choose no more than a player's controls
    /// could.
    #[doc(alias("validate movement", "step_ghost"))]
    fn haunt(&mut self, seat: Seat, step: &Step<Self::Input>);
}

/// One tick of a page's movement, for its ghost to repeat.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Step<I> {
    /// The page's tick. It is one more than the last step's in this life, and never later than the room's.
    pub tick: u32,
    /// The last of the room's ticks that the page had received, so that the ghost can walk on the map as the page knew
    /// it. It never falls, and is at most 3 s before `tick`.
    pub seen: u32,
    /// The input that the player held, or the neutral input if the page did not report this tick.
    pub input: I,
    /// Where the page says that this step ended, or `None` if it did not report this tick. It is finite, but may be a
    /// lie.
    pub claim: Option<Vec3>,
}
