//! Connected-component labelling of a grid, by union-find over horizontal runs, in time that is linear in the number
//! of cells.

use crate::refusal::Cause;
use warpback_core::math::IVec2;
use warpback_games::race::course::Grid;

/// The most runs that a grid may have. A drawing has a few in each row, but noise has enough to fill the memory.
const MAX_RUNS: usize = 400_000;

#[derive(Clone, Copy)]
struct Run {
    y: i32,
    first: i32,
    last: i32,
}

/// A connected set of cells. `least` and `most` are the corners of its bounding box.
pub struct Region {
    pub area: u32,
    pub least: IVec2,
    pub most: IVec2,
    runs: Vec<Run>,
}

impl Region {
    pub fn size(&self) -> IVec2 {
        self.most - self.least + 1
    }

    /// Whether the region is a line and not a filled patch, judged by its leaving much of its bounding box empty.
    pub fn is_line(&self) -> bool {
        5 * self.area < 3 * self.size().element_product() as u32
    }

    /// Whether the region's outline is a rectangle, as that of a frame or a background is.
    pub fn is_box(&self) -> bool {
        self.cells_on_rim(self.least, self.most) * 10 > 18 * (self.size().element_sum() - 2)
    }

    /// How many of the region's cells are on the rim of the rectangle that has these corners, and holds the region.
    pub fn cells_on_rim(&self, least: IVec2, most: IVec2) -> i32 {
        let on_rim = |run: &Run| {
            let length = run.last - run.first + 1;
            if run.y == least.y || run.y == most.y {
                length
            } else {
                length.min(i32::from(run.first == least.x) + i32::from(run.last == most.x))
            }
        };
        self.runs.iter().map(on_rim).sum()
    }

    /// The region's cells, in reading order.
    pub fn cells(&self) -> impl Iterator<Item = IVec2> {
        self.runs.iter().flat_map(|run| (run.first..=run.last).map(|x| IVec2::new(x, run.y)))
    }

    pub fn first(&self) -> IVec2 {
        IVec2::new(self.runs[0].first, self.runs[0].y)
    }
}

/// The connected regions of cells that have `value`, in reading order. Road is connected across corners too, and land
/// only along sides.
pub fn regions(grid: &Grid, value: bool) -> Result<Vec<Region>, Cause> {
    let (mut runs, mut parents, mut above) = (Vec::<Run>::new(), Vec::new(), 0..0);
    for (row, y) in grid.cells.chunks(grid.size().x as usize).zip(0..) {
        let (start, mut x) = (runs.len(), 0);
        for cells in row.chunk_by(|a, b| a == b) {
            let run = Run { y, first: x, last: x + cells.len() as i32 - 1 };
            x = run.last + 1;
            if cells[0] != value {
                continue;
            }
            let (own, slack) = (runs.len(), i32::from(value));
            parents.push(own);
            above.start += runs[above.clone()].partition_point(|other| other.last + slack < run.first);
            for other in above.clone().take_while(|other| runs[*other].first - slack <= run.last) {
                let (a, b) = (root(&mut parents, own), root(&mut parents, other));
                parents[a.max(b)] = a.min(b);
            }
            runs.push(run);
        }
        above = start..runs.len();
        if runs.len() > MAX_RUNS {
            return Err(Cause::Noisy);
        }
    }
    let (mut regions, mut numbers) = (Vec::new(), vec![0; runs.len()]);
    for (index, run) in runs.into_iter().enumerate() {
        let root = root(&mut parents, index);
        if root == index {
            numbers[index] = regions.len();
            regions.push(Region { area: 0, least: IVec2::MAX, most: IVec2::MIN, runs: Vec::new() });
        }
        let region = &mut regions[numbers[root]];
        region.area += (run.last - run.first + 1) as u32;
        region.least = region.least.min(IVec2::new(run.first, run.y));
        region.most = region.most.max(IVec2::new(run.last, run.y));
        region.runs.push(run);
    }
    Ok(regions)
}

fn root(parents: &mut [usize], mut index: usize) -> usize {
    while parents[index] != index {
        parents[index] = parents[parents[index]];
        index = parents[index];
    }
    index
}
