//! Scripted players for tests and benchmarks. They think for about a second, play as the fair bot does, and
//! occasionally misclick.

use super::{Bomber, Cell, Click, Search, Strength};
use warpback_core::{Player, Scripted, TurnTaking};

/// A scripted player's memory: the tick on which it will make its move, once its turn has begun.
#[derive(Default)]
pub struct Pause(Option<u32>);

impl Scripted for Bomber {
    type Memory = Pause;

    fn play(&self, player: &mut Player<Pause>) -> Click {
        if player.dice.chance(0.002) {
            return Cell::all().nth(player.dice.below(81) as usize).map_or(Click::None, Click::Bomb);
        } else if self.mover() != Some(player.seat) {
            player.memory.0 = None;
        } else if player.tick >= *player.memory.0.get_or_insert(player.tick + 30 + player.dice.below(60)) {
            let mut search = Search::new(self.board, Strength::Fair, &mut player.dice);
            return std::iter::repeat_with(|| search.slice()).flatten().next().unwrap_or_default();
        }
        Click::None
    }
}
