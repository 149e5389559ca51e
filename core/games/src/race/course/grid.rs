//! A two-dimensional grid, and the run-length encoding in which a grid of road is sent as a level's source.

use warpback_core::math::{IVec2, Vec2};

/// The version of the source's format. A course's leaderboard is keyed by its source, so the format must never
/// change.
const FORMAT: u8 = 1;
/// The greatest width or height of a course's source, in cells.
pub const MAX_SIDE: i32 = 640;

/// A rectangle of cells. In the default `Grid<bool>`, a true cell is road and a false one is land.
#[derive(Clone, Debug, PartialEq)]
pub struct Grid<T = bool> {
    size: IVec2,
    /// The cells, row after row from the top left.
    pub cells: Vec<T>,
}

impl<T: Copy> Grid<T> {
    /// A grid in which every cell has the same value.
    pub fn filled(size: IVec2, value: T) -> Self {
        Self { size, cells: vec![value; size.element_product() as usize] }
    }

    /// A grid in which each cell is the result of `value` for its coordinates.
    pub fn from_fn(size: IVec2, value: impl FnMut(IVec2) -> T) -> Self {
        Self { size, cells: places(size).map(value).collect() }
    }

    /// The number of columns and rows.
    pub fn size(&self) -> IVec2 {
        self.size
    }

    /// The coordinates of every cell, in the order of [`cells`](Self::cells).
    pub fn places(&self) -> impl Iterator<Item = IVec2> + use<T> {
        places(self.size)
    }

    /// A cell's value, or `None` outside the grid.
    pub fn get(&self, at: IVec2) -> Option<T> {
        self.index(at).map(|index| self.cells[index])
    }

    /// Sets a cell's value. Outside the grid, this does nothing.
    pub fn set(&mut self, at: IVec2, value: T) {
        if let Some(index) = self.index(at) {
            self.cells[index] = value;
        }
    }

    /// Sets the cells whose centres are inside a circle.
    pub fn paint(&mut self, centre: Vec2, radius: f32, value: T) {
        let first = (centre - radius).floor().as_ivec2();
        for at in places(IVec2::splat(2 * radius as i32 + 3)).map(|offset| first + offset) {
            if (at.as_vec2() + 0.5).distance_squared(centre) <= radius * radius {
                self.set(at, value);
            }
        }
    }

    fn index(&self, at: IVec2) -> Option<usize> {
        (at.cmpge(IVec2::ZERO) & at.cmplt(self.size)).all().then(|| (at.y * self.size.x + at.x) as usize)
    }
}

fn places(size: IVec2) -> impl Iterator<Item = IVec2> {
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| IVec2::new(x, y)))
}

impl Grid<f32> {
    /// Interpolates bilinearly between the four cells round a point. Cells outside the grid count as 0.
    pub fn blend(&self, point: Vec2) -> f32 {
        let (corner, weight) = (point.floor().as_ivec2(), point - point.floor());
        let value = |x, y| self.get(corner + IVec2::new(x, y)).unwrap_or(0.0);
        let row = |y| value(0, y) * (1.0 - weight.x) + value(1, y) * weight.x;
        row(0) * (1.0 - weight.y) + row(1) * weight.y
    }
}

impl Grid {
    /// Whether a cell is road. Everything outside the grid is land.
    pub fn is_road(&self, at: IVec2) -> bool {
        self.get(at) == Some(true)
    }

    /// Encodes the grid with postcard: the format's version, the size, and then the lengths of alternating runs of
    /// land and road.
    pub fn to_source(&self) -> Vec<u8> {
        let leading = self.cells.first().filter(|is_road| **is_road).map(|_| 0);
        let runs: Vec<u32> = leading
            .into_iter()
            .chain(self.cells.chunk_by(|a, b| a == b).map(|run| run.len() as u32))
            .collect();
        postcard::to_allocvec(&(FORMAT, self.size, runs)).expect("numbers and lists always encode")
    }

    /// Decodes a grid. Returns `None` unless the bytes are exactly what [`to_source`](Self::to_source) gives for a
    /// grid within [`MAX_SIDE`].
    pub fn from_source(source: &[u8]) -> Option<Self> {
        let (_, size, runs): (u8, IVec2, Vec<u32>) = postcard::from_bytes(source).ok()?;
        let is_in_limit = size.min_element() > 0 && size.max_element() <= MAX_SIDE;
        if !is_in_limit
            || runs.iter().map(|run| u64::from(*run)).sum::<u64>() != size.element_product() as u64
        {
            return None;
        }
        let mut cells = Vec::new();
        for (run, is_road) in runs.into_iter().zip([false, true].into_iter().cycle()) {
            cells.resize(cells.len() + run as usize, is_road);
        }
        Some(Self { size, cells }).filter(|grid| grid.to_source() == source)
    }
}
