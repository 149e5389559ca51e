//! People who join, leave, send commands and play at random.

use crate::{
    api::{Change, Dice, Game, GameState, Seat, TurnTaking, is_legal_move},
    testing::{Controller, Device, at_random, mutate, script::random_move},
};

/// Any further seats are left to the bots.
const MAX_PEOPLE: u64 = 8;
/// Each of these happens once in so many ticks, for each seat. So a seat has a person in it for most of the time.
const TICKS_PER_JOIN: u32 = 60;
const TICKS_PER_LEAVE: u32 = 900;
const TICKS_PER_COMMAND: u32 = 60;

pub struct RandomPlayers<G: Game> {
    dice: Dice,
    controllers: Vec<Controller<G>>,
}

/// Chooses what the players do before the next tick, or finds a fault in the rules.
pub type ChooseChanges<G> = fn(&mut RandomPlayers<G>, &GameState<G>) -> Result<Vec<Change<G>>, String>;

impl<G: Game> RandomPlayers<G> {
    pub fn new(seed: u64) -> Self {
        let controllers = (0..MAX_PEOPLE).map(|number| at_random(Device::Stick, seed << 8 | number));
        Self { dice: Dice::new(seed), controllers: controllers.collect() }
    }

    /// Chooses the changes before a real-time tick, in which everyone who does nothing else holds an input.
    pub fn in_real_time(&mut self, state: &GameState<G>) -> Vec<Change<G>> {
        let mut changes = Vec::new();
        for (seat, controller) in state.seats().zip(&mut self.controllers) {
            if !act_on_seat(state, seat, &mut self.dice, &mut changes) {
                changes.push(Change::Input(seat, controller(&state.game, seat, state.tick + 1)));
            }
        }
        changes
    }
}

impl<G: TurnTaking> RandomPlayers<G> {
    /// Chooses the changes before a tick of a turn-based game. As in a room, a move has a tick to itself.
    pub fn by_turns(&mut self, state: &GameState<G>) -> Result<Vec<Change<G>>, String> {
        let mut changes = Vec::new();
        for seat in state.seats().take(self.controllers.len()) {
            act_on_seat(state, seat, &mut self.dice, &mut changes);
        }
        let Some(mover) = state.game.mover().filter(|_| changes.is_empty()) else { return Ok(changes) };
        if is_legal_move(&state.game, mover, state.game.default_move()) {
            return Ok(vec![Change::Move(random_move(&state.game, mover, &mut self.dice))]);
        }
        Err(format!(
            "at tick {}: the default move is refused, so a room would be stuck. Have default_move give an allowed \
             move that is not the Input's default, or have mover give None when no move is left.",
            state.tick
        ))
    }
}

/// Sometimes adds a join, a leave or a command for a seat. Returns false if a person sits there and is free to play.
fn act_on_seat<G: Game>(
    state: &GameState<G>,
    seat: Seat,
    dice: &mut Dice,
    changes: &mut Vec<Change<G>>,
) -> bool {
    if state.input(seat).is_none() {
        if dice.below(TICKS_PER_JOIN) == 0 {
            changes.push(Change::Join(seat));
        }
    } else if dice.below(TICKS_PER_LEAVE) == 0 {
        changes.push(Change::Leave(seat));
    } else if dice.below(TICKS_PER_COMMAND) == 0 {
        let command = G::again().filter(|_| dice.chance(0.5)).or_else(|| mutate::arbitrary(dice));
        changes.extend(command.map(|command| Change::Command(seat, command)));
    } else {
        return false;
    }
    true
}
