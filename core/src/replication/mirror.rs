//! Mirror replication: one snapshot, then only the causes.
//!
//! A batch is a run of operations. Each opens with the varint `slot * ticks_per_batch + tick_in_beat`:
//!
//! | slot | followed by |
//! |---|---|
//! | 0 | the checksum of the world at the batch's end |
//! | 1 | a whole [`Change`] |
//! | 2 + byte × seats + seat | the new value of that byte of that seat's input |
//!
//! So the usual change, one key or one stick, costs two bytes.

use crate::{
    Game, Replication, Seat,
    api::state::{Change, GameState, checksum, is_check_batch, ticks_per_batch},
    protocol::{append, encode, take},
    replication::{Desync, Events, Replica, Replicator, Sealed},
};
use serde::{Serialize, de::DeserializeOwned};

/// Every page holds the whole state and steps it with everyone's inputs. Bots in the rules cost no bytes.
/// The state must derive `Serialize` and `Deserialize`, and be small enough to copy 20 times a second.
#[derive(Debug)]
#[non_exhaustive]
pub struct Mirror;

impl Sealed for Mirror {}

#[diagnostic::do_not_recommend]
impl<G: Game + Serialize + DeserializeOwned> Replication<G> for Mirror {
    type Replicator = MirrorReplicator;
    type Replica = Mirror;

    #[cfg(not(target_arch = "wasm32"))]
    fn sync_test() -> Result<(), String> {
        crate::testing::sync::mirrored::test::<G>()
    }
}

const CHECKSUM_SLOT: u32 = 0;
const CHANGE_SLOT: u32 = 1;
const FIRST_PATCH_SLOT: u32 = 2;

/// The current beat's batch, encoded once for the whole room.
#[derive(Default)]
pub struct MirrorReplicator {
    batch: Vec<u8>,
    spare: Vec<u8>,
}

impl<G: Game + Serialize> Replicator<G> for MirrorReplicator {
    type Viewer = ();

    fn begin(&mut self) {
        self.batch.clear();
    }

    fn record(&mut self, world: &GameState<G>, change: &Change<G>) {
        let beat = ticks_per_batch::<G>();
        let head = |slot: u32| slot * beat + world.tick % beat;
        match one_byte_patch(world, change, &mut self.spare) {
            Some((slot, byte)) => append(&mut self.batch, &(head(slot), byte)),
            None => append(&mut self.batch, &(head(CHANGE_SLOT), change)),
        }
    }

    fn stepped(&mut self, _: &mut GameState<G>) {}

    fn finish(&mut self, world: &GameState<G>) {
        let beat = ticks_per_batch::<G>();
        if is_check_batch::<G>(world.tick) {
            append(&mut self.batch, &(CHECKSUM_SLOT * beat + beat - 1, world.checksum().to_le_bytes()));
        }
    }

    fn write_snapshot(&mut self, world: &GameState<G>, _: Option<Seat>, _: &mut (), out: &mut Vec<u8>) {
        append(out, world);
    }

    fn write_batch(&mut self, _: &GameState<G>, _: Option<Seat>, _: &mut (), out: &mut Vec<u8>) {
        out.extend_from_slice(&self.batch);
    }

    fn checksum(world: &GameState<G>) -> u32 {
        checksum(&encode(world))
    }
}

fn one_byte_patch<G: Game>(
    world: &GameState<G>,
    change: &Change<G>,
    spare: &mut Vec<u8>,
) -> Option<(u32, u8)> {
    let Change::Input(seat, input) = change else { return None };
    spare.clear();
    append(spare, &world.input(*seat)?);
    let length = spare.len();
    append(spare, input);
    let (old, new) = spare.split_at(length);
    let mut differences = old.iter().zip(new).enumerate().filter(|(_, (old, new))| old != new);
    let (at, (_, &byte)) = differences.next()?;
    let slot = FIRST_PATCH_SLOT + (at * world.inputs.len() + seat.index()) as u32;
    (old.len() == new.len() && differences.next().is_none()).then_some((slot, byte))
}

fn patched<G: Game>(world: &GameState<G>, slot: u32, byte: u8) -> Option<Change<G>> {
    let (patch, seats) = ((slot - FIRST_PATCH_SLOT) as usize, world.inputs.len());
    let seat = Seat(patch.checked_rem(seats)? as u16);
    let mut bytes = encode(&world.input(seat)?);
    *bytes.get_mut(patch / seats)? = byte;
    Some(Change::Input(seat, take(&mut &bytes[..]).ok()?))
}

impl<G: Game + Serialize + DeserializeOwned> Replica<G> for Mirror {
    fn from_snapshot(mut bytes: &[u8], _: Option<Seat>) -> Result<(Self, GameState<G>), Desync> {
        Ok((Mirror, take(&mut bytes)?))
    }

    fn apply_batch(
        &mut self,
        world: &mut GameState<G>,
        mut bytes: &[u8],
        confirmed: &mut dyn FnMut(&GameState<G>, &mut Events<G>),
    ) -> Result<(), Desync> {
        let beat = ticks_per_batch::<G>();
        let mut events = Vec::new();
        let mut checksum = None;
        for tick_in_beat in 0..beat {
            while let Ok((head, rest)) = postcard::take_from_bytes::<u32>(bytes)
                && head % beat == tick_in_beat
            {
                bytes = rest;
                match head / beat {
                    CHECKSUM_SLOT => checksum = Some(u32::from_le_bytes(take(&mut bytes)?)),
                    CHANGE_SLOT => world.apply(&take(&mut bytes)?),
                    slot => world.apply(&patched(world, slot, take(&mut bytes)?).ok_or(Desync)?),
                }
            }
            world.step(&mut events);
            confirmed(world, &mut events);
        }
        let agrees = bytes.is_empty() && checksum.is_none_or(|sum| sum == world.checksum());
        agrees.then_some(()).ok_or(Desync)
    }

    fn predict(world: &mut GameState<G>, events: &mut Events<G>) {
        world.step(events);
    }
}
