//! The invariants that must hold once the faults are over.

use super::crowd::{Crowd, LONG_PAUSE_MS};
use std::fmt::Debug;
use warpback_core::{
    Game, Scripted, Things,
    driver::{GameState, encode},
};
use warpback_games::voxel::{Voxel, tuning::SEATS};

/// The longest queue that a room or a client may be left with, which is two seconds of ticks.
const MAX_QUEUED: usize = 120;

/// Compares the room's game state with a client's confirmed state.
pub type Agree<G> = fn(&GameState<G>, &GameState<G>) -> bool;

/// The comparison for games in which a client holds the whole state.
pub fn same_checksum<G: Game>(room: &GameState<G>, client: &GameState<G>) -> bool {
    room.checksum() == client.checksum()
}

/// The comparison for games with interest management: the client holds some entities, and each equals the room's.
pub fn same_things<G: Things>(room: &GameState<G>, client: &GameState<G>) -> bool {
    let mut ids = Vec::new();
    room.game.cover(|thing, _, _| ids.push(thing.id()));
    let mut held = ids.into_iter().filter_map(|id| Some((id, client.game.whole(id)?))).peekable();
    held.peek().is_some() && held.all(|(id, whole)| encode(&Some(whole)) == encode(&room.game.whole(id)))
}

/// Writes out all of a room's game state, so that two can be compared.
pub type Whole<G> = fn(&GameState<G>) -> String;

/// Shows every field, and so also one that the checkpoint leaves out.
pub fn as_printed<G: Game + Debug>(state: &GameState<G>) -> String {
    format!("{} {:?}", as_stored(state), state.game)
}

/// For a game whose level is too large to print.
pub fn as_stored<G: Game>(state: &GameState<G>) -> String {
    format!("{:?}", state.checkpoint().expect("the game has checkpoints"))
}

/// Printing the land would show which chunks happen to have been generated.
pub fn stored_and_figures(state: &GameState<Voxel>) -> String {
    format!("{} {:?}", as_stored(state), Vec::from_iter((0..4 * SEATS).map(|id| state.game.figure(id))))
}

/// Checks that the room's whole state is that of a room which had the same inputs, and never stopped.
pub fn continuity<G: Scripted>(crowd: &Crowd<G>, whole: Whole<G>) -> Result<(), String> {
    let is_same = whole(crowd.stepper.room.state()) == whole(&crowd.restarter.unbroken_state());
    ensure(is_same, || "a restart has changed the game".into())
}

fn ensure(holds: bool, finding: impl FnOnce() -> String) -> Result<(), String> {
    holds.then_some(()).ok_or_else(finding)
}

/// Checks that every client is at the room's tick, has had no desync, and agrees with the room.
pub fn agreement<G: Scripted>(crowd: &mut Crowd<G>, agree: Agree<G>) -> Result<(), String> {
    let behind = |crowd: &Crowd<G>| {
        let tick = Some(crowd.stepper.room.state().tick);
        crowd
            .present()
            .find(|(_, peer)| peer.client.state().map(|it| it.confirmed.tick) != tick)
            .map(|(index, _)| index)
    };
    // The last batch may be on its way.
    if behind(crowd).is_some() {
        crowd.stepper.run(1);
    }
    behind(crowd).map_or(Ok(()), |index| Err(format!("page {index} is not at the room's tick")))?;
    crowd.present().try_for_each(|(index, peer)| {
        ensure(peer.client.stats().desyncs == 0, || format!("page {index} had a desync"))?;
        let agrees = peer.client.state().is_some_and(|it| agree(crowd.stepper.room.state(), &it.confirmed));
        ensure(agrees, || format!("page {index} differs from the room"))
    })
}

/// Checks that no seat has leaked or been doubled, and that every client has the right list of players.
pub fn seats<G: Scripted>(crowd: &Crowd<G>) -> Result<(), String> {
    let (found, present) = (crowd.stepper.room.occupancy(), crowd.present().count());
    let seated = crowd.present().filter(|(_, peer)| peer.client.seat().is_some()).count();
    ensure((found.players - found.away, found.spectators) == (seated, present - seated), || {
        format!("a seat has leaked: {seated} of {present} pages are seated, but the room has {found:?}")
    })?;
    crowd.present().try_for_each(|(index, peer)| {
        let people = peer.client.people();
        // A second seat would have been given the name with a number after it.
        ensure(people.iter().all(|person| person.name.len() == 2), || {
            format!("a seat is doubled: {people:?}")
        })?;
        let own = people.iter().find(|person| person.name == format!("P{index}") && !person.away);
        ensure(people.len() == found.players && own.map(|person| person.seat) == peer.client.seat(), || {
            format!("page {index} has {people:?} for {found:?}")
        })
    })
}

/// Checks that no queue has grown without bound.
pub fn queues<G: Scripted>(crowd: &Crowd<G>) -> Result<(), String> {
    let clients = crowd.present().map(|(_, peer)| peer.client.queued());
    let queued: Vec<_> = [crowd.stepper.room.queued()].into_iter().chain(clients).collect();
    ensure(queued.iter().all(|length| *length <= MAX_QUEUED), || {
        format!("a queue has grown: the room and its pages hold {queued:?}")
    })
}

/// Makes every client leave, and checks that the room is empty once it has stopped keeping their seats.
pub fn emptying<G: Scripted>(mut crowd: Crowd<G>) -> Result<(), String> {
    (0..crowd.stepper.peers.len()).for_each(|index| crowd.leave(index));
    crowd.pause(LONG_PAUSE_MS);
    crowd.stepper.run(1100);
    let (found, state) = (crowd.stepper.room.occupancy(), crowd.stepper.room.state());
    let people = state.inputs.iter().flatten().count();
    ensure(found.players + found.spectators + people == 0, || {
        format!("a seat has leaked: all have left, but the room has {found:?} and its rules {people} people")
    })
}
