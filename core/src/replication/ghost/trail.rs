//! One seat's reports, and the ghost's place among them.

use super::{Correction, GhostAck, Ghosts, MAX_NEWS_AGE_MS, MoveReport, MoveReports, Step, WAIT_MS};
use crate::Seat;
use std::collections::VecDeque;

/// Reports from further ahead of the room's clock are dropped, which bounds the queue.
const MAX_EARLY_SECONDS: u32 = 2;
/// Steps in one of the room's ticks, so that reports which were held back buy no dash.
const FASTEST_CATCH_UP: u32 = 3;
/// A ghost that stays over this share of the threshold away for this long is stuck. Its page's deeds would all
/// be refused, so that is a warp too.
const STUCK_SHARE: f32 = 0.05;
const STUCK_MS: u32 = 3000;

pub struct Trail<G: Ghosts> {
    /// In rising order of tick, all after `tick`.
    pub reports: VecDeque<MoveReport<G::Input>>,
    last: Option<MoveReport<G::Input>>,
    /// The ghost's last step.
    tick: u32,
    seen: u32,
    life: Option<u32>,
    epoch: u8,
    warp: Option<f32>,
    threshold: f32,
    /// As of the last report, and the last tick at which that was small.
    drift: (f32, u32),
    pub peak_drift: f32,
}

impl<G: Ghosts> Default for Trail<G> {
    fn default() -> Self {
        let (reports, threshold) = (VecDeque::new(), G::WARP_THRESHOLD);
        Self {
            reports,
            last: None,
            tick: 0,
            seen: 0,
            life: None,
            epoch: 0,
            warp: None,
            threshold,
            drift: (0.0, 0),
            peak_drift: 0.0,
        }
    }
}

impl<G: Ghosts> Trail<G> {
    pub fn hear(&mut self, MoveReports { epoch, threshold, reports }: MoveReports<G::Input>, now: u32) {
        self.threshold = threshold.min(G::WARP_THRESHOLD);
        for report in reports.into_iter().filter(|_| epoch == self.epoch) {
            let last = self.reports.back().map_or(self.tick, |last| last.tick);
            if report.tick > last && report.tick <= now + MAX_EARLY_SECONDS * G::TICK_HZ {
                self.reports.push_back(report);
            }
        }
    }

    /// Takes every step that is due when the room has stepped `now`.
    pub fn walk(&mut self, game: &mut G, seat: Seat, now: u32) {
        let ticks = |ms: u32| ms * G::TICK_HZ / 1000;
        for steps in 0.. {
            let life = game.place(seat).map(|place| place.life);
            if std::mem::replace(&mut self.life, life) != life {
                (self.tick, self.seen) = (now, now);
                self.begin_epoch(None);
            }
            // Reports come in order, so a later one proves that none is on its way for this tick.
            let is_awaited = self.reports.is_empty() && now - self.tick <= ticks(WAIT_MS);
            if self.tick == now || is_awaited || steps == FASTEST_CATCH_UP {
                return;
            }
            self.tick += 1;
            // A page says nothing while nothing changes, but a ghost that is not there yet must go on.
            let is_behind = self.drift.0 > 0.0 && !self.reports.is_empty();
            let report = self.reports.pop_front_if(|report| report.tick == self.tick);
            let report = report.or(self.last.filter(|_| is_behind));
            self.last = report;
            let age = report.map_or(u32::MAX, |report| report.confirmed_age).min(ticks(MAX_NEWS_AGE_MS));
            self.seen = self.seen.max(self.tick.saturating_sub(age));
            let (input, claim) = report.map(|report| (report.input, report.claim)).unzip();
            let step = Step {
                tick: self.tick,
                seen: self.seen,
                input: input.unwrap_or_default(),
                claim: claim.filter(|claim| claim.is_finite()),
            };
            game.haunt(seat, &step);
            if let Some((claim, place)) = claim.zip(game.place(seat)) {
                // `min` also turns NaN into the largest number.
                self.drift.0 = place.position.distance(claim).min(f32::MAX);
            }
            let (drift, close_at) = self.drift;
            self.peak_drift = self.peak_drift.max(drift);
            if drift > self.threshold
                || claim.is_some()
                    && self.tick - close_at > ticks(STUCK_MS)
                    && drift > STUCK_SHARE * G::WARP_THRESHOLD
            {
                self.begin_epoch(Some(drift));
            } else if drift <= STUCK_SHARE * G::WARP_THRESHOLD {
                self.drift.1 = self.tick;
            }
        }
    }

    pub fn word(&self, now: u32) -> GhostAck {
        GhostAck {
            behind: now - self.tick,
            drift: (self.peak_drift / G::WARP_THRESHOLD * 1000.0).ceil() as u32,
        }
    }

    pub fn landing(&self) -> Correction {
        Correction { epoch: self.epoch, tick: self.tick, warp: self.warp }
    }

    fn begin_epoch(&mut self, warp: Option<f32>) {
        (self.epoch, self.warp) = (self.epoch.wrapping_add(1), warp);
        (self.drift, self.last) = ((0.0, self.tick), None);
        self.reports.clear();
    }
}
