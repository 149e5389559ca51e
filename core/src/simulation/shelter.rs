//! Decides which players the rules should keep out of harm's way. See [`Game::shelter`].
//!
//! It goes by silence alone, because a cut link, a closed socket and a hidden tab all stop a page's messages. So none of
//! them gives shelter any sooner than the others.

use super::Presence;
use crate::{
    api::{Change, Game, GameState, Seat},
    protocol::ClientMessage,
};

/// A page sends at least every 450 ms, so after this much silence its player is away.
const AWAY_AFTER_MS: f64 = 650.0;
/// The longest that a newcomer is sheltered while they read the help.
const NEWCOMER_MS: f64 = 8000.0;
/// Someone who comes back is sheltered for as long again as they were away, up to this, to find their bearings.
const RETURN_MS: f64 = 3000.0;

/// What is known of each seat's player, or `None` where no person sits.
pub struct Shelters<G: Game>(Vec<Option<Watch<G>>>);

struct Watch<G: Game> {
    heard_at: f64,
    /// Until this time they stay sheltered although their page is there, unless they touch a control.
    grace_until: f64,
    /// What the rules were last told.
    is_sheltered: bool,
    /// With client-side movement, the input of their last report.
    reported: Option<G::Input>,
}

impl<G: Game> Shelters<G> {
    pub fn new(seats: usize) -> Self {
        Self((0..seats).map(|_| None).collect())
    }

    pub fn set_presence(&mut self, seat: Seat, presence: Presence, now: f64) {
        match (presence, &mut self.0[seat]) {
            (Presence::Vacant, watch) => *watch = None,
            (_, watch @ None) => *watch = Some(Watch::new(now, NEWCOMER_MS)),
            (Presence::Absent, Some(watch)) if !watch.is_away(now) => watch.heard_at = now,
            _ => {}
        }
    }

    /// Starts a newcomer's first seconds again.
    pub fn welcome(&mut self, seat: Seat, now: f64) {
        if let Some(watch) = &mut self.0[seat] {
            watch.grace_until = now + NEWCOMER_MS;
        }
    }

    pub fn receive(&mut self, seat: Seat, message: &ClientMessage<G>, now: f64) {
        let Some(watch) = &mut self.0[seat] else { return };
        if watch.is_away(now) {
            let absence = now - watch.heard_at - AWAY_AFTER_MS;
            watch.grace_until = watch.grace_until.max(now + absence.min(RETURN_MS));
        }
        watch.heard_at = now;
        // A first-person input holds a direction of view, so it is never neutral, and only a change shows a touch.
        if let ClientMessage::Movement { reports, .. } = message {
            for report in &reports.reports {
                if watch.reported.replace(report.input).is_some_and(|last| last != report.input) {
                    watch.grace_until = now;
                }
            }
        }
    }

    /// Queues a change for each player whose shelter begins or ends now.
    pub fn update(&mut self, state: &GameState<G>, queued: &mut Vec<Change<G>>, now: f64) {
        for (seat, watch) in state.seats().zip(&mut self.0) {
            let Some(watch) = watch else { continue };
            if state.input(seat).is_some_and(|input| input != G::Input::default()) {
                watch.grace_until = now;
            }
            let needs_shelter = watch.is_away(now) || now < watch.grace_until;
            if std::mem::replace(&mut watch.is_sheltered, needs_shelter) != needs_shelter {
                queued.push(Change::Shelter(seat, needs_shelter));
            }
        }
    }

    /// Lists the seats that the rules are sheltering.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn sheltered(&self) -> Vec<Seat> {
        let seats = Seat::first(self.0.len()).zip(&self.0);
        seats
            .filter(|(_, watch)| watch.as_ref().is_some_and(|it| it.is_sheltered))
            .map(|(seat, _)| seat)
            .collect()
    }

    /// Goes on with a game that has stood still, or has started again, and whose rules are sheltering these seats.
    pub fn resume(&mut self, sheltered: &[Seat], now: f64) {
        for (seat, watch) in Seat::first(self.0.len()).zip(&mut self.0) {
            let Some(watch) = watch else { continue };
            let is_sheltered = sheltered.contains(&seat);
            *watch = Watch { is_sheltered, ..Watch::new(now, if is_sheltered { RETURN_MS } else { 0.0 }) };
        }
    }
}

impl<G: Game> Watch<G> {
    fn new(now: f64, grace_ms: f64) -> Self {
        Self { heard_at: now, grace_until: now + grace_ms, is_sheltered: false, reported: None }
    }

    fn is_away(&self, now: f64) -> bool {
        now - self.heard_at > AWAY_AFTER_MS
    }
}
