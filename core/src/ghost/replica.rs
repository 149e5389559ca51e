//! The page's half of the ghost.

use super::{Ghosts, Landing, Word};
use crate::{
    Seat,
    nearby::Known,
    replication::{Desync, Events, Replica},
    wire::take,
    world::World,
};

pub struct Haunted<G: Ghosts> {
    known: Known,
    told: Told<G>,
}

struct Told<G: Ghosts> {
    seat: Option<Seat>,
    word: Word,
    landing: (Landing, Option<G::Body>),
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

impl<G: Ghosts> Replica<G> for Haunted<G> {
    const ROAMS: bool = true;

    fn from_snapshot(mut bytes: &[u8], seat: Option<Seat>) -> Result<(Self, World<G>), Desync> {
        let mut told = Told { seat, word: Word::default(), landing: (Landing::default(), None) };
        told.read(&mut bytes)?;
        let (known, world) = Known::from_snapshot(bytes, seat)?;
        Ok((Self { known, told }, world))
    }

    fn apply_batch(
        &mut self,
        world: &mut World<G>,
        mut bytes: &[u8],
        confirmed: &mut dyn FnMut(&World<G>, &mut Events<G>),
    ) -> Result<(), Desync> {
        self.told.read(&mut bytes)?;
        self.known.apply_batch(world, bytes, confirmed)
    }

    fn predict(world: &mut World<G>, events: &mut Events<G>) {
        Known::predict(world, events);
    }

    fn ghost(&self) -> (Word, Landing) {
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
