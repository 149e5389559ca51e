//! Finds the nearest of a set of seed cells for every cell of a grid, in time that is linear in the number of cells.

use super::Grid;
use warpback_core::math::IVec2;

/// The four neighbours that share a side, and then the four that share a corner.
pub const AROUND: [IVec2; 8] = [
    IVec2::X,
    IVec2::Y,
    IVec2::NEG_X,
    IVec2::NEG_Y,
    IVec2::ONE,
    IVec2::NEG_ONE,
    IVec2::new(1, -1),
    IVec2::new(-1, 1),
];

/// Gives each cell within `reach` the index of its nearest seed. Seeds spread only through cells that are `open`,
/// so none jumps the land between two stretches of road.
pub fn spread(size: IVec2, seeds: &[IVec2], reach: i32, open: impl Fn(IVec2) -> bool) -> Grid<Option<u32>> {
    let (mut nearest, mut is_done) = (Grid::filled(size, None), Grid::filled(size, false));
    // This is a bucket queue: cells wait in rings, by their distance from their seed in half cells.
    let mut rings: Vec<Vec<IVec2>> = vec![seeds.to_vec()];
    seeds.iter().zip(0..).for_each(|(at, seed)| nearest.set(*at, Some(seed)));
    let mut ring = 0;
    while ring < rings.len() {
        while let Some(at) = rings[ring].pop() {
            let Some(seed) = nearest.get(at).flatten().filter(|_| is_done.get(at) == Some(false)) else {
                continue;
            };
            is_done.set(at, true);
            for next in AROUND.map(|step| at + step) {
                let distance = |seed: u32| seeds[seed as usize].distance_squared(next);
                if is_done.get(next) == Some(false)
                    && nearest.get(next).flatten().is_none_or(|rival| distance(seed) < distance(rival))
                    && distance(seed) <= reach.saturating_mul(reach)
                    && open(next)
                {
                    nearest.set(next, Some(seed));
                    let due = ring.max((2.0 * (distance(seed) as f32).sqrt()) as usize);
                    rings.resize_with(rings.len().max(due + 1), Vec::new);
                    rings[due].push(next);
                }
            }
        }
        ring += 1;
    }
    nearest
}

/// The cells that are not road but touch it.
pub fn verge(road: &Grid) -> Vec<IVec2> {
    road.places()
        .filter(|at| !road.is_road(*at) && AROUND[..4].iter().any(|step| road.is_road(at + step)))
        .collect()
}
