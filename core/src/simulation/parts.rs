//! Chooses the pacer and the replicator for each mode.

use super::pacing::{GhostPacer, Pacer, Pacing, RealTimePacer, TurnPacer};
use crate::{
    api::{Game, Ghosts, ModeVisitor, Things, TurnTaking, visit_mode},
    replication::{MirrorReplicator, NearbyReplicator, Replicator},
};
use serde::Serialize;

pub struct Parts<G: Game> {
    pub pacer: Box<dyn Pacer<G>>,
    pub replicator: Box<dyn Replicator<G>>,
}

impl<G: Game> Parts<G> {
    /// Makes the parts of the game's own mode, for a room whose tick 0 is `now`.
    pub fn for_mode(seats: usize, now: f64) -> Self {
        visit_mode(ChooseParts { seats, now })
    }

    pub fn new(pacer: impl Pacer<G> + 'static, replicator: impl Replicator<G> + 'static) -> Self {
        Self { pacer: Box::new(pacer), replicator: Box::new(replicator) }
    }
}

struct ChooseParts {
    seats: usize,
    now: f64,
}

impl<G: Game> ModeVisitor<G> for ChooseParts {
    type Output = Parts<G>;

    fn mirror(self) -> Parts<G>
    where
        G: Serialize,
    {
        let cadence = Pacing::real_time::<G>().cadence;
        Parts::new(RealTimePacer::new(self.seats, self.now), MirrorReplicator::new(cadence))
    }

    fn turns(self) -> Parts<G>
    where
        G: TurnTaking,
    {
        Parts::new(TurnPacer::new(self.seats, self.now), MirrorReplicator::new(Pacing::TURNS.cadence))
    }

    fn nearby(self) -> Parts<G>
    where
        G: Things,
    {
        let cadence = Pacing::real_time::<G>().cadence;
        Parts::new(RealTimePacer::new(self.seats, self.now), NearbyReplicator::new(cadence))
    }

    fn ghost(self) -> Parts<G>
    where
        G: Ghosts,
    {
        let cadence = Pacing::real_time::<G>().cadence;
        Parts::new(GhostPacer::new(self.seats, self.now), NearbyReplicator::new(cadence))
    }
}
