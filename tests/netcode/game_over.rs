//! The notices that show and hide the game-over card.

use super::*;
use warpback_core::{Game, Mirror, Seats, Setup, Standing, Tick};
use warpback_games::snake::Arena;

/// A game in which, after "again", the player has no standing for a second and is then finished once more.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
struct Lottery {
    ticks_to_draw: u32,
}

impl Game for Lottery {
    const NAME: &'static str = "lottery";
    const SEATS: Seats = Seats::fixed(1);
    const RESULT_PER_RUN: bool = true;
    type Input = ();
    type Command = ();
    type Event = ();
    type Replication = Mirror;

    fn new(_: &Setup) -> Self {
        Self { ticks_to_draw: 60 }
    }

    fn step(&mut self, _: &mut Tick<Self>) {
        self.ticks_to_draw = self.ticks_to_draw.saturating_sub(1);
    }

    fn standing(&self, _: Seat) -> Option<Standing> {
        (self.ticks_to_draw == 0).then(|| Standing::new(1).finished(true))
    }

    fn command(&mut self, _: Seat, (): &()) {
        self.ticks_to_draw = 60;
    }

    fn again() -> Option<()> {
        Some(())
    }
}

/// Returns each time so far that the first peer's card went up or down.
fn card<G: Game>(stepper: &Stepper<G>) -> Vec<&'static str> {
    let change = |notice: &Notice<G>| match notice {
        Notice::GameOver(_) => Some("up"),
        Notice::Playing => Some("down"),
        _ => None,
    };
    stepper.peers[0].notices.iter().filter_map(change).collect()
}

/// Waits for the first peer's run to end. Their card must stay up through a hidden tab and a reconnection, until "again".
pub fn assert_card_stays_until_again<G: Game>(stepper: &mut Stepper<G>) {
    while card(stepper).is_empty() {
        assert!(stepper.now < 200_000.0, "the run never ended");
        stepper.run(100);
    }
    for is_hidden in [true, false] {
        stepper.run(1500);
        let peer = &mut stepper.peers[0];
        peer.client.set_hidden(is_hidden, peer.clock_ms);
    }
    stepper.run(1500);
    stepper.disconnect(0);
    stepper.connect(0);
    stepper.run(1500);
    assert_eq!(card(stepper), ["up"]);
    stepper.peers[0].client.again();
    stepper.run(500);
    assert_eq!(card(stepper), ["up", "down"]);
}

#[test]
fn the_card_goes_when_the_standing_does_and_the_next_finish_counts() {
    let mut stepper = Stepper::<Lottery>::new(1, 1);
    stepper.add(named("Ann"), lag(50.0));
    assert_card_stays_until_again(&mut stepper);
    stepper.run(1000);
    assert_eq!(card(&stepper), ["up", "down", "up"]);
    assert_eq!(stepper.room.take_events().matches.len(), 2);
}

#[test]
fn a_game_that_is_played_by_commands_alone_is_ranked() {
    let mut stepper = Stepper::<Lottery>::new(1, 1);
    stepper.add(named("Ann"), lag(0.0));
    stepper.run(500);
    stepper.peers[0].client.command(()).unwrap();
    stepper.run(2000);
    assert_eq!(stepper.room.take_events().runs.len(), 1);
}

#[test]
fn a_dead_snakes_card_stays_until_again() {
    let mut stepper = Stepper::<Arena>::new(20, 1);
    stepper.add(named("Ann"), lag(50.0));
    assert_card_stays_until_again(&mut stepper);
}
