//! Every command that is accepted reaches the rules once and in order, and every event that is emitted is shown once.

use crate::{lag, named};
use serde::{Deserialize, Serialize};
use warpback_core::{
    CommandError, Game, Mirror, Seat, Setup, Tick,
    driver::{JoinRequest, Lag, Notice, Stepper},
};
use warpback_tests::restarts::{Disk, RULES};

/// Writes down the number of each command, and fires a shot in every sixth tick in which a trigger is held.
#[derive(Clone, Serialize, Deserialize)]
struct Ledger {
    numbers: Vec<u32>,
    shots: u32,
}

impl Game for Ledger {
    const NAME: &'static str = "ledger";
    type Input = bool;
    type Command = (u32, Vec<u8>);
    type Event = ();
    type Replication = Mirror;

    fn new(_: &Setup) -> Self {
        Self { numbers: Vec::new(), shots: 0 }
    }

    fn step(&mut self, tick: &mut Tick<Self>) {
        for seat in tick.seats() {
            if tick.input(seat) == Some(true) && tick.number().is_multiple_of(6) {
                self.shots += 1;
                tick.emit(seat.0.into(), ());
            }
        }
    }

    fn command(&mut self, _: Seat, (number, _): &Self::Command) {
        self.numbers.push(*number);
    }
}

fn seated(lag: Lag) -> Stepper<Ledger> {
    let mut stepper = Stepper::new(2, 1);
    stepper.add(named("Ann"), lag);
    stepper.run(1000);
    stepper
}

/// Sends `each` commands of this size in each of so many frames, and returns the numbers of those that were accepted.
fn send(stepper: &mut Stepper<Ledger>, frames: u32, each: u32, bytes: usize) -> Vec<u32> {
    let mut accepted = Vec::new();
    for _ in 0..frames {
        for index in 0..each {
            let number = stepper.peers[0].clock_ms as u32 * 1000 + index;
            accepted.extend(stepper.peers[0].client.command((number, vec![0; bytes])).ok().map(|()| number));
        }
        stepper.run(16);
    }
    accepted
}

#[track_caller]
fn assert_arrived(stepper: &mut Stepper<Ledger>, accepted: &[u32]) {
    stepper.run(15_000);
    assert_eq!(stepper.peers[0].fault, None);
    assert_eq!(stepper.room.state().game.numbers, accepted);
}

#[test]
fn three_commands_in_every_frame_all_arrive_at_once() {
    let mut stepper = seated(Lag { rtt_ms: 100.0, jitter_ms: 40.0 });
    let accepted = send(&mut stepper, 600, 3, 4);
    stepper.run(300);
    assert_eq!(accepted.len(), 1800);
    assert_eq!(stepper.room.state().game.numbers, accepted);
}

#[test]
fn commands_that_a_stall_has_bunched_up_are_not_lost() {
    let mut stepper = seated(lag(150.0));
    stepper.peers[0].up.stall_until(stepper.now + 3000.0);
    let accepted = send(&mut stepper, 400, 1, 4);
    assert_eq!(accepted.len(), 400);
    assert_arrived(&mut stepper, &accepted);
}

#[test]
fn commands_outlast_a_dead_link_and_a_crash() {
    let mut stepper = seated(lag(60.0));
    let mut accepted = send(&mut stepper, 30, 1, 4);
    let mut disk = Disk::new(&mut stepper);
    accepted.extend(send(&mut stepper, 30, 1, 4));
    stepper.peers[0].up.stall_until(stepper.now + 2500.0);
    accepted.extend(send(&mut stepper, 150, 1, 4));
    disk.restart(&mut stepper, RULES);
    accepted.extend(send(&mut stepper, 30, 1, 4));
    stepper.connect(0);
    assert_eq!(accepted.len(), 240);
    assert_arrived(&mut stepper, &accepted);
}

#[test]
fn past_the_limits_a_command_is_refused_at_the_call_and_the_rest_arrive() {
    let mut stepper = seated(lag(60.0));
    let client = &mut stepper.peers[0].client;
    assert_eq!(client.command((0, vec![0; 2200])), Err(CommandError::TooLarge));
    // With its number and its length, this is the largest that fits.
    assert_eq!(client.command((1, vec![0; 2036])), Err(CommandError::TooLarge));
    assert_eq!(client.command((2, vec![0; 2035])), Ok(()));
    let accepted = [vec![2], send(&mut stepper, 1, 300, 700)].concat();
    assert_eq!(accepted.len(), 256);
    assert_arrived(&mut stepper, &accepted);

    let watcher = stepper.add(JoinRequest { spectate: true, ..named("Bob") }, lag(0.0));
    assert_eq!(stepper.peers[watcher].client.command((0, Vec::new())), Err(CommandError::NoSeat));
}

#[test]
fn each_of_thirty_quick_shots_is_shown_once_to_the_shooter_and_to_a_rival() {
    for rtt_ms in [0.0, 80.0, 200.0] {
        let mut stepper = seated(Lag { rtt_ms, jitter_ms: rtt_ms / 5.0 });
        stepper.add(named("Bob"), lag(rtt_ms));
        stepper.run(2000);
        let first = stepper.room.state().tick + 60;
        stepper.peers[0].controller = Box::new(move |_, _, tick| (first..first + 180).contains(&tick));
        stepper.run(6000);
        let shown = |peer: usize| {
            stepper.peers[peer].notices.iter().filter(|it| matches!(it, Notice::Event(()))).count()
        };
        assert_eq!((stepper.room.state().game.shots, shown(0)), (30, 30), "at {rtt_ms} ms");
        // The rival goes on predicting shots until it hears that the trigger has been let go.
        assert!((30..=31 + rtt_ms as usize / 60).contains(&shown(1)), "{} at {rtt_ms} ms", shown(1));
    }
}
