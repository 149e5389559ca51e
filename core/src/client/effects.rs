//! Lets each of the rules' events through once, however often its tick is run.

use crate::{Game, replication::Events};

/// A correction moves a hit by a few ticks; within this share of a second it is still the same hit.
const SAME_WITHIN_SECONDS: f32 = 0.25;

#[derive(Default)]
pub struct Effects {
    /// Id and tick.
    shown: Vec<(u32, u32)>,
}

impl Effects {
    pub fn queued(&self) -> usize {
        self.shown.len()
    }

    /// Empties `events` into `show`, less those shown before and, on a guess, those that must be confirmed.
    pub fn sift<G: Game>(
        &mut self,
        events: &mut Events<G>,
        tick: u32,
        confirmed: bool,
        mut show: impl FnMut(G::Event),
    ) {
        let window = (G::TICK_HZ as f32 * SAME_WITHIN_SECONDS) as u32;
        if confirmed {
            self.shown.retain(|(_, at)| at + window >= tick);
        }
        for emitted in events.drain(..) {
            match emitted.id {
                Some(id)
                    if self.shown.iter().any(|&(seen, at)| seen == id && at.abs_diff(tick) <= window) => {}
                Some(id) => {
                    self.shown.push((id, tick));
                    show(emitted.event);
                }
                None if confirmed => show(emitted.event),
                None => {}
            }
        }
    }
}
