//! The client's frame in the ghost form: each tick is run once, and reported.

use super::{Client, HEARTBEAT_MS, Notice};
use crate::{
    Game,
    api::state::{Change, ticks_per_batch},
    math::Vec3,
    protocol::{ClientMessage, stamp},
    replication::ghost::{MoveReport, MoveReports, WAIT_MS},
    replication::{Replica, ReplicaOf},
};
use std::collections::VecDeque;

/// The page walks on this far past its last news, which is as long as it takes to give a connection up.
const HORIZON_SECONDS: u32 = 5;
/// Keeps a message within its limit, for inputs of up to 64 bytes.
const MAX_REPORTS_A_MESSAGE: usize = 20;

pub struct Roaming<G: Game> {
    /// `None` until the page has taken the ghost's body, on this timeline.
    pub epoch: Option<u8>,
    /// Inputs that the ghost has not reached, by tick.
    unconfirmed: VecDeque<(u32, G::Input)>,
    unsent: Vec<MoveReport<G::Input>>,
    last: Option<(G::Input, Vec3)>,
}

impl<G: Game> Default for Roaming<G> {
    fn default() -> Self {
        Self { epoch: None, unconfirmed: VecDeque::new(), unsent: Vec::new(), last: None }
    }
}

impl<G: Game> Roaming<G> {
    pub fn queued(&self) -> usize {
        self.unconfirmed.len().max(self.unsent.len())
    }
}

impl<G: Game> Client<G> {
    /// Walks the page's body on to `tick`.
    pub(super) fn roam(&mut self, tick: u32, now: f64, controls: &mut dyn FnMut(&G, u32) -> G::Input) {
        let has_landed = std::mem::take(&mut self.is_stale) && self.take_news();
        let Some(picture) = &mut self.picture else { return };
        let (confirmed, before) = (picture.confirmed.tick, picture.predicted.tick);
        let until = tick.min(confirmed + HORIZON_SECONDS * G::TICK_HZ);
        let is_heartbeat = now - self.reported_at >= HEARTBEAT_MS;
        let mut events = Vec::new();
        for tick in before + 1..=until {
            // The ghost has no report of the ticks since a landing, and will take them with hands off.
            let seat = self.seat.filter(|_| !has_landed);
            let input = seat.map(|_| controls(&picture.predicted.game, tick)).unwrap_or_default();
            if tick == until {
                picture.previous.clone_from(&picture.predicted);
            }
            self.seat.into_iter().for_each(|seat| picture.predicted.apply(&Change::Input(seat, input)));
            ReplicaOf::<G>::predict(&mut picture.predicted, &mut events);
            let others = self.roster.people.iter().map(|person| person.seat);
            self.drift.guess(&picture.predicted, None, others.filter(|other| Some(*other) != self.seat));
            self.effects.sift::<G>(&mut events, tick, false, |event| self.notices.push(Notice::Event(event)));

            let Some(place) = seat.and_then(|seat| picture.predicted.game.place(seat)) else { continue };
            let state = Some((input, place.position));
            if std::mem::replace(&mut self.roaming.last, state) != state || is_heartbeat && tick == until {
                let confirmed_age = tick.saturating_sub(confirmed);
                self.roaming.unsent.push(MoveReport { tick, confirmed_age, input, claim: place.position });
                self.roaming.unconfirmed.push_back((tick, input));
            }
        }
        let beat = ticks_per_batch::<G>();
        if is_heartbeat || until / beat > before / beat && !self.roaming.unsent.is_empty() {
            self.send_reports(confirmed, now);
        }
    }

    /// Counts the drift that the last batch told of.
    pub(super) fn count_ghosts_drift(&mut self) {
        let Some((word, _)) = self.replica.as_ref().filter(|_| self.seat.is_some()).map(Replica::ghost)
        else {
            return;
        };
        self.drift.count(word.drift as f32 / 1000.0 * G::WARP_THRESHOLD);
    }

    /// Puts the player into the newest confirmed world. Returns true if they took the ghost's body.
    fn take_news(&mut self) -> bool {
        let (Some(replica), Some(picture)) = (&self.replica, &mut self.picture) else { return false };
        let ((word, landing), confirmed) = (replica.ghost(), picture.confirmed.tick);
        let old = std::mem::replace(&mut picture.predicted, picture.confirmed.clone());
        if self.roaming.epoch == Some(landing.epoch) {
            self.roaming.unconfirmed.retain(|(tick, _)| *tick > confirmed.saturating_sub(word.behind));
            let unconfirmed = &mut self.roaming.unconfirmed.iter().map(|(_, input)| *input);
            replica.embody(&mut picture.predicted.game, Some(&old.game), unconfirmed);
            picture.predicted.tick = old.tick;
            return false;
        }
        replica.embody(&mut picture.predicted.game, None, &mut std::iter::empty());
        let earliest = confirmed.saturating_sub(2 * WAIT_MS * G::TICK_HZ / 1000);
        picture.predicted.tick = landing.tick.clamp(earliest, confirmed);
        picture.previous.clone_from(&picture.predicted);
        let old = std::mem::replace(
            &mut self.roaming,
            Roaming { epoch: Some(landing.epoch), ..Roaming::default() },
        );

        // After a break there is no epoch to go by, but the jump on the screen is a warp all the same.
        let place = self.seat.and_then(|seat| picture.predicted.game.place(seat));
        let jump = old.last.zip(place).map(|((_, from), to)| from.distance(to.position));
        let warp =
            if old.epoch.is_some() { landing.warp } else { jump.filter(|jump| *jump > self.drift.threshold) };
        if let Some(drift) = warp {
            self.drift.tally.warps += 1;
            self.send(&ClientMessage::Warped);
            self.notices.push(Notice::Warp(drift));
        }
        true
    }

    fn send_reports(&mut self, confirmed: u32, now: f64) {
        self.reported_at = now;
        loop {
            let count = self.roaming.unsent.len().min(MAX_REPORTS_A_MESSAGE);
            let reports = MoveReports {
                epoch: self.roaming.epoch.unwrap_or_default(),
                threshold: self.drift.threshold,
                reports: self.roaming.unsent.drain(..count).collect(),
            };
            self.send(&ClientMessage::Movement { stamp: stamp(now), confirmed, reports });
            if self.roaming.unsent.is_empty() {
                return;
            }
        }
    }
}
