//! Shows each of the rules' events once, however often rollback runs its tick.

use super::Notice;
use crate::api::{Events, Game};

/// A correction can move a hit by a few ticks. Within this time, an effect with the same id is still the same hit.
const SAME_WITHIN_SECONDS: f32 = 0.25;

#[derive(Default)]
pub struct Effects {
    /// The id and the tick of each effect that has been shown lately.
    shown: Vec<(u32, u32)>,
}

impl Effects {
    pub fn queued(&self) -> usize {
        self.shown.len()
    }

    /// Takes a predicted tick's events, and shows the new effects among them. The rest wait to be confirmed.
    pub fn show_predicted<G: Game>(
        &mut self,
        events: &mut Events<G>,
        tick: u32,
        notices: &mut Vec<Notice<G>>,
    ) {
        for emitted in events.drain(..) {
            if emitted.id.is_some_and(|id| self.is_new::<G>(id, tick)) {
                notices.push(Notice::Event(emitted.event));
            }
        }
    }

    /// Takes a confirmed tick's events, and shows all but the effects that were shown when they were predicted.
    pub fn show_confirmed<G: Game>(
        &mut self,
        events: &mut Events<G>,
        tick: u32,
        notices: &mut Vec<Notice<G>>,
    ) {
        self.shown.retain(|(_, shown_at)| shown_at + window::<G>() >= tick);
        for emitted in events.drain(..) {
            if emitted.id.is_none_or(|id| self.is_new::<G>(id, tick)) {
                notices.push(Notice::Event(emitted.event));
            }
        }
    }

    /// Says whether an effect has yet to be shown, and remembers it if so.
    fn is_new<G: Game>(&mut self, id: u32, tick: u32) -> bool {
        let is_same =
            |&(other, shown_at): &(u32, u32)| other == id && shown_at.abs_diff(tick) <= window::<G>();
        let is_new = !self.shown.iter().any(is_same);
        if is_new {
            self.shown.push((id, tick));
        }
        is_new
    }
}

fn window<G: Game>() -> u32 {
    (G::TICK_HZ as f32 * SAME_WITHIN_SECONDS) as u32
}
