//! Neither the sync test nor `sim` passes a game by standing in its lobby.

use serde::{Deserialize, Serialize};
use std::{cell::Cell, env, panic::catch_unwind, process::Command as Process};
use warpback_core::{
    Game, Mirror, Place, Player, RoomOption, Scripted, Seat, Setup, Stick, Tick,
    driver::{Sim, random_player},
    math::Vec2,
    scripted_sync_test, sync_test,
};

const WIND: RoomOption = RoomOption::switch("wind", "Wind", false);
const PASSWORD: u64 = 0x5eed_5eed_5eed;

/// Which of the bugs a [`Hall`] has.
const NO_BUG: u8 = 0;
const BUG_IN_PLAY: u8 = 1;
const BUG_IN_WIND: u8 = 2;

thread_local!(static COUNTER: Cell<u32> = const { Cell::new(0) });

#[derive(Clone, Serialize, Deserialize)]
enum Command {
    Wave,
    Team(u8),
    Ready(bool),
    Unlock(u64),
}

/// A game with a lobby of its own. Everyone must pick a team and be ready for three seconds, and if it `IS_LOCKED`
/// somebody must give the password too.
#[derive(Clone, Serialize, Deserialize)]
struct Hall<const BUG: u8, const IS_LOCKED: bool> {
    /// Each person's team, and whether they are ready.
    people: Vec<Option<(Option<u8>, bool)>>,
    spots: Vec<Vec2>,
    is_locked: bool,
    count: u32,
    has_wind: bool,
    gusts: u32,
}

impl<const BUG: u8, const IS_LOCKED: bool> Game for Hall<BUG, IS_LOCKED> {
    const NAME: &'static str = "hall";
    const OPTIONS: &'static [RoomOption] = &[WIND];
    type Input = Stick;
    type Command = Command;
    type Event = ();
    type Replication = Mirror;

    fn new(setup: &Setup) -> Self {
        let seats = setup.seats().len();
        let (people, spots) = (vec![None; seats], vec![Vec2::ZERO; seats]);
        Self { people, spots, is_locked: IS_LOCKED, count: 0, has_wind: setup.is_on(WIND), gusts: 0 }
    }

    fn step(&mut self, tick: &mut Tick<Self>) {
        if self.count < 180 {
            let mut people = self.people.iter().flatten();
            let are_ready =
                people.clone().count() > 1 && people.all(|person| matches!(person, (Some(_), true)));
            self.count = if are_ready && !self.is_locked { self.count + 1 } else { 0 };
            return;
        }
        for seat in tick.seats() {
            self.spots[seat] += tick.input(seat).unwrap_or_default().tilt();
        }
        if BUG == BUG_IN_PLAY || BUG == BUG_IN_WIND && self.has_wind {
            self.gusts = COUNTER.replace(COUNTER.get() + 1);
        }
    }

    fn place(&self, seat: Seat) -> Option<Place> {
        Some(Place::flat(self.spots[seat]))
    }

    fn join(&mut self, seat: Seat) {
        self.people[seat] = Some((None, false));
    }

    fn leave(&mut self, seat: Seat) {
        self.people[seat] = None;
    }

    fn command(&mut self, seat: Seat, command: &Command) {
        let Some((team, is_ready)) = &mut self.people[seat] else { return };
        match *command {
            Command::Wave => {}
            Command::Team(number) => *team = (number < 2).then_some(number),
            Command::Ready(is_so) => *is_ready = is_so,
            Command::Unlock(password) => self.is_locked &= password != PASSWORD,
        }
    }
}

impl<const BUG: u8> Scripted for Hall<BUG, true> {
    type Memory = usize;

    fn play(&self, player: &mut Player<usize>) -> Stick {
        Stick::new(Vec2::from_angle((player.tick / 20) as f32))
    }

    fn next_command(&self, player: &mut Player<usize>) -> Option<Command> {
        player.memory += 1;
        [Command::Unlock(PASSWORD), Command::Team(1), Command::Ready(true)].get(player.memory - 1).cloned()
    }
}

fn finding(test: fn()) -> String {
    *catch_unwind(test).unwrap_err().downcast::<String>().unwrap()
}

#[test]
fn the_sync_test_gets_through_a_lobby_that_waits_for_two_commands() {
    sync_test::<Hall<NO_BUG, false>>();
    assert!(finding(sync_test::<Hall<BUG_IN_PLAY, false>>).contains("`gusts` is"));
}

#[test]
fn the_sync_test_tries_the_options() {
    let finding = finding(sync_test::<Hall<BUG_IN_WIND, false>>);
    assert!(finding.contains("with wind=on") && finding.contains("`gusts` is"), "{finding}");
}

#[test]
fn the_sync_test_warns_when_play_never_began_and_a_script_then_gets_it_through() {
    // The warning goes past the harness, so this test reads it from another run of itself.
    if env::var_os("IS_INNER_RUN").is_some() {
        return sync_test::<Hall<BUG_IN_PLAY, true>>();
    }
    let mut inner = Process::new(env::current_exe().unwrap());
    let output = inner.arg("the_sync_test_warns_when").env("IS_INNER_RUN", "1").output().unwrap();
    let warning = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success() && warning.contains("warning: play never began in hall"), "{warning}");
    assert!(finding(scripted_sync_test::<Hall<BUG_IN_PLAY, true>>).contains("`gusts` is"));
}

#[test]
fn sim_gets_through_a_lobby_or_says_that_it_did_not() {
    let mut sim = Sim::default();
    (sim.players, sim.seconds) = (2, 10);
    let open = sim.run_with(random_player::<Hall<NO_BUG, false>>, || {}).unwrap();
    let locked = sim.run_with(random_player::<Hall<NO_BUG, true>>, || {}).unwrap();
    let scripted = sim.run::<Hall<NO_BUG, true>>(|| {}).unwrap();
    assert_eq!([&open, &locked, &scripted].map(|report| report.play_began), [true, false, true]);
    assert!(open.others_error_p99 > 0.0 && scripted.others_error_p99 > 0.0);
}
