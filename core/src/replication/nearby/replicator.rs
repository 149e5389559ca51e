//! The room's half of Nearby. Whatever is encoded in a beat is encoded once, and copied to each viewer.

use super::{ENTER, FIRST_NOTE, FORGET, OVERVIEW, Thing, Things};
use crate::{
    Grid, Seat,
    api::state::{Change, GameState, checksum, is_check_batch, ticks_per_batch},
    protocol::{append, encode},
    replication::Replicator,
};
use std::ops::Range;

const INDEX_CELLS_A_SIDE: f32 = 32.0;
const LINGER_MARGINS: f32 = 1.5;
/// Once a beat has this much of new things for a page, the further ones wait for the next.
const MAX_ENTERING_BYTES: usize = 16 * 1024;

/// What this beat has encoded of one thing, as ranges of the feed's bytes.
#[derive(Default)]
struct Record {
    /// Life, tick in the beat, and bytes.
    notes: Vec<(u32, u32, Range<usize>)>,
    whole: Option<Range<usize>>,
    checksum: Option<u32>,
}

/// What the latest look that met a thing found.
#[derive(Clone, Copy, Default)]
struct Sighting {
    look: u32,
    life: u32,
    /// The square of its distance, if it is close enough to be sent and the viewer does not have it.
    wanted_at: Option<u32>,
}

#[derive(Default)]
pub struct NearbyReplicator {
    bytes: Vec<u8>,
    /// By id.
    records: Vec<Record>,
    overview: Option<Range<usize>>,
    /// Each thing's discs, with their radii.
    index: Option<Grid<(Thing, f32)>>,
    largest_radius: f32,
    /// Counts looks, so that no sighting need be cleared.
    looks: u32,
    /// By id.
    sightings: Vec<Sighting>,
    /// The ids that the latest look met.
    around: Vec<u16>,
}

impl<G: Things> Replicator<G> for NearbyReplicator {
    /// In order of id.
    type Viewer = Vec<Thing>;

    fn begin(&mut self) {
        self.bytes.clear();
        self.overview = None;
        for record in &mut self.records {
            record.notes.clear();
            (record.whole, record.checksum) = (None, None);
        }
    }

    fn record(&mut self, _: &GameState<G>, _: &Change<G>) {}

    fn stepped(&mut self, world: &mut GameState<G>) {
        let tick_in_beat = (world.tick - 1) % ticks_per_batch::<G>();
        for (thing, note) in world.game.notes() {
            let bytes = self.share(note);
            self.record_of(thing.id).notes.push((thing.life, tick_in_beat, bytes));
        }
    }

    fn finish(&mut self, world: &GameState<G>) {
        let cell = 2.0 * G::HALF_SIDE / INDEX_CELLS_A_SIDE;
        let index = self.index.get_or_insert_with(|| Grid::new(G::HALF_SIDE, cell));
        index.clear();
        self.largest_radius = 0.0;
        world.game.cover(|thing, centre, radius| {
            if usize::from(thing.id) >= self.sightings.len() {
                self.sightings.resize(usize::from(thing.id) + 1, Sighting::default());
            }
            index.insert(centre, (thing, radius));
            self.largest_radius = self.largest_radius.max(radius);
        });
    }

    fn write_snapshot(
        &mut self,
        world: &GameState<G>,
        seat: Option<Seat>,
        known: &mut Vec<Thing>,
        out: &mut Vec<u8>,
    ) {
        known.clear();
        append(out, &(world.tick, world.inputs.len() as u16));
        self.write_view(&world.game, seat, known, out);
        self.write_overview(&world.game, seat, known, out);
    }

    fn write_batch(
        &mut self,
        world: &GameState<G>,
        seat: Option<Seat>,
        known: &mut Vec<Thing>,
        out: &mut Vec<u8>,
    ) {
        for (thing, place) in known.iter().zip(0..) {
            let notes = &self.records[usize::from(thing.id)].notes;
            for (_, tick_in_beat, bytes) in notes.iter().filter(|(life, ..)| *life == thing.life) {
                append(out, &(FIRST_NOTE + place * ticks_per_batch::<G>() + tick_in_beat));
                out.extend_from_slice(&self.bytes[bytes.clone()]);
            }
        }
        self.write_view(&world.game, seat, known, out);
        if is_check_batch::<G>(world.tick) {
            self.write_overview(&world.game, seat, known, out);
        }
    }

    fn checksum(world: &GameState<G>) -> u32 {
        let mut ids = Vec::new();
        world.game.cover(|thing, _, _| ids.push(thing.id));
        ids.dedup();
        let sum = |id| world.game.digest(id).unwrap_or_else(|| checksum(&encode(&world.game.whole(id))));
        ids.into_iter().map(sum).fold(world.tick, u32::wrapping_add)
    }
}

impl NearbyReplicator {
    /// Tells a page what has left its view and what has entered.
    fn write_view<G: Things>(
        &mut self,
        game: &G,
        seat: Option<Seat>,
        known: &mut Vec<Thing>,
        out: &mut Vec<u8>,
    ) {
        self.look(game.sight(seat), G::MARGIN);
        for place in (0..known.len()).rev() {
            let sighting = &mut self.sightings[usize::from(known[place].id)];
            if (sighting.look, sighting.life) == (self.looks, known[place].life) {
                sighting.wanted_at = None;
            } else {
                append(out, &(FORGET, place as u32));
                known.remove(place);
            }
        }
        let mut nearest_first: Vec<(u32, Thing)> = Vec::new();
        for &id in &self.around {
            if let Sighting { wanted_at: Some(distance), life, .. } = self.sightings[usize::from(id)] {
                let place = nearest_first.partition_point(|(other, _)| *other <= distance);
                nearest_first.insert(place, (distance, Thing::new(id, life)));
            }
        }
        let full = out.len() + MAX_ENTERING_BYTES;
        for (_, thing) in nearest_first {
            if out.len() < full
                && let Some(whole) = self.whole(game, thing.id)
            {
                append(out, &(ENTER, thing.id));
                out.extend_from_slice(&self.bytes[whole]);
                known.insert(known.partition_point(|other| other.id < thing.id), thing);
            }
        }
    }

    fn look(&mut self, (centre, sight): (crate::math::Vec2, f32), margin: f32) {
        self.around.clear();
        self.looks = self.looks.wrapping_add(1);
        let Some(index) = &self.index else { return };
        let linger = sight + margin * LINGER_MARGINS;
        index.search(centre, linger + self.largest_radius, |at, &(Thing { id, life }, radius)| {
            let squared = at.distance_squared(centre);
            let is_within = |reach: f32| squared <= (reach + radius) * (reach + radius);
            if !is_within(linger) {
                return;
            }
            let sighting = &mut self.sightings[usize::from(id)];
            if sighting.look != self.looks {
                *sighting = Sighting { look: self.looks, life, wanted_at: None };
                self.around.push(id);
            }
            if is_within(sight + margin) {
                sighting.wanted_at = Some(squared as u32);
            }
        });
    }

    fn write_overview<G: Things>(
        &mut self,
        game: &G,
        seat: Option<Seat>,
        known: &[Thing],
        out: &mut Vec<u8>,
    ) {
        let overview = self.overview.clone().unwrap_or_else(|| self.share(&game.overview()));
        self.overview = Some(overview.clone());
        append(out, &OVERVIEW);
        out.extend_from_slice(&self.bytes[overview]);
        let sum = known.iter().map(|thing| self.checksum_of(game, thing.id)).fold(0, u32::wrapping_add);
        append(out, &(seat.map(|seat| game.personal(seat)), sum.to_le_bytes()));
    }

    fn whole<G: Things>(&mut self, game: &G, id: u16) -> Option<Range<usize>> {
        if self.record_of(id).whole.is_none() {
            self.record_of(id).whole = Some(self.share(&game.whole(id)?));
        }
        self.record_of(id).whole.clone()
    }

    fn checksum_of<G: Things>(&mut self, game: &G, id: u16) -> u32 {
        if let Some(digest) = game.digest(id) {
            return digest;
        }
        let whole = self.whole(game, id).unwrap_or_default();
        *self.records[usize::from(id)].checksum.get_or_insert_with(|| checksum(&self.bytes[whole]))
    }

    fn share(&mut self, value: &impl serde::Serialize) -> Range<usize> {
        let start = self.bytes.len();
        append(&mut self.bytes, value);
        start..self.bytes.len()
    }

    fn record_of(&mut self, id: u16) -> &mut Record {
        if usize::from(id) >= self.records.len() {
            self.records.resize_with(usize::from(id) + 1, Record::default);
        }
        &mut self.records[usize::from(id)]
    }
}
