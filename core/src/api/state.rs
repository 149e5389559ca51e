//! A game together with who is holding what: the thing that room and page both step.

use crate::{
    Game, Seat, Setup, Tick,
    api::game::check,
    api::tick::Emitted,
    api::turns::{TurnRules, takes_turns},
    replication::{Replicator, ReplicatorOf},
};
use serde::{Deserialize, Serialize};
use std::hash::Hasher;

/// Each side sends at most this many messages a second.
const BEATS_A_SECOND: u32 = 20;

/// How many ticks one message covers.
pub const fn ticks_per_batch<G: Game>() -> u32 {
    const { check::<G>() };
    if takes_turns::<G>() { 1 } else { G::TICK_HZ.div_ceil(BEATS_A_SECOND) }
}

/// True for one beat in each second, given its last tick; and for every turn.
pub(crate) const fn is_check_batch<G: Game>(tick: u32) -> bool {
    takes_turns::<G>() || tick % G::TICK_HZ < ticks_per_batch::<G>()
}

pub(crate) const fn tick_ms<G: Game>() -> f64 {
    1000.0 / G::TICK_HZ as f64
}

/// Everything that the next tick depends on.
#[derive(Clone, Serialize, Deserialize)]
#[serde(bound(serialize = "G: Serialize", deserialize = "G: Deserialize<'de>"))]
pub struct GameState<G: Game> {
    /// The last tick stepped.
    pub tick: u32,
    /// One entry a seat; `None` where no person sits.
    pub inputs: Vec<Option<G::Input>>,
    /// The rules' own state.
    pub game: G,
    /// The move that the next step plays.
    #[serde(skip)]
    pub(crate) played: Option<G::Input>,
}

/// A cause from outside the rules.
#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub enum Change<G: Game> {
    /// Holds until the seat's next input.
    Input(Seat, G::Input),
    /// See [`Game::join`].
    Join(Seat),
    /// See [`Game::leave`].
    Leave(Seat),
    /// See [`Game::command`].
    Command(Seat, G::Command),
    /// See [`Game::permit`].
    Permit(Seat, bool),
    /// The mover's, in a game of turns.
    Move(G::Input),
}

impl<G: Game> GameState<G> {
    /// A world at tick 0.
    pub fn new(setup: &Setup) -> Self {
        let mut game = G::new(setup);
        setup.level::<G>().inspect(|level| game.set_level(level));
        Self { tick: 0, inputs: vec![None; setup.seats().len()], game, played: None }
    }

    /// Every seat, taken or not.
    pub fn seats(&self) -> impl ExactSizeIterator<Item = Seat> + DoubleEndedIterator + Clone + use<G> {
        Seat::first(self.inputs.len())
    }

    /// What the person in `seat` holds.
    pub fn input(&self, seat: Seat) -> Option<G::Input> {
        self.inputs.get(seat.index()).copied().flatten()
    }

    /// Applies a change before the next step. One that fits no seat does nothing, so the rules never see it.
    pub fn apply(&mut self, change: &Change<G>) {
        let seat = match *change {
            Change::Input(seat, _)
            | Change::Join(seat)
            | Change::Leave(seat)
            | Change::Command(seat, _)
            | Change::Permit(seat, _) => seat,
            Change::Move(play) => {
                let allows = |rules: TurnRules<G>| {
                    (rules.mover)(&self.game).is_some_and(|seat| rules.allows(&self.game, seat, play))
                };
                return self.played = TurnRules::OF.is_some_and(allows).then_some(play);
            }
        };
        let Some(held) = self.inputs.get_mut(seat.index()) else { return };
        match (change, held.is_some()) {
            (Change::Input(_, input), true) => *held = Some(*input),
            (Change::Command(_, command), true) => self.game.command(seat, command),
            (Change::Permit(_, may_change), true) => self.game.permit(seat, *may_change),
            (Change::Join(_), false) => {
                *held = Some(G::Input::default());
                self.game.join(seat);
            }
            (Change::Leave(_), true) => {
                *held = None;
                self.game.leave(seat);
            }
            _ => {}
        }
    }

    /// Steps one tick, adding its events to `events`.
    pub fn step(&mut self, events: &mut Vec<Emitted<G::Event>>) {
        self.step_with(events, G::step);
    }

    pub(crate) fn step_with(
        &mut self,
        events: &mut Vec<Emitted<G::Event>>,
        step: impl FnOnce(&mut G, &mut Tick<G>),
    ) {
        self.tick += 1;
        step(
            &mut self.game,
            &mut Tick { number: self.tick, inputs: &self.inputs, played: self.played.take(), events },
        );
    }

    /// A checksum of all of it.
    pub fn checksum(&self) -> u32 {
        ReplicatorOf::<G>::checksum(self)
    }
}

/// FNV-1a, folded to 32 bits.
pub(crate) fn checksum(bytes: &[u8]) -> u32 {
    let mut hasher = fnv::FnvHasher::default();
    hasher.write(bytes);
    let hash = hasher.finish();
    (hash ^ (hash >> 32)) as u32
}
