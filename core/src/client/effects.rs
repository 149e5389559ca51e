//! Shows each of the rules' events once, however often rollback runs its tick.

use super::Notice;
use crate::api::{EffectId, Events, Game};

/// A correction can move a hit by a few ticks. Within this time, an effect with the same id is still the same hit.
const SAME_WITHIN_SECONDS: f32 = 0.25;

#[derive(Default)]
pub struct Effects {
    /// The effects that have been shown lately, oldest first.
    shown: Vec<Shown>,
    last_predicted: u32,
}

struct Shown {
    id: EffectId,
    tick: u32,
    /// The surest run of the ticks that has emitted it. One run pairs off only one counted effect with it.
    seen_by: Run,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Run {
    RolledBack,
    Predicted,
    Confirmed,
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
        if tick <= std::mem::replace(&mut self.last_predicted, tick) {
            for shown in self.shown.iter_mut().filter(|shown| shown.seen_by == Run::Predicted) {
                shown.seen_by = Run::RolledBack;
            }
        }
        for emitted in events.drain(..) {
            if emitted.id.is_some_and(|id| self.is_new::<G>(id, tick, Run::Predicted)) {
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
        self.shown.retain(|shown| shown.tick + window::<G>() >= tick);
        for emitted in events.drain(..) {
            if emitted.id.is_none_or(|id| self.is_new::<G>(id, tick, Run::Confirmed)) {
                notices.push(Notice::Event(emitted.event));
            }
        }
    }

    /// Says whether an effect has yet to be shown, and remembers it if so.
    fn is_new<G: Game>(&mut self, id: EffectId, tick: u32, run: Run) -> bool {
        let is_same = |shown: &&mut Shown| {
            let is_free = matches!(id, EffectId::Merged(_)) || shown.seen_by < run;
            shown.id == id && shown.tick.abs_diff(tick) <= window::<G>() && is_free
        };
        if let Some(shown) = self.shown.iter_mut().find(is_same) {
            shown.seen_by = run;
            return false;
        }
        self.shown.push(Shown { id, tick, seen_by: run });
        true
    }
}

fn window<G: Game>() -> u32 {
    (G::TICK_HZ as f32 * SAME_WITHIN_SECONDS) as u32
}
