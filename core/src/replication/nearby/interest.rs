//! Finds the things that are in a viewer's area of interest.

use crate::api::{Grid, Seat, Thing, Things};

const GRID_CELLS_PER_SIDE: f32 = 32.0;
/// A thing is sent once it is within one margin of what a viewer can see, and is forgotten beyond this many margins.
/// The gap keeps a thing on the edge from being sent over and over.
const KEEP_MARGINS: f32 = 1.5;

/// A spatial index of every thing, and the result of the latest query on it.
#[derive(Default)]
pub struct InterestIndex {
    /// The discs that cover the things, each with its radius.
    grid: Option<Grid<(Thing, f32)>>,
    largest_radius: f32,
    /// The number of the latest query. A sighting with another number is stale, so none ever has to be cleared.
    query: u32,
    /// The last sighting of each thing, by id.
    sightings: Vec<Sighting>,
    /// The ids that the latest query found.
    found: Vec<u16>,
}

#[derive(Clone, Copy, Default)]
struct Sighting {
    query: u32,
    life: u32,
    /// The square of the thing's distance, if it is close enough to be sent and the viewer does not have it.
    wanted_at: Option<u32>,
}

impl InterestIndex {
    /// Indexes the things where they are now.
    pub fn rebuild<G: Things>(&mut self, game: &G) {
        let cell = 2.0 * G::HALF_SIDE / GRID_CELLS_PER_SIDE;
        let grid = self.grid.get_or_insert_with(|| Grid::new(G::HALF_SIDE, cell));
        grid.clear();
        self.largest_radius = 0.0;
        game.cover(|thing, centre, radius| {
            if usize::from(thing.id) >= self.sightings.len() {
                self.sightings.resize(usize::from(thing.id) + 1, Sighting::default());
            }
            grid.insert(centre, (thing, radius));
            self.largest_radius = self.largest_radius.max(radius);
        });
    }

    /// Finds the things round a seat, or round the spectators' camera. Read the result with [`keep`](Self::keep), and
    /// then with [`entering`](Self::entering).
    pub fn query<G: Things>(&mut self, game: &G, seat: Option<Seat>) {
        let (centre, sight) = game.sight(seat);
        self.found.clear();
        self.query = self.query.wrapping_add(1);
        let Some(grid) = &self.grid else { return };
        let keep_range = sight + G::MARGIN * KEEP_MARGINS;
        grid.search(centre, keep_range + self.largest_radius, |at, &(Thing { id, life }, radius)| {
            let squared = at.distance_squared(centre);
            let is_within = |range: f32| squared <= (range + radius) * (range + radius);
            if !is_within(keep_range) {
                return;
            }
            let sighting = &mut self.sightings[usize::from(id)];
            if sighting.query != self.query {
                *sighting = Sighting { query: self.query, life, wanted_at: None };
                self.found.push(id);
            }
            if is_within(sight + G::MARGIN) {
                sighting.wanted_at = Some(squared as u32);
            }
        });
    }

    /// Says whether a thing that the viewer already has is still in range. If so, it is not listed as entering.
    pub fn keep(&mut self, thing: Thing) -> bool {
        let sighting = &mut self.sightings[usize::from(thing.id)];
        let is_in_range = sighting.query == self.query && sighting.life == thing.life;
        if is_in_range {
            sighting.wanted_at = None;
        }
        is_in_range
    }

    /// Lists the things that the viewer should now be sent, nearest first.
    pub fn entering(&self) -> impl Iterator<Item = Thing> + use<> {
        let mut nearest_first: Vec<(u32, Thing)> = Vec::new();
        for &id in &self.found {
            if let Sighting { wanted_at: Some(distance), life, .. } = self.sightings[usize::from(id)] {
                let index = nearest_first.partition_point(|(other, _)| *other <= distance);
                nearest_first.insert(index, (distance, Thing::new(id, life)));
            }
        }
        nearest_first.into_iter().map(|(_, thing)| thing)
    }
}
