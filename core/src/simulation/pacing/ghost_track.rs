//! Validates one client's movement: it queues the client's reports, steps the ghost after them, and decides when the
//! client has drifted so far that it must be corrected.
//!
//! The ghost takes one step for each of the client's ticks, in order, and never gets ahead of the room's own tick. So a
//! report that comes late is still followed, and a fast clock buys no speed.

use crate::{
    api::{Ghosts, Seat, Step},
    protocol::{Correction, GhostAck, MoveReport, MoveReports, WAIT_MS},
    simulation::journal::{Entry, Journal},
};
use std::collections::VecDeque;

/// Reports from further ahead of the room's tick than this are dropped, which bounds the queue.
const MAX_EARLY_SECONDS: u32 = 2;
/// How old a client may say that its confirmed state was. It allows for the longest wait and a round trip.
const MAX_CONFIRMED_AGE_MS: u32 = 3000;
/// The most steps that a ghost takes in one of the room's ticks, so that withheld reports give no burst of speed.
const MAX_STEPS_PER_TICK: u32 = 3;
/// A ghost is stuck if it stays more than this share of the warp threshold from its client for `STUCK_MS`. The room
/// would refuse all that the player did from there, so that is a warp too.
const STUCK_SHARE: f32 = 0.05;
const STUCK_MS: u32 = 3000;

pub struct GhostTrack<G: Ghosts> {
    /// The reports that the ghost has not reached, in rising order of tick.
    reports: VecDeque<MoveReport<G::Input>>,
    /// The report that the last step followed.
    last_report: Option<MoveReport<G::Input>>,
    /// The tick of the ghost's last step.
    tick: u32,
    /// The newest tick of the room's that the client had received at the last step.
    seen: u32,
    /// The life that the ghost is in, or `None` while it is dead.
    life: Option<u32>,
    /// Counts warps and respawns. A report that was made in an earlier epoch is dropped.
    epoch: u8,
    /// The drift that began this epoch, if a warp did.
    warp: Option<f32>,
    threshold: f32,
    /// The distance between the ghost and the client's last claim.
    drift: f32,
    /// The last tick at which that drift was too small for the ghost to be stuck.
    last_close_tick: u32,
    /// The largest drift in this batch.
    peak_drift: f32,
}

impl<G: Ghosts> Default for GhostTrack<G> {
    fn default() -> Self {
        Self {
            reports: VecDeque::new(),
            last_report: None,
            tick: 0,
            seen: 0,
            life: None,
            epoch: 0,
            warp: None,
            threshold: G::WARP_THRESHOLD,
            drift: 0.0,
            last_close_tick: 0,
            peak_drift: 0.0,
        }
    }
}

impl<G: Ghosts> GhostTrack<G> {
    /// Queues one message's reports, but for those that are from an old epoch, out of order or too far ahead.
    pub fn receive(&mut self, message: MoveReports<G::Input>, room_tick: u32) {
        self.threshold = message.threshold.min(G::WARP_THRESHOLD);
        if message.epoch != self.epoch {
            return;
        }
        for report in message.reports {
            let newest = self.reports.back().map_or(self.tick, |newest| newest.tick);
            if report.tick > newest && report.tick <= room_tick + MAX_EARLY_SECONDS * G::TICK_HZ {
                self.reports.push_back(report);
            }
        }
    }

    pub fn begin_batch(&mut self) {
        self.peak_drift = 0.0;
    }

    /// Takes every step that is due after the tick that the room has just stepped.
    pub fn catch_up(&mut self, journal: &mut Journal<G>, seat: Seat) {
        let room_tick = journal.state().tick;
        for steps_taken in 0.. {
            // A step can end a life, so this is checked after the last step too.
            let life = journal.state().game.place(seat).map(|place| place.life);
            if life != self.life {
                self.begin_life(life, room_tick);
            }
            // Reports come in order, so a later one in the queue proves that none is on its way for the next tick.
            let is_awaiting_report = self.reports.is_empty() && room_tick - self.tick <= ticks::<G>(WAIT_MS);
            if self.tick == room_tick || is_awaiting_report || steps_taken == MAX_STEPS_PER_TICK {
                return;
            }
            self.step(journal, seat);
        }
    }

    /// Starts to follow the client afresh, from where its ghost is now.
    pub fn begin_life(&mut self, life: Option<u32>, room_tick: u32) {
        self.life = life;
        self.tick = room_tick;
        self.seen = room_tick;
        self.begin_epoch(None);
    }

    pub fn ack(&self, room_tick: u32) -> GhostAck {
        let drift = (self.peak_drift / G::WARP_THRESHOLD * 1000.0).ceil() as u32;
        GhostAck { behind: room_tick - self.tick, drift }
    }

    /// Describes the current epoch, for a client that would take the ghost's body now.
    pub fn correction(&self) -> Correction {
        Correction { epoch: self.epoch, tick: self.tick, warp: self.warp }
    }

    pub fn queued(&self) -> usize {
        self.reports.len()
    }

    fn step(&mut self, journal: &mut Journal<G>, seat: Seat) {
        self.tick += 1;
        let report = self.take_report();
        let age =
            report.map_or(u32::MAX, |report| report.confirmed_age).min(ticks::<G>(MAX_CONFIRMED_AGE_MS));
        self.seen = self.seen.max(self.tick.saturating_sub(age));
        let claim = report.map(|report| report.claim);
        let step = Step {
            tick: self.tick,
            seen: self.seen,
            input: report.map(|report| report.input).unwrap_or_default(),
            claim: claim.filter(|claim| claim.is_finite()),
        };
        journal.apply(&Entry::GhostStep(seat, step));

        if let Some((claim, place)) = claim.zip(journal.state().game.place(seat)) {
            // `min` also turns NaN into the largest number, so a claim that is no number is a warp.
            self.drift = place.position.distance(claim).min(f32::MAX);
        }
        self.judge_drift(claim.is_some());
    }

    /// Returns the report that the step to `self.tick` follows, if there is one.
    fn take_report(&mut self) -> Option<MoveReport<G::Input>> {
        // A client reports nothing while it stands still, but a ghost that has not reached it yet must go on.
        let is_short_of_client = self.drift > 0.0 && !self.reports.is_empty();
        let report = self.reports.pop_front_if(|report| report.tick == self.tick);
        self.last_report = report.or(self.last_report.filter(|_| is_short_of_client));
        self.last_report
    }

    fn judge_drift(&mut self, has_claim: bool) {
        self.peak_drift = self.peak_drift.max(self.drift);
        let is_close = self.drift <= STUCK_SHARE * G::WARP_THRESHOLD;
        let is_stuck = has_claim && !is_close && self.tick - self.last_close_tick > ticks::<G>(STUCK_MS);
        if self.drift > self.threshold || is_stuck {
            self.begin_epoch(Some(self.drift));
        } else if is_close {
            self.last_close_tick = self.tick;
        }
    }

    fn begin_epoch(&mut self, warp: Option<f32>) {
        self.epoch = self.epoch.wrapping_add(1);
        self.warp = warp;
        self.drift = 0.0;
        self.last_close_tick = self.tick;
        self.last_report = None;
        self.reports.clear();
    }
}

fn ticks<G: Ghosts>(ms: u32) -> u32 {
    ms * G::TICK_HZ / 1000
}
