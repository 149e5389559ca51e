//! Decides which frames are painted. The game runs in every frame, but a picture that hardly matters is painted seldom.

/// A turn-based game is still once nothing has happened for this long, which lets its effects play out.
const STILL_AFTER_MS: f64 = 1500.0;
/// A picture that is still or behind a prompt is painted this often, or less.
const SELDOM_MS: f64 = 100.0;
/// On a slow machine, it is also painted for no more than one part in this many of the time.
const SELDOM_PARTS: f64 = 5.0;
const MAX_SELDOM_MS: f64 = 1000.0;

/// Times are on the page's clock.
pub struct Repaint {
    /// Whether a prompt lies over the game.
    is_veiled: bool,
    /// A game in real time never stands still.
    is_turn_based: bool,
    is_stirred: bool,
    stirred_at: f64,
    is_still: bool,
    painted_at: f64,
    /// The time from the last frame that was painted to the frame after it, once that has come.
    cost_ms: Option<f64>,
}

impl Repaint {
    pub fn new(is_veiled: bool, is_turn_based: bool, now: f64) -> Self {
        Self {
            is_veiled,
            is_turn_based,
            is_stirred: false,
            stirred_at: now,
            is_still: false,
            painted_at: now,
            cost_ms: Some(0.0),
        }
    }

    /// Notes that something has happened, so that the picture is no longer still.
    pub fn stir(&mut self) {
        self.is_stirred = true;
    }

    /// Starts a frame. If the last was painted, it returns how long that took, unless the picture is still and so may
    /// take its time.
    pub fn begin_frame(&mut self, now: f64) -> Option<f64> {
        self.cost_ms.is_none().then(|| *self.cost_ms.insert(now - self.painted_at)).filter(|_| !self.is_still)
    }

    /// If this frame is to be painted, returns how far its animations must move on. `frame_ms` is the time since the last
    /// frame, whether or not that was painted. A frame whose layout has changed is painted even behind a prompt.
    pub fn take_due(&mut self, frame_ms: f64, has_layout_changed: bool, now: f64) -> Option<f64> {
        if std::mem::take(&mut self.is_stirred) || has_layout_changed {
            self.stirred_at = now;
        }
        let was_still = self.is_still;
        self.is_still = self.is_turn_based && now - self.stirred_at > STILL_AFTER_MS;
        let waited_ms = now - self.painted_at;
        let seldom_ms = (SELDOM_PARTS * self.cost_ms.unwrap_or(0.0)).clamp(SELDOM_MS, MAX_SELDOM_MS);
        if (self.is_veiled || self.is_still) && waited_ms < seldom_ms && !has_layout_changed {
            return None;
        }
        (self.painted_at, self.cost_ms) = (now, None);
        // What has ended the stillness has only just begun, and must not lose its start to the wait.
        Some(if was_still && !self.is_still { frame_ms } else { waited_ms })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Counts the paints in ten seconds from `start`, when each takes `paint_ms` and any other frame 20 ms.
    fn paints(repaint: &mut Repaint, paint_ms: f64, start: f64) -> u32 {
        let (mut now, mut count) = (start, 0);
        while now < start + 10_000.0 {
            repaint.begin_frame(now);
            let is_due = repaint.take_due(20.0, false, now).is_some();
            count += u32::from(is_due);
            now += if is_due { paint_ms } else { 20.0 };
        }
        count
    }

    #[test]
    fn a_game_in_real_time_is_painted_in_every_frame_unless_it_is_veiled() {
        assert_eq!(paints(&mut Repaint::new(false, false, 0.0), 20.0, 0.0), 500);
        assert_eq!(paints(&mut Repaint::new(true, false, 0.0), 20.0, 100.0), 100);
        assert_eq!(paints(&mut Repaint::new(true, false, 0.0), 100.0, 100.0), 20);
    }

    #[test]
    fn a_new_layout_is_painted_at_once_behind_a_prompt_and_then_seldom_again() {
        let mut repaint = Repaint::new(true, false, 0.0);
        repaint.stir();
        assert_eq!(repaint.take_due(20.0, false, 20.0), None);
        assert_eq!(repaint.take_due(20.0, true, 40.0), Some(40.0));
        assert_eq!(repaint.take_due(20.0, false, 60.0), None);
    }

    #[test]
    fn a_game_of_turns_is_painted_in_every_frame_only_for_a_while_after_it_is_stirred() {
        let mut repaint = Repaint::new(false, true, 0.0);
        paints(&mut repaint, 20.0, 0.0);
        assert_eq!(paints(&mut repaint, 20.0, 10_000.0), 100);
        repaint.stir();
        assert_eq!(repaint.take_due(20.0, false, 20_000.0), Some(20.0));
        assert_eq!(paints(&mut repaint, 20.0, 20_020.0), 75 + 85);
    }
}
