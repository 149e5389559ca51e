//! Measures how much of a core one room takes, for the admin page.

const WINDOW_MS: f64 = 2000.0;

#[derive(Default)]
pub struct Meter {
    /// When the present window began, on the room's clock.
    since: Option<f64>,
    busy_ms: f64,
    percent: f64,
}

impl Meter {
    pub fn add_work(&mut self, began: f64, ended: f64) {
        self.busy_ms += ended - began;
        let elapsed = ended - *self.since.get_or_insert(began);
        if elapsed >= WINDOW_MS {
            *self = Self { since: Some(ended), busy_ms: 0.0, percent: 100.0 * self.busy_ms / elapsed };
        }
    }

    /// Returns the last whole window's figure, to two decimal places.
    pub fn percent(&self) -> f64 {
        (self.percent * 100.0).round() / 100.0
    }
}
