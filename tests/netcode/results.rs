//! When a match is over, and what its result says.

use super::*;
use serde::{Deserialize, Serialize};
use warpback_core::{
    Device, Game, Mirror, Setup, Standing, Stick, Tick,
    driver::{PlayerResult, at_random, scripted},
};
use warpback_games::{
    bomber::Bomber,
    race::Race,
    voxel::{self, Voxel},
};

/// Takes the matches that have ended, as each player's name, place, and whether they left.
fn take_matches<G: Game>(stepper: &mut Stepper<G>) -> Vec<Vec<(String, u32, bool)>> {
    let line = |result: PlayerResult| (result.name, result.place, result.has_left);
    stepper
        .room
        .take_events()
        .matches
        .into_iter()
        .map(|players| players.into_iter().map(line).collect())
        .collect()
}

#[test]
fn in_sumo_each_run_is_a_result_of_its_own() {
    let mut stepper = Stepper::<Sumo>::new(2, 1);
    let [ann, bo] = ["Ann", "Bo"].map(|name| stepper.add(named(name), lag(0.0)));
    stepper.peers[bo].controller = Box::new(circle);
    stepper.run(2000);
    stepper.peers[ann].controller =
        Box::new(|game, seat, _| push(game.balls[seat.index()].position.normalize()));
    stepper.run(20_000);
    assert_eq!(take_matches(&mut stepper), [[("Ann".into(), 2, false)]]);
    stepper.peers[bo].client.leave();
    stepper.run(100);
    assert_eq!(take_matches(&mut stepper), [[("Bo".into(), 1, true)]]);
}

#[test]
fn each_game_of_bomber_has_one_result_which_places_its_winner_first_whoever_leads_the_series() {
    let mut stepper = Stepper::<Bomber>::new(2, 1);
    let [ann, bo] = ["Ann", "Bo"].map(|name| stepper.add(named(name), lag(0.0)));
    let mut winners = std::collections::BTreeSet::new();
    for game in 0..8 {
        // Ann builds a lead, and then plays carelessly.
        let (careful, careless) = if game < 6 { (ann, bo) } else { (bo, ann) };
        stepper.peers[careful].controller = scripted::<Bomber>(Device::Keys, game);
        stepper.peers[careless].controller = at_random::<Bomber>(Device::Keys, game);
        stepper.run(100);
        while !stepper.room.state().game.board.is_over() {
            assert_eq!(take_matches(&mut stepper).len(), 0);
            stepper.run(100);
        }
        stepper.run(3000);
        let winner = stepper.room.state().game.board.winner();
        let expected = match winner {
            Some(0) => [("Ann", 1), ("Bo", 2)],
            Some(_) => [("Bo", 1), ("Ann", 2)],
            None => [("Ann", 1), ("Bo", 1)],
        };
        assert_eq!(
            take_matches(&mut stepper),
            [expected.map(|(name, place)| (name.to_owned(), place, false))]
        );
        winners.extend(winner);
        for peer in &mut stepper.peers {
            peer.client.again();
        }
    }
    assert_eq!(winners.len(), 2, "each side must win at some time");
}

#[test]
fn someone_who_forfeits_is_placed_last_and_waiting_alone_is_no_match() {
    let mut stepper = Stepper::<Bomber>::new(2, 1);
    let lonely = stepper.add(named("Lonely"), lag(0.0));
    stepper.run(1000);
    stepper.peers[lonely].client.leave();
    stepper.run(1000);
    let [ann, _] = ["Ann", "Bo"].map(|name| stepper.add(named(name), lag(0.0)));
    stepper.run(1000);
    stepper.peers[ann].client.leave();
    stepper.run(1000);
    assert_eq!(take_matches(&mut stepper), [[("Bo".into(), 1, false), ("Ann".into(), 2, true)]]);
}

#[test]
fn a_race_is_over_when_its_last_person_is_done_and_places_count_the_bots() {
    let mut stepper = Stepper::<Race>::new(7, 1);
    let [driver, _] = ["Driver", "Parked"].map(|name| stepper.add(named(name), lag(0.0)));
    stepper.peers[driver].controller = scripted::<Race>(Device::Stick, 1);
    stepper.run(1000);
    while !stepper.room.state().game.entries[1].is_done() {
        assert_eq!(take_matches(&mut stepper).len(), 0);
        stepper.run(1000);
    }
    let place = stepper.room.state().game.standing(Seat(0)).unwrap().rank.unwrap();
    assert_eq!(take_matches(&mut stepper), [[("Driver".into(), place, false), ("Parked".into(), 7, false)]]);
}

/// Nobody's run ever finishes, and the game itself ends a round in the last second of every ten.
#[derive(Clone, Serialize, Deserialize)]
struct Rounds {
    ticks: u32,
}

impl Game for Rounds {
    const NAME: &'static str = "rounds";
    type Input = ();
    type Command = ();
    type Event = ();
    type Replication = Mirror;

    fn new(_: &Setup) -> Self {
        Self { ticks: 0 }
    }

    fn step(&mut self, _: &mut Tick<Self>) {
        self.ticks += 1;
    }

    fn standing(&self, seat: Seat) -> Option<Standing> {
        Some(Standing::new(seat.0))
    }

    fn is_match_over(&self) -> Option<bool> {
        Some(self.ticks / 60 % 10 == 9)
    }
}

#[test]
fn a_game_can_say_itself_when_a_match_is_over() {
    let mut stepper = Stepper::<Rounds>::new(2, 1);
    for name in ["Ann", "Bo"] {
        stepper.add(named(name), lag(0.0));
    }
    stepper.run(25_000);
    assert_eq!(
        take_matches(&mut stepper),
        vec![[("Bo".to_owned(), 1, false), ("Ann".to_owned(), 2, false)]; 2]
    );
}

#[test]
fn someone_who_abandons_a_race_is_not_listed_in_the_next() {
    let mut stepper = Stepper::<Race>::new(7, 1);
    let quitter = stepper.add(named("Quitter"), lag(0.0));
    stepper.peers[quitter].controller = scripted::<Race>(Device::Stick, 1);
    stepper.run(40_000);
    let late = stepper.add(named("Late"), lag(0.0));
    stepper.peers[late].controller = scripted::<Race>(Device::Stick, 1);
    stepper.run(1000);
    assert_eq!(stepper.room.state().game.standing(Seat(1)), None, "the latecomer must be waiting");
    stepper.peers[quitter].client.leave();
    let mut matches = Vec::new();
    while matches.is_empty() {
        assert!(stepper.now < 600_000.0, "the race never ended");
        stepper.run(1000);
        matches = take_matches(&mut stepper);
    }
    assert_eq!(Vec::from_iter(matches.concat().into_iter().map(|(name, ..)| name)), ["Late"]);
}

#[test]
fn a_voxel_world_has_no_result_when_its_only_player_dies_or_leaves() {
    let mut stepper = Stepper::<Voxel>::new(2, 1);
    let ann = stepper.add(named("Ann"), lag(0.0));
    // She walks out of the safe middle, and stops now and then to be caught.
    stepper.peers[ann].controller = Box::new(|_, _, tick| match tick / 600 % 2 {
        0 => voxel::Input { stick: Stick::new(Vec2::Y), jump: true, ..Default::default() },
        _ => voxel::Input::default(),
    });
    while stepper.room.state().game.standing(Seat(0)).is_none_or(|standing| !standing.finished) {
        assert!(stepper.now < 900_000.0, "the zombies never came");
        stepper.run(1000);
    }
    stepper.peers[ann].client.leave();
    stepper.run(1000);
    assert_eq!(take_matches(&mut stepper).len(), 0);
}
