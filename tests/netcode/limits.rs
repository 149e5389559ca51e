//! A room's limits on spectators and commands.

use super::*;
use serde::{Deserialize, Serialize};
use warpback_core::{
    Game, Mirror, Setup, Tick,
    driver::{Arrival, ClientMessage, CloseCode, Identity, Room, TextCleaner, encode},
};
use warpback_games::bomber::Bomber;

fn spectators_let_in<G: Game>() -> usize {
    let mut room = Room::<G>::new("hall", &Setup::new(2, 1), TextCleaner::NATIVE, 0.0);
    let mut join = |id: u64, spectate| {
        let request = JoinRequest { spectate, ..named(&id.to_string()) };
        room.join(
            Arrival {
                id,
                request: &request,
                fresh_token: id.to_string(),
                identity: Identity::guest(&id.to_string(), id),
            },
            0.0,
        )
    };
    let refusals: Vec<_> = (1..=2100).filter_map(|id| join(id, true).err()).collect();
    assert!(refusals.iter().all(|fault| fault.0 == CloseCode::Full && fault.1.contains("spectators")));
    assert!(join(0, false).is_ok(), "spectators kept a player out");
    2100 - refusals.len()
}

#[test]
fn a_room_takes_only_so_many_spectators() {
    assert_eq!([spectators_let_in::<Sumo>(), spectators_let_in::<Bomber>()], [256, 2000]);
}

/// A game that counts the commands that reach it.
#[derive(Clone, Serialize, Deserialize)]
struct Commands(u32);

impl Game for Commands {
    const NAME: &'static str = "commands";
    type Input = Stick;
    type Command = ();
    type Event = ();
    type Replication = Mirror;

    fn new(_: &Setup) -> Self {
        Self(0)
    }

    fn step(&mut self, _: &mut Tick<Self>) {}

    fn command(&mut self, _: Seat, (): &()) {
        self.0 += 1;
    }
}

#[test]
fn commands_past_the_rate_are_ignored() {
    let mut stepper = Stepper::<Commands>::new(2, 1);
    stepper.add(named("Ann"), lag(0.0));
    stepper.run(100);
    let mut send = |times: u32, gap_ms| {
        let before = stepper.room.state().game.0;
        for _ in 0..times {
            stepper.peers[0].up.send(stepper.now, encode(&ClientMessage::<Commands>::Command(())));
            stepper.run(gap_ms);
        }
        stepper.run(1000);
        stepper.room.state().game.0 - before
    };
    assert_eq!(send(100, 0), 8);
    assert_eq!(send(100, 50), 100);
    assert!((26..=28).contains(&send(100, 10)));
}
