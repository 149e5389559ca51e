//! The room's half of the ghost.

use super::{Ghosts, MoveReports, trail::Trail};
use crate::{
    Seat, Thing,
    api::state::{Change, GameState},
    protocol::append,
    replication::Replicator,
    replication::nearby::NearbyReplicator,
};

pub struct GhostReplicator<G: Ghosts> {
    nearby: NearbyReplicator,
    /// By seat, from the first step on.
    trails: Vec<Trail<G>>,
}

impl<G: Ghosts> Default for GhostReplicator<G> {
    fn default() -> Self {
        Self { nearby: NearbyReplicator::default(), trails: Vec::new() }
    }
}

#[derive(Default)]
pub struct Viewer {
    known: Vec<Thing>,
    epoch: Option<u8>,
}

impl<G: Ghosts> Replicator<G> for GhostReplicator<G> {
    type Viewer = Viewer;

    fn begin(&mut self) {
        Replicator::<G>::begin(&mut self.nearby);
        self.trails.iter_mut().for_each(|trail| trail.peak_drift = 0.0);
    }

    fn hear(&mut self, seat: Seat, reports: MoveReports<G::Input>, now: u32) {
        if let Some(trail) = self.trails.get_mut(seat.index()) {
            trail.hear(reports, now);
        }
    }

    fn queued(&self) -> usize {
        self.trails.iter().map(|trail| trail.reports.len()).max().unwrap_or(0)
    }

    fn record(&mut self, _: &GameState<G>, _: &Change<G>) {}

    fn stepped(&mut self, world: &mut GameState<G>) {
        self.trails.resize_with(world.inputs.len(), Trail::default);
        for (seat, trail) in world.seats().zip(&mut self.trails) {
            match world.input(seat) {
                Some(_) => trail.walk(&mut world.game, seat, world.tick),
                None => *trail = Trail::default(),
            }
        }
        self.nearby.stepped(world);
    }

    fn finish(&mut self, world: &GameState<G>) {
        self.nearby.finish(world);
    }

    fn write_snapshot(
        &mut self,
        world: &GameState<G>,
        seat: Option<Seat>,
        viewer: &mut Viewer,
        out: &mut Vec<u8>,
    ) {
        viewer.epoch = None;
        self.write_word(world, seat, viewer, out);
        self.nearby.write_snapshot(world, seat, &mut viewer.known, out);
    }

    fn write_batch(
        &mut self,
        world: &GameState<G>,
        seat: Option<Seat>,
        viewer: &mut Viewer,
        out: &mut Vec<u8>,
    ) {
        self.write_word(world, seat, viewer, out);
        self.nearby.write_batch(world, seat, &mut viewer.known, out);
    }

    fn checksum(world: &GameState<G>) -> u32 {
        NearbyReplicator::checksum(world)
    }
}

impl<G: Ghosts> GhostReplicator<G> {
    fn write_word(&self, world: &GameState<G>, seat: Option<Seat>, viewer: &mut Viewer, out: &mut Vec<u8>) {
        let Some(seat) = seat else { return };
        let trail = &self.trails[seat.index()];
        let landing = trail.landing();
        let is_news = viewer.epoch.replace(landing.epoch) != Some(landing.epoch);
        append(out, &(trail.word(world.tick), is_news.then(|| (landing, world.game.body(seat)))));
    }
}
