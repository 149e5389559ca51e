//! The confirmed world, the guess that runs ahead of it, and the blending between guesses.

use super::own_inputs::OwnInputs;
use crate::{
    Game, Seat,
    math::{Vec3, exp},
    replication::{Events, Replica, ReplicaOf},
    world::{Change, World},
};

const BLEND_HALF_LIFE_MS: f32 = 70.0;
/// A correction of more than this many warp thresholds would look like flight if it were blended.
const MAX_BLEND_THRESHOLDS: f32 = 4.0;

/// What to draw.
pub struct Picture<G: Game> {
    /// The room's world, as far as it is known.
    pub confirmed: World<G>,
    /// The best guess at the page's own tick.
    pub predicted: World<G>,
    /// The guess one tick earlier.
    pub previous: World<G>,
    /// How far the screen is from `previous` to `predicted`, 0 to 1.
    pub fraction: f32,
    /// For each seat, what is left to blend of its corrections.
    offsets: Vec<Vec3>,
}

impl<G: Game> Picture<G> {
    pub(super) fn new(world: World<G>) -> Self {
        let (predicted, previous) = (world.clone(), world.clone());
        Self { confirmed: world, predicted, previous, fraction: 1.0, offsets: Vec::new() }
    }

    /// Where to draw a seat's body: between ticks, and with corrections blended.
    pub fn position(&self, seat: Seat) -> Option<Vec3> {
        let place = self.predicted.game.place(seat)?;
        let stride = self.previous.game.place(seat).and_then(|before| place.gap_from(before));
        let offset = self.offsets.get(seat.index()).copied().unwrap_or_default();
        Some(place.position - stride.unwrap_or_default() * (1.0 - self.fraction) + offset)
    }

    /// Steps the guess to `until`, showing each tick to `guessed`.
    pub(super) fn run(
        &mut self,
        until: u32,
        (seat, inputs): (Option<Seat>, &OwnInputs<G>),
        guessed: &mut dyn FnMut(&World<G>, &mut Events<G>),
    ) {
        let mut events = Vec::new();
        while self.predicted.tick < until {
            let tick = self.predicted.tick + 1;
            if tick == until {
                self.previous.clone_from(&self.predicted);
            }
            if let Some((seat, input)) = seat.zip(inputs.at(tick)) {
                self.predicted.apply(&Change::Input(seat, input));
            }
            ReplicaOf::<G>::predict(&mut self.predicted, &mut events);
            guessed(&self.predicted, &mut events);
        }
    }

    /// Guesses `tick` again from the confirmed world, and keeps each body where it was on the screen.
    pub(super) fn replay(
        &mut self,
        tick: u32,
        own: (Option<Seat>, &OwnInputs<G>),
        guessed: &mut dyn FnMut(&World<G>, &mut Events<G>),
    ) {
        let old = std::mem::replace(&mut self.predicted, self.confirmed.clone());
        self.run(tick, own, guessed);
        self.offsets.resize(self.predicted.inputs.len(), Vec3::ZERO);
        for (seat, offset) in self.predicted.seats().zip(&mut self.offsets) {
            let places = old.game.place(seat).zip(self.predicted.game.place(seat));
            let blended = places.and_then(|(old, new)| old.gap_from(new)).map(|gap| *offset + gap);
            let most = G::WARP_THRESHOLD * MAX_BLEND_THRESHOLDS;
            *offset = blended.filter(|offset| offset.length() <= most).unwrap_or_default();
        }
    }

    pub(super) fn snap(&mut self, seat: Seat) {
        self.offsets.get_mut(seat.index()).into_iter().for_each(|offset| *offset = Vec3::ZERO);
    }

    pub(super) fn blend(&mut self, frame_ms: f64) {
        let left = exp(-std::f32::consts::LN_2 * frame_ms as f32 / BLEND_HALF_LIFE_MS);
        self.offsets.iter_mut().for_each(|offset| *offset *= left);
    }
}
