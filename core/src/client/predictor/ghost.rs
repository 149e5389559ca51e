//! The predictor of client-side movement.
//!
//! Each tick of the player's movement is run once, reported to the room, and never rolled back. When a batch arrives,
//! the player's body is carried over into the new confirmed state. It is replaced only by a correction from the room.

use super::{Controls, Frame, Predictor, salvage::Salvage, tick_at};
use crate::{
    api::{Change, GameState, Ghosts, Seat},
    client::{
        PredictedState,
        context::{Context, Timeline},
    },
    math::Vec3,
    protocol::{ClientMessage, MoveReport, MoveReports, WAIT_MS, stamp},
    replication::{Desync, GhostReplica, Replica},
    simulation::ticks_per_batch,
};
use std::collections::VecDeque;

/// The player moves on this far past the last confirmed tick, which is as long as it takes to give a connection up.
const MAX_PREDICTION_SECONDS: u32 = 5;
/// This keeps a message within its size limit, for inputs of up to 64 bytes.
const MAX_REPORTS_PER_MESSAGE: usize = 20;

pub struct GhostPredictor<G: Ghosts> {
    replica: GhostReplica<G>,
    movement: Movement<G>,
    /// The token of the seat that made that movement.
    token: Option<String>,
    salvage: Salvage<G>,
}

/// The player's movement in one epoch.
struct Movement<G: Ghosts> {
    /// It is `None` after a break in the stream of batches, until the client has taken the ghost's body again.
    epoch: Option<u8>,
    /// The inputs that the ghost has not reached, each with its tick.
    unconfirmed: VecDeque<(u32, G::Input)>,
    unsent: Vec<MoveReport<G::Input>>,
    /// The input and the position of the last tick.
    last: Option<(G::Input, Vec3)>,
}

impl<G: Ghosts> Movement<G> {
    fn new(epoch: Option<u8>) -> Self {
        Self { epoch, unconfirmed: VecDeque::new(), unsent: Vec::new(), last: None }
    }

    /// Queues a tick's report, unless it repeats the last one and is not needed as a heartbeat.
    fn record(&mut self, report: MoveReport<G::Input>, is_heartbeat: bool) {
        let latest = Some((report.input, report.claim));
        if std::mem::replace(&mut self.last, latest) != latest || is_heartbeat {
            self.unsent.push(report);
            self.unconfirmed.push_back((report.tick, report.input));
        }
    }
}

impl<G: Ghosts> Predictor<G> for GhostPredictor<G> {
    fn decode_snapshot(&mut self, bytes: &[u8], seat: Option<Seat>) -> Result<GameState<G>, Desync> {
        self.replica.read_snapshot(bytes, seat)
    }

    fn adopt(
        &mut self,
        state: &mut Option<PredictedState<G>>,
        context: &mut Context<G>,
        snapshot: GameState<G>,
    ) {
        if self.token != context.request.token {
            // This is another seat, perhaps in another world, so starting somewhere else is no warp.
            self.token.clone_from(&context.request.token);
            self.movement = Movement::new(None);
        }
        let timeline = context.adopt(state, snapshot);
        let Some(state) = state else { return };
        self.salvage.send(state.confirmed.tick, context);
        if timeline == Timeline::New {
            self.movement.epoch = None;
            // A room that is standing still is drawn as it is, with no frame of prediction.
            self.embody_ghost(state);
            self.salvage.redo(&mut state.predicted.game);
            state.previous.clone_from(&state.predicted);
        }
    }

    fn confirm(
        &mut self,
        state: &mut PredictedState<G>,
        context: &mut Context<G>,
        batch: &[u8],
    ) -> Result<(), Desync> {
        context.confirm_batch(&mut state.confirmed, &mut self.replica, batch, || {})?;
        if context.seat.is_some() {
            self.salvage.confirm(state.confirmed.tick, self.replica.ack.behind, context);
            context.drift.count(self.replica.ack.drift as f32 / 1000.0 * G::WARP_THRESHOLD);
        }
        Ok(())
    }

    fn frame(
        &mut self,
        state: &mut PredictedState<G>,
        context: &mut Context<G>,
        frame: Frame,
        controls: &mut Controls<G>,
    ) {
        let Some(time) = frame.time else { return };
        let mut controlled_seat = context.seat;
        if std::mem::take(&mut context.needs_reconciling) && context.is_synced {
            if self.movement.epoch == Some(self.replica.correction.epoch) {
                self.carry_player_over(state);
            } else {
                self.take_correction(state, context);
                // The ghost has no reports of the ticks since the correction, and will step them with neutral input.
                // The catch-up in this frame does the same.
                controlled_seat = None;
            }
            self.salvage.redo(&mut state.predicted.game);
        }

        let confirmed = state.confirmed.tick;
        let before = state.predicted.tick;
        let until = tick_at::<G>(time, confirmed).min(confirmed + MAX_PREDICTION_SECONDS * G::TICK_HZ);
        let is_heartbeat_due = context.is_heartbeat_due(frame.now);
        for tick in before + 1..=until {
            let input = controlled_seat.map(|_| controls(&state.predicted.game, tick)).unwrap_or_default();
            if tick == until {
                state.previous.clone_from(&state.predicted);
            }
            predict_tick(&mut state.predicted, context, input);
            if let Some(place) = controlled_seat.and_then(|seat| state.predicted.game.place(seat)) {
                let confirmed_age = tick.saturating_sub(confirmed);
                let report = MoveReport { tick, confirmed_age, input, claim: place.position };
                self.salvage.record(tick, input);
                self.movement.record(report, is_heartbeat_due && tick == until);
            }
        }
        state.set_time(time);

        let has_batch_ended = until / ticks_per_batch::<G>() > before / ticks_per_batch::<G>();
        if is_heartbeat_due || has_batch_ended && !self.movement.unsent.is_empty() {
            self.send_reports(context, confirmed, frame.now);
        }
    }

    fn restart(&mut self) {
        self.movement.epoch = None;
    }

    fn longest_queue(&self) -> usize {
        self.movement.unconfirmed.len().max(self.movement.unsent.len()).max(self.salvage.queued())
    }
}

impl<G: Ghosts> GhostPredictor<G> {
    pub fn new() -> Self {
        Self {
            replica: GhostReplica::new(None),
            movement: Movement::new(None),
            token: None,
            salvage: Salvage::default(),
        }
    }

    /// Puts the player, as they are, into the newest confirmed state, and redoes the edits that are not in it yet.
    fn carry_player_over(&mut self, state: &mut PredictedState<G>) {
        let ghost_tick = state.confirmed.tick.saturating_sub(self.replica.ack.behind);
        self.movement.unconfirmed.retain(|(tick, _)| *tick > ghost_tick);
        let old = state.roll_back();
        state.predicted.tick = old.tick;

        let Some(seat) = self.replica.seat else { return };
        if let Some(body) = old.game.body(seat) {
            state.predicted.game.embody(seat, body);
        }
        for (_, input) in &self.movement.unconfirmed {
            state.predicted.game.redo(*input);
        }
    }

    /// Starts a new epoch from the ghost's body, at the tick that the ghost had reached.
    fn take_correction(&mut self, state: &mut PredictedState<G>, context: &mut Context<G>) {
        let correction = self.replica.correction;
        let confirmed = state.confirmed.tick;
        state.roll_back();
        self.embody_ghost(state);
        // The tick came from a socket, so it is held to where a ghost can be.
        let earliest = confirmed.saturating_sub(2 * WAIT_MS * G::TICK_HZ / 1000);
        state.predicted.tick = correction.tick.clamp(earliest, confirmed);
        state.previous.clone_from(&state.predicted);

        let old = std::mem::replace(&mut self.movement, Movement::new(Some(correction.epoch)));
        let warp = if old.epoch.is_some() {
            correction.warp
        } else {
            // After a break there is no epoch to go by, but a long jump on the screen is a warp all the same.
            let place = context.seat.and_then(|seat| state.predicted.game.place(seat));
            let jump = old.last.zip(place).map(|((_, from), to)| from.distance(to.position));
            jump.filter(|jump| *jump > context.drift.threshold)
        };
        if let Some(drift) = warp {
            context.report_warp(drift);
        }
    }

    fn embody_ghost(&self, state: &mut PredictedState<G>) {
        if let Some((seat, body)) = self.replica.seat.zip(self.replica.corrected_body.clone()) {
            state.predicted.game.embody(seat, body);
        }
    }

    /// Sends at least one message, so that this also serves as the heartbeat.
    fn send_reports(&mut self, context: &mut Context<G>, confirmed: u32, now: f64) {
        context.last_sent_at = now;
        let unsent = &mut self.movement.unsent;
        loop {
            let reports = MoveReports {
                epoch: self.movement.epoch.unwrap_or_default(),
                threshold: context.drift.threshold,
                reports: unsent.drain(..unsent.len().min(MAX_REPORTS_PER_MESSAGE)).collect(),
            };
            context.send(&ClientMessage::Movement { stamp: stamp(now), confirmed, reports });
            if unsent.is_empty() {
                return;
            }
        }
    }
}

fn predict_tick<G: Ghosts>(predicted: &mut GameState<G>, context: &mut Context<G>, input: G::Input) {
    if let Some(seat) = context.seat {
        predicted.apply(&Change::Input(seat, input));
    }
    let mut events = Vec::new();
    GhostReplica::predict(predicted, &mut events);
    // The room measures the player's own drift, so only the others' positions are recorded.
    let others = context.roster.seats().filter(|other| Some(*other) != context.seat);
    context.drift.record(predicted, None, others);
    context.show_predicted(&mut events, predicted.tick);
}
