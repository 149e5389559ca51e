//! Where a view puts the commands that it wants sent.

use warpback_core::{CommandError, Game, driver::Client};

/// The queue of a page's commands, which [`View::commands`](crate::View::commands) is given.
///
/// Commands are sent in batches, up to 240 a second. They reach the rules once and in order, also after a stall, a lost
/// link or a restart of the relay. Only if the player ends up in another room are those that are waiting dropped, and the
/// player is then told.
#[doc(alias("command queue", "rpc"))]
pub struct Outbox<'a, G: Game>(pub(crate) &'a mut Client<G>);

impl<G: Game> Outbox<'_, G> {
    /// Queues a command, or says why it cannot be sent.
    pub fn send(&mut self, command: G::Command) -> Result<(), CommandError> {
        self.0.command(command)
    }
}
