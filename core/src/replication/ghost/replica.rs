//! The page's half of the ghost.

use super::{Correction, GhostAck, Ghosts};
use crate::{
    Seat,
    api::state::GameState,
    protocol::take,
    replication::nearby::NearbyReplica,
    replication::{Desync, Events, Replica},
};

pub struct GhostReplica<G: Ghosts> {
    known: NearbyReplica,
    told: Told<G>,
}

struct Told<G: Ghosts> {
    seat: Option<Seat>,
    word: GhostAck,
    landing: (Correction, Option<G::Body>),
}

impl<G: Ghosts> Told<G> {
    fn read(&mut self, bytes: &mut &[u8]) -> Result<(), Desync> {
        if self.seat.is_some() {
            self.word = take(bytes)?;
            if let Some(landing) = take(bytes)? {
                self.landing = landing;
            }
        }
        Ok(())
    }
}

impl<G: Ghosts> Replica<G> for GhostReplica<G> {
    const ROAMS: bool = true;

    fn from_snapshot(mut bytes: &[u8], seat: Option<Seat>) -> Result<(Self, GameState<G>), Desync> {
        let mut told = Told { seat, word: GhostAck::default(), landing: (Correction::default(), None) };
        told.read(&mut bytes)?;
        let (known, world) = NearbyReplica::from_snapshot(bytes, seat)?;
        Ok((Self { known, told }, world))
    }

    fn apply_batch(
        &mut self,
        world: &mut GameState<G>,
        mut bytes: &[u8],
        confirmed: &mut dyn FnMut(&GameState<G>, &mut Events<G>),
    ) -> Result<(), Desync> {
        self.told.read(&mut bytes)?;
        self.known.apply_batch(world, bytes, confirmed)
    }

    fn predict(world: &mut GameState<G>, events: &mut Events<G>) {
        NearbyReplica::predict(world, events);
    }

    fn ghost(&self) -> (GhostAck, Correction) {
        (self.told.word, self.told.landing.0)
    }

    fn embody(&self, game: &mut G, from: Option<&G>, unconfirmed: &mut dyn Iterator<Item = G::Input>) {
        let Some(seat) = self.told.seat else { return };
        if let Some(body) = from.map_or_else(|| self.told.landing.1.clone(), |from| from.body(seat)) {
            game.embody(seat, body);
        }
        unconfirmed.for_each(|input| game.redo(input));
    }
}
