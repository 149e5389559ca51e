//! The confirmed world, the guess that runs ahead of it, and the blending between guesses.

use super::own_inputs::OwnInputs;
use crate::{
    Game, Place, Seat,
    api::state::{Change, GameState},
    math::{Vec3, exp},
    replication::{Events, Replica, ReplicaOf},
};

const BLEND_HALF_LIFE_MS: f32 = 70.0;
/// A correction of more than this many warp thresholds would look like flight if it were blended.
const MAX_BLEND_THRESHOLDS: f32 = 4.0;

/// What to draw.
pub struct PredictedState<G: Game> {
    /// The room's world, as far as it is known.
    pub confirmed: GameState<G>,
    /// The best guess at the page's own tick.
    pub predicted: GameState<G>,
    /// The guess one tick earlier.
    pub previous: GameState<G>,
    /// How far the screen is from `previous` to `predicted`, 0 to 1.
    pub fraction: f32,
    /// For each prop and then each seat, what is left to blend of its corrections.
    offsets: Vec<Vec3>,
}

impl<G: Game> PredictedState<G> {
    pub(super) fn new(world: GameState<G>) -> Self {
        let (predicted, previous) = (world.clone(), world.clone());
        Self { confirmed: world, predicted, previous, fraction: 1.0, offsets: Vec::new() }
    }

    /// Where to draw a seat's body: between ticks, and with corrections blended.
    pub fn position(&self, seat: Seat) -> Option<Vec3> {
        self.blended(usize::from(G::PROPS) + seat.index())
    }

    /// The same for a prop.
    pub fn prop(&self, number: u16) -> Option<Vec3> {
        self.blended((number < G::PROPS).then_some(number.into())?)
    }

    fn blended(&self, body: usize) -> Option<Vec3> {
        let place = place_of(&self.predicted, body)?;
        let stride = place_of(&self.previous, body).and_then(|before| place.gap_from(before));
        let offset = self.offsets.get(body).copied().unwrap_or_default();
        Some(place.position - stride.unwrap_or_default() * (1.0 - self.fraction) + offset)
    }

    /// Steps the guess to `until`, showing each tick to `guessed`.
    pub(super) fn run(
        &mut self,
        until: u32,
        (seat, inputs): (Option<Seat>, &OwnInputs<G>),
        guessed: &mut dyn FnMut(&GameState<G>, &mut Events<G>),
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
        guessed: &mut dyn FnMut(&GameState<G>, &mut Events<G>),
    ) {
        let old = std::mem::replace(&mut self.predicted, self.confirmed.clone());
        self.run(tick, own, guessed);
        self.offsets.resize(usize::from(G::PROPS) + self.predicted.inputs.len(), Vec3::ZERO);
        for (body, offset) in self.offsets.iter_mut().enumerate() {
            let places = place_of(&old, body).zip(place_of(&self.predicted, body));
            let blended = places.and_then(|(old, new)| old.gap_from(new)).map(|gap| *offset + gap);
            let most = G::WARP_THRESHOLD * MAX_BLEND_THRESHOLDS;
            *offset = blended.filter(|offset| offset.length() <= most).unwrap_or_default();
        }
    }

    pub(super) fn snap(&mut self, seat: Seat) {
        self.offsets
            .get_mut(usize::from(G::PROPS) + seat.index())
            .into_iter()
            .for_each(|offset| *offset = Vec3::ZERO);
    }

    pub(super) fn blend(&mut self, frame_ms: f64) {
        let left = exp(-std::f32::consts::LN_2 * frame_ms as f32 / BLEND_HALF_LIFE_MS);
        self.offsets.iter_mut().for_each(|offset| *offset *= left);
    }
}

fn place_of<G: Game>(world: &GameState<G>, body: usize) -> Option<Place> {
    match body.checked_sub(G::PROPS.into()) {
        None => world.game.prop(body as u16),
        Some(seat) => world.inputs.get(seat).and_then(|_| world.game.place(Seat(seat as u16))),
    }
}
