//! A course's look-up tables, which are computed once from its grid of road. A cell is one metre square.
//!
//! The centre line is cut into evenly spaced points called *stations*, and each cell on or near the road records its
//! nearest station. Progress, barriers and the bots' steering are then table look-ups. The room and each client
//! compute the tables for themselves, so the result must be the same to the bit everywhere.
//!
//! | File | Holds |
//! |---|---|
//! | `grid.rs` | the grid type, and its encoding as a level's source |
//! | `line.rs` | the centre line and its stations |
//! | `spread.rs` | the nearest-seed search that fills the tables |
//! | `builtin.rs` | the three courses that come with the game |

mod builtin;
mod grid;
mod line;
mod spread;

pub use builtin::{OWN_COURSES, sketch};
pub use grid::{Grid, MAX_SIDE};
pub use spread::{AROUND, spread, verge};

use super::tuning::*;
use warpback_core::math::{IVec2, Vec2};

/// The cells of land that the tables add on each side of the grid.
pub const MARGIN: i32 = NEAR + 2;
/// Cells that are more than this many metres from the road have no entry.
const NEAR: i32 = 20;

/// One of the evenly spaced points of the centre line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Station {
    /// The point itself, in metres from the top left of the tables.
    pub centre: Vec2,
    /// The unit vector along the road, in the direction of the race.
    pub heading: Vec2,
    /// The curvature in radians a metre, which is positive in a bend to the right.
    pub bend: f32,
    /// The road's width from border to border, in metres.
    pub width: f32,
    /// The speed at which a bot of skill 1 passes this point, in m/s.
    pub pace: f32,
}

/// The tables' entry for a cell on or near the road. A cell that is off the road has the borders and the station of
/// the nearest cell that is on it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cell {
    borders: [[i16; 2]; 2],
    /// The index of the nearest station.
    pub station: u16,
    /// The distance from the road in quarter metres, which is 0 on the road.
    off: u8,
}

impl Cell {
    /// The nearest points of the inner and the outer border. Each is the centre of the first cell of land on that
    /// side.
    pub fn borders(self) -> [Vec2; 2] {
        self.borders.map(|at| Vec2::from(at.map(f32::from)) + 0.5)
    }

    /// The distance from the road in metres, which is 0 on the road.
    pub fn off(self) -> f32 {
        f32::from(self.off) / 4.0
    }
}

/// Why a grid cannot be raced.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unfit {
    /// The road does not enclose any land.
    Open,
    /// The lap is shorter than [`SHORTEST_LAP`].
    Short,
    /// The lap is longer than [`LONGEST_LAP`].
    Long,
    /// The road is narrower than [`NARROWEST`] at this point of the grid.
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
    /// Computes the tables for a clockwise race, or an anticlockwise one if `is_reversed`. The grid is untrusted, and
    /// may be anything.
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
        extend_off_road(&mut cells);
        let course = Self { cells, stations, length };
        match course.narrowest() {
            narrowest if narrowest.width < NARROWEST => Err(Unfit::Narrow(narrowest.centre - MARGIN as f32)),
            _ => Ok(course),
        }
    }

    /// The length of the centre line, in metres.
    pub fn length(&self) -> f32 {
        self.length
    }

    /// The width and height of the tables, in cells.
    pub fn size(&self) -> IVec2 {
        self.cells.size()
    }

    /// The stations in the order of the race, beginning at the start line.
    pub fn stations(&self) -> &[Station] {
        &self.stations
    }

    /// The station with this number, which wraps round the lap in both directions.
    pub fn station(&self, number: i32) -> &Station {
        &self.stations[number.rem_euclid(self.stations.len() as i32) as usize]
    }

    /// How far along the centre line a point is, in metres from the start line, given the number of its station.
    pub fn metres(&self, number: i32, at: Vec2) -> f32 {
        let station = self.station(number);
        number as f32 * STATION_METRES + (at - station.centre).dot(station.heading)
    }

    /// The station with the least width.
    pub fn narrowest(&self) -> &Station {
        self.stations.iter().min_by(|a, b| a.width.total_cmp(&b.width)).unwrap_or(self.station(0))
    }

    /// The entry for the cell that holds a point, or `None` if the point is far from the road.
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

/// Flood-fills the land that can be reached from the grid's edge without crossing the road.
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

/// Gives each cell of land near the road a copy of the nearest road cell's entry, with its distance from the road.
fn extend_off_road(cells: &mut Grid<Option<Cell>>) {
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
