//! People who come, go and play at random.

use crate::{
    Device, Dice, Game, Seat,
    api::state::{Change, GameState},
    api::turns::TurnRules,
    testing::{
        mutate,
        script::{Controller, any_move, at_random},
    },
};

/// Any more seats are left to the bots.
const MAX_PEOPLE: u64 = 8;
/// Each is one in so many ticks, for each seat. So a seat has a person for most of the time.
const JOINING: u32 = 60;
const LEAVING: u32 = 900;
const COMMANDING: u32 = 60;

pub struct Crowd<G: Game> {
    dice: Dice,
    hands: Vec<Controller<G>>,
}

impl<G: Game> Crowd<G> {
    pub fn new(seed: u64) -> Self {
        let hands = (0..MAX_PEOPLE).map(|number| at_random(Device::Stick, seed << 8 | number));
        Self { dice: Dice::new(seed), hands: hands.collect() }
    }

    /// What they do before the next tick.
    pub fn changes(&mut self, world: &GameState<G>) -> Result<Vec<Change<G>>, String> {
        let (dice, mut changes) = (&mut self.dice, Vec::new());
        for (seat, hands) in world.seats().zip(&mut self.hands) {
            match world.input(seat) {
                None => changes.extend((dice.below(JOINING) == 0).then_some(Change::Join(seat))),
                Some(_) if dice.below(LEAVING) == 0 => changes.push(Change::Leave(seat)),
                Some(_) if dice.below(COMMANDING) == 0 => {
                    let command = G::again().filter(|_| dice.chance(0.5)).or_else(|| mutate::any(dice));
                    changes.extend(command.map(|command| Change::Command(seat, command)));
                }
                Some(_) if TurnRules::<G>::OF.is_some() => {}
                Some(_) => changes.push(Change::Input(seat, hands(&world.game, seat, world.tick + 1))),
            }
        }
        // As in a room, a move has a tick to itself.
        if let Some(rules) = TurnRules::<G>::OF.filter(|_| changes.is_empty())
            && let Some(mover) = (rules.mover)(&world.game)
        {
            changes.push(Change::Move(Self::choose(&rules, world, mover, dice)?));
        }
        Ok(changes)
    }

    fn choose(
        rules: &TurnRules<G>,
        world: &GameState<G>,
        mover: Seat,
        dice: &mut Dice,
    ) -> Result<G::Input, String> {
        if rules.allows(&world.game, mover, (rules.default_move)(&world.game)) {
            return Ok(any_move(rules, &world.game, mover, dice));
        }
        Err(format!(
            "at tick {}: the default move is refused, so a room would be stuck. Have default_move give an allowed \
             move that is not the Input's default, or have mover give None when no move is left.",
            world.tick
        ))
    }
}
