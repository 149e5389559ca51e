//! The page's half of Nearby.

use super::{ENTER, FIRST_NOTE, FORGET, OVERVIEW, Things};
use crate::{
    Seat,
    api::state::{GameState, checksum, ticks_per_batch},
    protocol::{encode, take},
    replication::{Desync, Events, Replica},
};

/// The things that a page knows.
pub struct NearbyReplica {
    /// In order.
    pub(crate) ids: Vec<u16>,
    seat: Option<Seat>,
}

impl<G: Things> Replica<G> for NearbyReplica {
    fn from_snapshot(mut bytes: &[u8], seat: Option<Seat>) -> Result<(Self, GameState<G>), Desync> {
        let (tick, seats): (u32, u16) = take(&mut bytes)?;
        let inputs = (0..seats).map(|other| (Some(Seat(other)) == seat).then(G::Input::default)).collect();
        let mut world = GameState { tick, inputs, game: G::unseen(), played: None };
        let mut known = Self { ids: Vec::new(), seat };
        known.read_view(&mut world.game, bytes)?;
        Ok((known, world))
    }

    fn apply_batch(
        &mut self,
        world: &mut GameState<G>,
        mut bytes: &[u8],
        confirmed: &mut dyn FnMut(&GameState<G>, &mut Events<G>),
    ) -> Result<(), Desync> {
        let beat = ticks_per_batch::<G>() as usize;
        let mut ticks: Vec<Vec<_>> = (0..beat).map(|_| Vec::new()).collect();
        while let Ok((head @ FIRST_NOTE.., rest)) = postcard::take_from_bytes::<u32>(bytes) {
            bytes = rest;
            let code = (head - FIRST_NOTE) as usize;
            ticks[code % beat].push((*self.ids.get(code / beat).ok_or(Desync)?, take(&mut bytes)?));
        }
        let mut events = Vec::new();
        for notes in ticks {
            world.step_with(&mut events, |game, tick| game.follow(&notes, tick));
            confirmed(world, &mut events);
        }
        self.read_view(&mut world.game, bytes)
    }

    fn predict(world: &mut GameState<G>, events: &mut Events<G>) {
        world.step_with(events, G::guess);
    }
}

impl NearbyReplica {
    fn read_view<G: Things>(&mut self, game: &mut G, mut bytes: &[u8]) -> Result<(), Desync> {
        while !bytes.is_empty() {
            match take(&mut bytes)? {
                FORGET => {
                    let place = take::<u32>(&mut bytes)? as usize;
                    game.forget(*self.ids.get(place).ok_or(Desync)?);
                    self.ids.remove(place);
                }
                ENTER => {
                    let id = take(&mut bytes)?;
                    self.ids.insert(self.ids.binary_search(&id).err().ok_or(Desync)?, id);
                    game.enter(id, take(&mut bytes)?);
                }
                OVERVIEW => {
                    let (overview, personal, sum): (_, Option<_>, [u8; 4]) = take(&mut bytes)?;
                    game.survey(overview, self.seat.zip(personal));
                    let sum_of = |id| game.digest(id).or_else(|| Some(checksum(&encode(&game.whole(id)?))));
                    let sums = self.ids.iter().copied().filter_map(sum_of);
                    if sums.fold(0, u32::wrapping_add) != u32::from_le_bytes(sum) {
                        return Err(Desync);
                    }
                }
                _ => return Err(Desync),
            }
        }
        Ok(())
    }
}
