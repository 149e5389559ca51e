//! Decides whether the relay is falling behind, from how late its timers fire.

use std::collections::VecDeque;

/// A relay is behind when its timers are this late on average. A room sends a batch every 50 ms.
const BEHIND_MS: f64 = 40.0;
const FAR_BEHIND_MS: f64 = 200.0;
/// It must be so for this many seconds in a row, so that one hiccup refuses nobody.
const SECONDS_TO_WORSEN: usize = 3;
const SECONDS_TO_RECOVER: usize = 5;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strain {
    #[default]
    None,
    /// New named and private rooms are refused if they are expensive.
    Behind,
    /// They are all refused.
    FarBehind,
}

#[derive(Default)]
pub struct StrainGauge {
    strain: Strain,
    /// What each of the last seconds showed by itself, the latest first.
    seconds: VecDeque<Strain>,
}

impl StrainGauge {
    /// Takes the mean lateness of the last second, and returns the strain.
    pub fn update(&mut self, late_ms: f64) -> Strain {
        self.seconds.push_front(match late_ms {
            FAR_BEHIND_MS.. => Strain::FarBehind,
            BEHIND_MS.. => Strain::Behind,
            _ => Strain::None,
        });
        self.seconds.resize(SECONDS_TO_RECOVER, Strain::None);
        let at_least = self.seconds.iter().take(SECONDS_TO_WORSEN).min().copied().unwrap_or_default();
        let at_most = self.seconds.iter().max().copied().unwrap_or_default();
        self.strain = self.strain.clamp(at_least, at_most);
        self.strain
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hiccup_is_no_strain_and_one_good_second_is_no_recovery() {
        let mut gauge = StrainGauge::default();
        let late = [5000, 0, 50, 300, 300, 300, 0, 50, 50, 50, 50, 0, 0, 0, 0, 0];
        let strains = late.map(|ms| gauge.update(ms.into()) as u8);
        assert_eq!(strains, [0, 0, 0, 0, 1, 2, 2, 2, 2, 2, 1, 1, 1, 1, 1, 0]);
    }
}
