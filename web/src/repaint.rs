//! Decides which frames are painted. The game runs in every frame, but a picture that hardly matters is painted seldom.

/// A turn-based game is still once nothing has happened for this long, which lets its effects play out.
const STILL_AFTER_MS: f64 = 1500.0;
/// A picture that is still or behind a prompt is painted this often, or less.
const SELDOM_MS: f64 = 100.0;
/// On a slow machine, it is also painted for no more than one part in this many of the time.
const SELDOM_PARTS: f64 = 5.0;
const MAX_SELDOM_MS: f64 = 1000.0;

/// Times are on the page's clock.
#[derive(Default)]
pub struct Repaint {
    /// Whether a prompt lies over the game.
    is_veiled: bool,
    is_stirred: bool,
    stirred_at: f64,
    is_still: bool,
    painted_at: f64,
    /// The time from the last frame that was painted to the frame after it, once that has come.
    cost_ms: Option<f64>,
}

impl Repaint {
    pub fn new(is_veiled: bool) -> Self {
        Self { is_veiled, ..Self::default() }
    }

    /// Notes that something has happened which the picture should show at once.
    pub fn stir(&mut self) {
        self.is_stirred = true;
    }

    /// Starts a frame. If the last was painted, it returns how long that took, unless the picture is still and so may
    /// take its time.
    pub fn begin_frame(&mut self, now: f64) -> Option<f64> {
        self.cost_ms.is_none().then(|| *self.cost_ms.insert(now - self.painted_at)).filter(|_| !self.is_still)
    }

    /// Returns whether to paint this frame. A game that is not `turn_based` never stands still.
    pub fn is_due(&mut self, is_turn_based: bool, now: f64) -> bool {
        if std::mem::take(&mut self.is_stirred) {
            self.stirred_at = now;
        }
        self.is_still = is_turn_based && now - self.stirred_at > STILL_AFTER_MS;
        let seldom_ms = (SELDOM_PARTS * self.cost_ms.unwrap_or(0.0)).max(SELDOM_MS).min(MAX_SELDOM_MS);
        let is_due = !(self.is_veiled || self.is_still) || now - self.painted_at >= seldom_ms;
        if is_due {
            (self.painted_at, self.cost_ms) = (now, None);
        }
        is_due
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Counts the paints in ten seconds from `start`, when each takes `paint_ms` and any other frame 20 ms.
    fn paints(repaint: &mut Repaint, is_turn_based: bool, paint_ms: f64, start: f64) -> u32 {
        let (mut now, mut count) = (start, 0);
        while now < start + 10_000.0 {
            repaint.begin_frame(now);
            let is_due = repaint.is_due(is_turn_based, now);
            count += u32::from(is_due);
            now += if is_due { paint_ms } else { 20.0 };
        }
        count
    }

    #[test]
    fn a_game_in_real_time_is_painted_in_every_frame_unless_it_is_veiled() {
        let mut repaint = Repaint::default();
        assert_eq!(paints(&mut repaint, false, 20.0, 0.0), 500);
        repaint.is_veiled = true;
        assert_eq!(paints(&mut repaint, false, 20.0, 10_000.0), 100);
        assert_eq!(paints(&mut repaint, false, 100.0, 20_000.0), 20);
    }

    #[test]
    fn a_game_of_turns_is_painted_in_every_frame_only_for_a_while_after_it_is_stirred() {
        let mut repaint = Repaint::default();
        paints(&mut repaint, true, 20.0, 0.0);
        assert_eq!(paints(&mut repaint, true, 20.0, 10_000.0), 100);
        repaint.stir();
        assert_eq!(paints(&mut repaint, true, 20.0, 20_000.0), 76 + 84);
    }
}
