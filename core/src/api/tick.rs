//! What a step reads and emits.

use crate::{Game, Seat};

/// One step's inputs, and the way out for its events.
pub struct Tick<'a, G: Game> {
    pub(crate) number: u32,
    pub(crate) inputs: &'a [Option<G::Input>],
    pub(crate) played: Option<G::Input>,
    pub(crate) events: &'a mut Vec<Emitted<G::Event>>,
}

/// An event as the rules gave it.
#[derive(Debug)]
pub struct Emitted<E> {
    /// Set on effects, which may be shown on prediction.
    pub id: Option<u32>,
    /// What happened.
    pub event: E,
}

impl<G: Game> Tick<'_, G> {
    /// Counts from 1 at a room's first step.
    pub fn number(&self) -> u32 {
        self.number
    }

    /// The room's seats, in order, with a person in them or not.
    pub fn seats(&self) -> impl ExactSizeIterator<Item = Seat> + DoubleEndedIterator + Clone + use<G> {
        Seat::first(self.inputs.len())
    }

    /// The controls of the person in `seat`; `None` if there is nobody, and a bot may play.
    /// A person whose connection is lost or whose tab is hidden holds the default.
    pub fn input(&self, seat: Seat) -> Option<G::Input> {
        self.inputs.get(seat.index()).copied().flatten()
    }

    /// In a game of [turns](crate::Turns): the move, unless this tick is for joins, leaves or commands alone.
    pub fn played(&self) -> Option<G::Input> {
        self.played
    }

    /// Shows `event` as soon as a page predicts it, so it may turn out not to have happened.
    /// Effects with one `id` within a quarter of a second are one effect, however often a tick is re-run.
    pub fn effect(&mut self, id: u32, event: G::Event) {
        self.events.push(Emitted { id: Some(id), event });
    }

    /// Shows `event` once, when the relay has confirmed it.
    pub fn announce(&mut self, event: G::Event) {
        self.events.push(Emitted { id: None, event });
    }
}
