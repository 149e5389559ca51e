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
/// If frames at the lowest level take more than this share of what they took at the highest, painting is not what holds
/// them up. A phone that is saving power gives 30 frames a second whatever is drawn.
const NO_GAIN: f64 = 0.9;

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
    late_frames: u32,
    /// The mean frame of the last stretch at full quality.
    full_quality_ms: f64,
    /// A frame up to this long is on time as well, because the screen has turned out to allow no quicker ones.
    screen_ms: f64,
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
        self.late_frames += u32::from(ms > LATE_MS.max(self.screen_ms));
        if self.stretch_ms < STRETCH_MS || self.frames < STRETCH_FRAMES {
            return;
        }
        let mean_ms = self.stretch_ms / f64::from(self.frames);
        if self.quality.0 == 0 {
            self.full_quality_ms = mean_ms;
        }
        // Frames are counted, and not their time, so that one long pause changes nothing.
        if 3 * self.late_frames > self.frames {
            self.lower(mean_ms);
        } else if 10 * self.late_frames <= self.frames {
            self.consider_raising();
        }
        (self.stretch_ms, self.frames, self.late_frames) = (0.0, 0, 0);
    }

    fn lower(&mut self, mean_ms: f64) {
        self.failed_trials += u32::from(std::mem::take(&mut self.is_on_trial));
        self.good_stretches = 0;
        if self.quality.0 + 1 < SCALES.len() {
            self.quality.0 += 1;
        } else if (NO_GAIN..1.0 / NO_GAIN).contains(&(mean_ms / self.full_quality_ms))
            && mean_ms < 2.0 * LATE_MS
        {
            self.screen_ms = mean_ms * 1.3;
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
        assert_eq!(run(&mut governor, (33.3, 0.0), 5.0).0, 1.0);
        assert_eq!(run(&mut governor, (33.3, 0.0), 600.0), (1.0, 0));
    }
}
