//! The sync test of a game whose pages hold all of its state.

use super::{
    HIDDEN_STATE,
    crowd::Crowd,
    fields::{Fields, has_nan},
};
use crate::{
    Game, Level, Place, Setup, Standing,
    api::state::{Change, GameState},
    api::turns::takes_turns,
    protocol::{encode, whole},
};
use serde::{Serialize, de::DeserializeOwned};
use std::collections::VecDeque;

/// In a room of the usual size, and in the others. A game of turns has 10 moves for each.
const SECONDS: [u32; 2] = [120, 10];
const REWIND_TICKS: usize = 4;
/// Half of what a relay holds for one page.
const MAX_SNAPSHOT_BYTES: usize = 256 * 1024;

const IN_ROOM: &str = "in the room";
const LEFT_OUT: &str = "Something that it depends on is left out of the snapshot. Take #[serde(skip)] off every field \
    that the rules read, but for a level's tables.";
const MAP_ORDER: &str = "A HashMap or HashSet has another order on each machine. Use BTreeMap or BTreeSet.";
const NAN: &str =
    "Machines may give a NaN different bits. Avoid 0 / 0, and use normalize_or_zero for normalize.";
const UNREADABLE: &str =
    "Give the state plain serde derives: no untagged, tag, flatten or skip_serializing_if.";

pub fn test<G: Game + Serialize + DeserializeOwned>() -> Result<(), String> {
    let (level, rate) = (Level::usual::<G>(), if takes_turns::<G>() { 10 } else { G::TICK_HZ });
    let sizes =
        [(G::SEATS.usual(), SECONDS[0]), (G::SEATS.least(), SECONDS[1]), (G::SEATS.most(), SECONDS[1])];
    for ((seats, seconds), seed) in sizes.into_iter().zip(1..) {
        play::<G>(&Setup::new(seats, seed).on(level.clone()), Crowd::new(seed), seconds * rate)
            .map_err(|finding| format!("in a room of {seats} {finding}"))?;
    }
    Ok(())
}

fn play<G: Game + Serialize + DeserializeOwned>(
    setup: &Setup,
    mut crowd: Crowd<G>,
    ticks: u32,
) -> Result<(), String> {
    let mut world = GameState::<G>::new(setup);
    compare(&world, &GameState::new(setup), "in another with the same seed", HIDDEN_STATE)?;
    let mut past = VecDeque::new();
    while world.tick < ticks {
        let (mut joiner, changes) = (round_trip(&world, setup)?, crowd.changes(&world)?);
        let before = world.clone();
        advance(&mut world, &changes);
        if has_nan(&world.game) {
            let fields = Fields::of("the state", &world.game);
            return Err(format!(
                "at tick {}: `{}` is NaN. {NAN}",
                world.tick,
                fields.first_nan().unwrap_or("")
            ));
        }

        if past.len() == REWIND_TICKS {
            past.pop_front();
        }
        past.push_back((before, changes));
        let mut rewound = past[0].0.clone();
        past.iter().for_each(|(_, changes)| advance(&mut rewound, changes));
        compare(&world, &rewound, "when the tick is run again", HIDDEN_STATE)?;

        past.back().into_iter().for_each(|(_, changes)| advance(&mut joiner, changes));
        compare(&world, &joiner, "in a page that joined a tick before", LEFT_OUT)?;
    }
    Ok(())
}

fn advance<G: Game>(world: &mut GameState<G>, changes: &[Change<G>]) {
    changes.iter().for_each(|change| world.apply(change));
    world.step(&mut Vec::new());
}

fn round_trip<G: Game + Serialize + DeserializeOwned>(
    world: &GameState<G>,
    setup: &Setup,
) -> Result<GameState<G>, String> {
    let (tick, bytes) = (world.tick, encode(world));
    if bytes.len() > MAX_SNAPSHOT_BYTES {
        let size = bytes.len() / 1024;
        return Err(format!(
            "at tick {tick}: the state is {size} KiB, and 256 is the most. Drop what has piled up, keep what is fixed \
             in a Level, or use Nearby."
        ));
    }
    let mut copy: GameState<G> =
        whole(&bytes).map_err(|_| format!("at tick {tick}: a snapshot cannot be read back. {UNREADABLE}"))?;
    setup.level::<G>().inspect(|level| copy.game.set_level(level));
    compare(world, &copy, "in a page that has just joined", LEFT_OUT).map(|()| copy)
}

fn compare<G: Game + Serialize>(
    room: &GameState<G>,
    other: &GameState<G>,
    there: &str,
    cause: &str,
) -> Result<(), String> {
    // A NaN place is unequal to itself, so only the fields can tell.
    if encode(&room.game) == encode(&other.game)
        && (shown(room).eq(shown(other)) || fields(room) == fields(other))
    {
        return Ok(());
    }
    let (own, others) = (fields(room), fields(other));
    let cause = if own.is_shuffle_of(&others) { MAP_ORDER } else { cause };
    Err(format!("at tick {}: {}. {cause}", room.tick, own.difference(IN_ROOM, &others, there)))
}

fn shown<G: Game>(world: &GameState<G>) -> impl Iterator<Item = (Option<Place>, Option<Standing>)> {
    world.seats().map(|seat| (world.game.place(seat), world.game.standing(seat)))
}

fn fields<G: Game + Serialize>(world: &GameState<G>) -> Fields {
    let mut fields = Fields::of("the state", &world.game);
    for (seat, (place, standing)) in shown(world).enumerate() {
        fields.push(format!("place(Seat({seat}))"), format!("{place:?}"));
        fields.push(format!("standing(Seat({seat}))"), format!("{standing:?}"));
    }
    fields
}
