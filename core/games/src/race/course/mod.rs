//! A course's look-up tables, worked out once from its grid. A cell is a metre square.

mod grid;
mod line;
mod own;
mod spread;

pub use grid::{Grid, MAX_SIDE};
pub use own::{OWN_COURSES, sketch};
pub use spread::{AROUND, spread, verge};

use super::tuning::*;
use warpback_core::math::{IVec2, Vec2};

/// The cells of land that the tables add on each side of the grid.
pub const MARGIN: i32 = NEAR + 2;
/// Cells further than this from the road have no entry.
const NEAR: i32 = 20;

/// A point of the centre line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Station {
    /// In metres from the tables' top left.
    pub centre: Vec2,
    /// The ideal heading, of length 1.
    pub heading: Vec2,
    /// Radians a metre, rightwards.
    pub bend: f32,
    /// From border to border.
    pub width: f32,
    /// The speed at which a bot takes it.
    pub pace: f32,
}

/// What is known of a cell on or near the road. One near the road shares the entry of the nearest on it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cell {
    borders: [[i16; 2]; 2],
    /// Its centre point and ideal heading.
    pub station: u16,
    /// Quarter metres from the road; 0 on it.
    off: u8,
}

impl Cell {
    /// The nearest points of the inner and the outer border: the middles of the first cells of land.
    pub fn borders(self) -> [Vec2; 2] {
        self.borders.map(|at| Vec2::from(at.map(f32::from)) + 0.5)
    }

    /// Metres from the road; 0 on it.
    pub fn off(self) -> f32 {
        f32::from(self.off) / 4.0
    }
}

/// Why a grid cannot be raced.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unfit {
    /// No road runs round any land.
    Open,
    /// Its lap is under [`SHORTEST_LAP`].
    Short,
    /// Its lap is over [`LONGEST_LAP`].
    Long,
    /// It is under [`NARROWEST`] at this point of the grid.
    Narrow(Vec2),
}

/// A circuit, ready to race.
#[derive(Debug, PartialEq)]
pub struct Course {
    cells: Grid<Option<Cell>>,
    stations: Vec<Station>,
    length: f32,
}

impl Course {
    /// Clockwise, unless it `is_reversed`. The grid may be a stranger's.
    pub fn new(grid: &Grid, is_reversed: bool) -> Result<Self, Unfit> {
        let road = Grid::from_fn(grid.size() + 2 * MARGIN, |at| grid.is_road(at - MARGIN));
        let outside = outside(&road);
        let (outer, inner): (Vec<_>, Vec<_>) =
            verge(&road).into_iter().partition(|at| outside.get(*at) == Some(true));
        let on_road = |seeds: &[IVec2]| spread(road.size(), seeds, i32::MAX, |at| road.is_road(at));
        let (to_inner, to_outer) = (on_road(&inner), on_road(&outer));
        let borders =
            |at: IVec2| Some([inner[to_inner.get(at)?? as usize], outer[to_outer.get(at)?? as usize]]);

        let is_inner_half = |at: IVec2| match road.is_road(at) {
            true => borders(at)
                .is_some_and(|[inner, outer]| at.distance_squared(inner) < at.distance_squared(outer)),
            false => outside.get(at) == Some(false),
        };
        let first = road.places().find(|at| is_inner_half(*at)).ok_or(Unfit::Open)?;
        let points = line::smooth(line::trace(first, is_inner_half));
        let length = line::length(&points);
        if !(SHORTEST_LAP..=LONGEST_LAP).contains(&length) {
            return Err(if length < SHORTEST_LAP { Unfit::Short } else { Unfit::Long });
        }
        let stations = line::stations(points, is_reversed, |point| {
            let at = point.as_ivec2();
            let borders = borders(at).filter(|_| road.is_road(at));
            borders.map_or(0.1, |[inner, outer]| {
                (at - inner).as_vec2().length() + (at - outer).as_vec2().length() - 1.0
            })
        });

        let centres: Vec<IVec2> = stations.iter().map(|station| station.centre.as_ivec2()).collect();
        let to_station = on_road(&centres);
        let mut cells = Grid::from_fn(road.size(), |at| {
            let station = to_station.get(at).filter(|_| road.is_road(at))?? as u16;
            Some(Cell { borders: borders(at)?.map(|at| [at.x as i16, at.y as i16]), station, off: 0 })
        });
        reach_out(&mut cells);
        let course = Self { cells, stations, length };
        match course.narrowest() {
            narrowest if narrowest.width < NARROWEST => Err(Unfit::Narrow(narrowest.centre - MARGIN as f32)),
            _ => Ok(course),
        }
    }

    /// Of the centre line, in metres.
    pub fn length(&self) -> f32 {
        self.length
    }

    /// Of the tables, in cells.
    pub fn size(&self) -> IVec2 {
        self.cells.size()
    }

    /// In the order of the race, from the start line.
    pub fn stations(&self) -> &[Station] {
        &self.stations
    }

    /// Counts on round the lap, either way.
    pub fn station(&self, number: i32) -> &Station {
        &self.stations[number.rem_euclid(self.stations.len() as i32) as usize]
    }

    /// The station with the least width.
    pub fn narrowest(&self) -> &Station {
        self.stations.iter().min_by(|a, b| a.width.total_cmp(&b.width)).unwrap_or(self.station(0))
    }

    /// `None` far from the road.
    pub fn cell(&self, at: Vec2) -> Option<Cell> {
        self.cells.get(at.floor().as_ivec2())?
    }

    /// How many stations a car gains by going from the station `from` to a point. `None` if a barrier is in the
    /// way: the point is too far from the road, or belongs to another stretch.
    pub fn passage(&self, from: i32, to: Vec2) -> Option<i32> {
        let (cell, lap) = (self.cell(to).filter(|cell| cell.off() <= RUN_OFF)?, self.stations.len() as i32);
        let gain = (i32::from(cell.station) - from.rem_euclid(lap) + lap + lap / 2) % lap - lap / 2;
        (gain.abs() <= LONGEST_STRIDE).then_some(gain)
    }
}

/// The land that can be reached from the edge.
fn outside(road: &Grid) -> Grid {
    let (mut outside, mut waiting) = (Grid::filled(road.size(), false), vec![IVec2::ZERO]);
    while let Some(at) = waiting.pop() {
        for next in AROUND[..4].iter().map(|step| at + step) {
            if outside.get(next) == Some(false) && !road.is_road(next) {
                outside.set(next, true);
                waiting.push(next);
            }
        }
    }
    outside
}

fn reach_out(cells: &mut Grid<Option<Cell>>) {
    let is_land = |at: IVec2| cells.get(at) == Some(None);
    let rim: Vec<IVec2> = cells
        .places()
        .filter(|at| !is_land(*at) && AROUND[..4].iter().any(|step| is_land(at + step)))
        .collect();
    let nearest = spread(cells.size(), &rim, NEAR, is_land);
    for (at, seed) in nearest.places().zip(nearest.cells) {
        if let Some(from) = seed.map(|seed| rim[seed as usize]) {
            let off = (4.0 * (at - from).as_vec2().length()) as u8;
            cells.set(at, cells.get(from).flatten().map(|cell| Cell { off, ..cell }));
        }
    }
}
