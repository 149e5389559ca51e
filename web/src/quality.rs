//! Trades resolution and effects for frame rate: it lowers them while frames run late, and raises them again.

/// Each level's share of the full resolution, along one side. Each has about half the pixels of the one before.
const SCALES: [f32; 5] = [1.0, 0.7, 0.5, 0.35, 0.25];
/// From this level down, decoration is thinned out too.
const PLAIN_LEVEL: usize = 2;
/// Frames are judged in stretches of this length, and of at least this many frames.
const STRETCH_MS: f64 = 600.0;
const STRETCH_FRAMES: u32 = 4;
/// A frame that takes longer has missed a refresh of a 60 Hz screen.
const LATE_MS: f64 = 22.0;
/// After this many good stretches a higher level is tried. The number doubles whenever such a trial fails.
const FIRST_PATIENCE: u32 = 5;
const MAX_PATIENCE: u32 = 160;
/// A phone that is saving power gives 30 frames a second whatever is drawn. On such a screen, this is what counts as late.
const LATE_AT_HALF_RATE_MS: f64 = 40.0;

/// How much a frame may cost.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Quality(usize);

impl Quality {
    /// Returns the share of the full resolution to draw at, along one side.
    pub fn scale(self) -> f32 {
        SCALES[self.0.min(SCALES.len() - 1)]
    }

    pub fn is_plain(self) -> bool {
        self.0 >= PLAIN_LEVEL
    }
}

/// Chooses the quality from the time between frames, which is the only measure of painting that a browser gives.
#[derive(Default)]
pub struct QualityGovernor {
    pub quality: Quality,
    stretch_ms: f64,
    frames: u32,
    /// How many of the stretch's frames were quicker than a 30 Hz screen allows, and how many slower.
    quick_frames: u32,
    slow_frames: u32,
    /// Whether the screen has turned out to be held to 30 frames a second.
    is_half_rate: bool,
    good_stretches: u32,
    /// How many trials of a higher level have failed in a row.
    failed_trials: u32,
    is_on_trial: bool,
}

impl QualityGovernor {
    /// Takes the time from the start of a frame that was painted to the start of the next frame.
    pub fn note_frame(&mut self, ms: f64) {
        self.stretch_ms += ms;
        self.frames += 1;
        self.quick_frames += u32::from(ms <= LATE_MS);
        self.slow_frames += u32::from(ms > LATE_AT_HALF_RATE_MS);
        if self.stretch_ms < STRETCH_MS || self.frames < STRETCH_FRAMES {
            return;
        }
        self.is_half_rate &= 2 * self.quick_frames < self.frames;
        // Frames are counted, and not their time, so that one long pause changes nothing.
        let late_frames = if self.is_half_rate { self.slow_frames } else { self.frames - self.quick_frames };
        if 3 * late_frames > self.frames {
            self.lower();
        } else if 10 * late_frames <= self.frames {
            self.consider_raising();
        }
        (self.stretch_ms, self.frames, self.quick_frames, self.slow_frames) = (0.0, 0, 0, 0);
    }

    fn lower(&mut self) {
        self.failed_trials += u32::from(std::mem::take(&mut self.is_on_trial));
        self.good_stretches = 0;
        if self.quality.0 + 1 < SCALES.len() {
            self.quality.0 += 1;
        } else if self.quick_frames == 0 && 10 * self.slow_frames <= self.frames {
            // No level gives more than 30 frames a second, so the search starts again for the best that gives those.
            self.is_half_rate = true;
            self.quality = Quality::default();
        }
    }

    fn consider_raising(&mut self) {
        self.good_stretches += 1;
        if self.good_stretches >= FIRST_PATIENCE && std::mem::take(&mut self.is_on_trial) {
            self.failed_trials = 0;
        }
        let patience = MAX_PATIENCE.min(FIRST_PATIENCE << self.failed_trials.min(8));
        if self.quality.0 > 0 && self.good_stretches >= patience {
            self.quality.0 -= 1;
            (self.good_stretches, self.is_on_trial) = (0, true);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Runs a machine on which a frame costs `fixed_ms`, and `paint_ms` more at full resolution. Returns the scale at the
    /// end, and how often it changed.
    fn run(governor: &mut QualityGovernor, (fixed_ms, paint_ms): (f64, f64), seconds: f64) -> (f32, u32) {
        let (mut now, mut changes) = (0.0, 0);
        while now < seconds * 1000.0 {
            let before = governor.quality;
            let ms = (fixed_ms + paint_ms * f64::from(before.scale() * before.scale())).max(1000.0 / 60.0);
            governor.note_frame(ms);
            now += ms;
            changes += u32::from(governor.quality != before);
        }
        (governor.quality.scale(), changes)
    }

    #[test]
    fn it_comes_down_as_far_as_a_slow_machine_needs_and_goes_back_up_when_that_recovers() {
        let mut governor = QualityGovernor::default();
        assert_eq!(run(&mut governor, (4.0, 8.0), 60.0), (1.0, 0));
        assert_eq!(run(&mut governor, (4.0, 60.0), 2.5), (0.5, 2));
        assert!(governor.quality.is_plain());
        assert_eq!(run(&mut governor, (4.0, 8.0), 10.0), (1.0, 2));
    }

    #[test]
    fn it_tries_a_level_that_is_too_dear_ever_more_seldom() {
        let mut governor = QualityGovernor::default();
        run(&mut governor, (4.0, 60.0), 120.0);
        assert!(run(&mut governor, (4.0, 60.0), 300.0).1 <= 8);
    }

    #[test]
    fn one_long_pause_changes_nothing() {
        let mut governor = QualityGovernor::default();
        governor.note_frame(5000.0);
        assert_eq!(run(&mut governor, (4.0, 8.0), 5.0), (1.0, 0));
    }

    #[test]
    fn a_screen_that_is_held_to_thirty_frames_gets_its_quality_back_for_good() {
        let mut governor = QualityGovernor::default();
        governor.note_frame(800.0);
        assert_eq!(run(&mut governor, (33.3, 0.0), 5.0).0, 1.0);
        assert_eq!(run(&mut governor, (33.3, 0.0), 600.0), (1.0, 0));
        assert_eq!(run(&mut governor, (33.3, 10.0), 2.0).0, 0.7);
    }
}
