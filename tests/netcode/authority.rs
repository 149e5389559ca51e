//! A connection acts for its own seat alone.

use super::*;
use warpback_core::{
    Dice, Scripted,
    driver::{ClientMessage, Sim, encode},
};
use warpback_games::{bomber::Bomber, race::Race, snake::Arena, voxel::Voxel};

/// Plays a match with a spectator who holds the player's token, and returns the room's checksum. If `echoes` is set,
/// the spectator repeats all that the player sends, and adds commands and a lock.
fn with_an_echo<G: Scripted>(echoes: bool) -> u32 {
    let mut sim = Sim::default();
    (sim.players, sim.rtt_ms, sim.jitter_ms) = (1, 0, 0);
    let mut stepper = sim.stepper::<G>().unwrap();
    stepper.add(JoinRequest { spectate: true, token: Some(format!("{:032}", 1)), ..named("Eve") }, lag(0.0));
    stepper.run(500);
    // From here on, the player's messages reach the room only through the spectator.
    stepper.peers[0].up.stall_until(f64::MAX);
    let (mut dice, mut sent) = (Dice::new(1), 0);
    for _ in 0..60 {
        stepper.run(50);
        let again =
            G::again().filter(|_| dice.chance(0.2)).map(|again| encode(&ClientMessage::<G>::Command(again)));
        let held: Vec<_> =
            std::iter::from_fn(|| stepper.peers[0].up.receive(f64::MAX)).map(|it| it.1).collect();
        sent += held.len();
        for message in
            held.into_iter().chain(again).chain([encode(&ClientMessage::<G>::Lock(true))]).filter(|_| echoes)
        {
            stepper.peers[1].up.send(stepper.now, message);
        }
    }
    assert!(sent > 0 && stepper.peers[1].fault.is_none() && stepper.peers[1].client.seat().is_none());
    stepper.room.state().checksum()
}

#[test]
fn a_spectator_changes_nothing_in_any_game() {
    for play in [
        with_an_echo::<Sumo>,
        with_an_echo::<Arena>,
        with_an_echo::<Race>,
        with_an_echo::<Bomber>,
        with_an_echo::<Voxel>,
    ] {
        assert_eq!(play(true), play(false));
    }
}

#[test]
fn a_player_under_anothers_name_moves_only_their_own_ball() {
    let mut stepper = Stepper::<Sumo>::new(2, 1);
    (0..2).for_each(|_| _ = stepper.add(named("Ann"), lag(0.0)));
    stepper.peers[1].controller = Box::new(|_, _, _| push(Vec2::X));
    stepper.run(500);
    assert_eq!(stepper.room.state().inputs, [Some(Input::default()), Some(push(Vec2::X))]);
}
