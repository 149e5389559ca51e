//! What a client draws: the confirmed state, the prediction that runs ahead of it, and the interpolation and smoothing
//! that turn the prediction into positions on screen.

use crate::{
    api::{Game, GameState, Place, Seat},
    math::{Vec3, exp},
};

/// A correction is hidden by an offset on screen, which halves in this time.
const SMOOTHING_HALF_LIFE_MS: f32 = 70.0;
/// The corrections that follow a stall are larger than usual, so they are spread over twice the time. The half-life
/// comes back to its usual length in [`RECOVERY_MS`].
const HALF_LIFE_AFTER_STALL_MS: f32 = 140.0;
const RECOVERY_MS: f32 = 500.0;
/// A correction of more than this many warp thresholds is not smoothed, because the body would seem to fly.
const MAX_SMOOTHED_THRESHOLDS: f32 = 4.0;

/// A client's states of the game.
pub struct PredictedState<G: Game> {
    /// The authoritative state, as far as the room has sent it.
    pub confirmed: GameState<G>,
    /// The prediction for the client's own tick.
    pub predicted: GameState<G>,
    /// The prediction for one tick earlier, to interpolate from.
    pub previous: GameState<G>,
    /// How far the frame is from `previous` to `predicted`, from 0 to 1.
    pub fraction: f32,
    /// What is left to smooth of each body's corrections. The props come first, and then the seats.
    offsets: Vec<Vec3>,
}

impl<G: Game> PredictedState<G> {
    /// Makes the states of a client that has predicted nothing yet.
    pub fn new(confirmed: GameState<G>) -> Self {
        Self {
            predicted: confirmed.clone(),
            previous: confirmed.clone(),
            confirmed,
            fraction: 1.0,
            offsets: Vec::new(),
        }
    }

    /// Returns where to draw a seat's body: interpolated between ticks, and with corrections smoothed.
    pub fn position(&self, seat: Seat) -> Option<Vec3> {
        self.position_of(body_of::<G>(seat))
    }

    /// Returns where to draw a prop, in the same way.
    pub fn prop(&self, number: u16) -> Option<Vec3> {
        if number < G::PROPS { self.position_of(number.into()) } else { None }
    }

    /// Sets the time of the frame, in ticks, for interpolation.
    pub(super) fn set_time(&mut self, time: f64) {
        self.fraction = (time - f64::from(self.predicted.tick)).clamp(0.0, 1.0) as f32;
    }

    /// Rolls the prediction back to the confirmed state, and returns the prediction that it replaces.
    pub(super) fn roll_back(&mut self) -> GameState<G> {
        std::mem::replace(&mut self.predicted, self.confirmed.clone())
    }

    /// Keeps each body where it was on screen, after the prediction `old` has been replaced by a better one.
    pub(super) fn smooth_from(&mut self, old: &GameState<G>) {
        self.offsets.resize(usize::from(G::PROPS) + self.predicted.inputs.len(), Vec3::ZERO);
        let longest = G::WARP_THRESHOLD * MAX_SMOOTHED_THRESHOLDS;
        for (body, offset) in self.offsets.iter_mut().enumerate() {
            let places = place_of(old, body).zip(place_of(&self.predicted, body));
            let sum = places.and_then(|(old, new)| old.gap_from(new)).map(|correction| *offset + correction);
            *offset = sum.filter(|sum| sum.length() <= longest).unwrap_or_default();
        }
    }

    /// Shows a seat's body at its true position at once, which is a warp.
    pub(super) fn snap(&mut self, seat: Seat) {
        if let Some(offset) = self.offsets.get_mut(body_of::<G>(seat)) {
            *offset = Vec3::ZERO;
        }
    }

    /// Shrinks every offset by one frame's worth.
    pub(super) fn decay_offsets(&mut self, elapsed_ms: f64, since_stall_ms: f64) {
        let recovered = (since_stall_ms as f32 / RECOVERY_MS).min(1.0);
        let half_life_ms =
            HALF_LIFE_AFTER_STALL_MS + (SMOOTHING_HALF_LIFE_MS - HALF_LIFE_AFTER_STALL_MS) * recovered;
        let share_left = exp(-std::f32::consts::LN_2 * elapsed_ms as f32 / half_life_ms);
        for offset in &mut self.offsets {
            *offset *= share_left;
        }
    }

    fn position_of(&self, body: usize) -> Option<Vec3> {
        let place = place_of(&self.predicted, body)?;
        let last_step = place_of(&self.previous, body).and_then(|before| place.gap_from(before));
        let offset = self.offsets.get(body).copied().unwrap_or_default();
        Some(place.position - last_step.unwrap_or_default() * (1.0 - self.fraction) + offset)
    }
}

fn body_of<G: Game>(seat: Seat) -> usize {
    usize::from(G::PROPS) + seat.index()
}

fn place_of<G: Game>(state: &GameState<G>, body: usize) -> Option<Place> {
    match body.checked_sub(G::PROPS.into()) {
        None => state.game.prop(body as u16),
        Some(seat) if seat < state.inputs.len() => state.game.place(Seat(seat as u16)),
        Some(_) => None,
    }
}
