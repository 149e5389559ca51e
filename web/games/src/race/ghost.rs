//! The ghost that a player races against: where it is, and how far ahead or behind.

use super::model::Pose;
use warpback_core::{Game, math::Vec2};
use warpback_games::race::{Course, Entry, Phase, Race, tuning::STATION_METRES};
use warpback_web::GhostLap;

/// The ghost's progress is worked out this often in a second of its lap.
const SAMPLES_PER_SECOND: f32 = 30.0;
/// A lap starts at the line, or on a grid that reaches this many stations back from it.
const GRID_STATIONS: i32 = 52;
/// The ghost points along the way that it goes in this time.
const HEADING_SECONDS: f32 = 0.08;

/// A ghost's lap, measured along one course.
pub struct Ghost {
    pub lap: GhostLap,
    /// The furthest that it had come from the start line by each sample, in metres.
    reached: Vec<f32>,
}

impl Ghost {
    pub fn new(lap: GhostLap, course: &Course) -> Self {
        let at = |sample: u32| lap.position(sample as f32 / SAMPLES_PER_SECOND).truncate();
        let distance = |number: &i32| course.station(*number).centre.distance(at(0));
        let mut number = (-GRID_STATIONS..=2).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0);
        let mut reached: Vec<f32> = Vec::new();
        for sample in 0..=(lap.seconds() as f32 * SAMPLES_PER_SECOND).ceil() as u32 {
            // This is how the rules follow a car, so neither a hairpin nor a nearby stretch of road misleads it.
            number += course.passage(number, at(sample)).unwrap_or(0);
            let metres = course.metres(number, at(sample));
            reached.push(reached.last().map_or(metres, |before| before.max(metres)));
        }
        Self { lap, reached }
    }

    /// Returns where the ghost is this long into a lap, or `None` once it has finished.
    pub fn pose(&self, seconds: f32, course: &Course) -> Option<Pose> {
        let at = |seconds: f32| self.lap.position(seconds).truncate();
        let metres = self.reached.get((seconds * SAMPLES_PER_SECOND) as usize)?;
        let road = course.station((metres / STATION_METRES) as i32).heading;
        let way: Vec2 = at(seconds + HEADING_SECONDS) - at(seconds - HEADING_SECONDS);
        // The road's direction takes over as the ghost comes to rest.
        Some(Pose { at: at(seconds), facing: (way + road * 0.05).normalize_or(road), life: 0 })
    }

    /// Returns how many seconds later than the ghost a car has reached its place on this lap. It is negative for a car
    /// that is ahead, and `None` before the point from which the ghost started.
    pub fn gap(&self, entry: &Entry, seconds: f32, course: &Course) -> Option<f32> {
        let car = entry.car.as_ref()?;
        let laps_done = f32::from(entry.laps) * course.stations().len() as f32 * STATION_METRES;
        let metres = course.metres(car.progress, car.position) - laps_done;
        let after = self.reached.partition_point(|reached| *reached < metres).min(self.reached.len() - 1);
        let (from, to) = (self.reached[after.checked_sub(1)?], self.reached[after]);
        let share = if to > from { ((metres - from) / (to - from)).min(1.0) } else { 1.0 };
        Some(seconds - ((after - 1) as f32 + share) / SAMPLES_PER_SECOND)
    }
}

/// Returns how long a driver's lap has lasted at the last tick. It is `None` once their race is over.
pub fn lap_seconds(race: &Race, entry: &Entry) -> Option<f32> {
    let ticks = if race.phase == Phase::Racing { race.now.saturating_sub(entry.lap_began) } else { 0 };
    (!entry.is_done() && entry.car.is_some()).then_some(ticks as f32 / Race::TICK_HZ as f32)
}
