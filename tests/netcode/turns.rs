//! The Turns mode, tested with bomber.

use super::{lag, named};
use warpback_core::{
    Dice, Seat, TurnTaking,
    driver::{ClientMessage, JoinRequest, Lag, Notice, READY_LIMIT_MS, Sim, Stepper, encode},
};
use warpback_games::bomber::{Bomber, Cell, Click, Command, Event, Fate, Objection, Strength};

const TURN_MS: u32 = 15_000;
const GRACE_MS: u32 = 20_000;

/// Returns a room of two idle players, with the first turn open.
fn duel(rtt_ms: f64) -> Stepper<Bomber> {
    let mut stepper = Stepper::new(2, 1);
    for name in ["Ann", "Bo"] {
        stepper.add(named(name), lag(rtt_ms));
    }
    stepper.run(1000);
    assert!(stepper.room.open_turn().is_some());
    stepper
}

fn scripted(seed: u64) -> Stepper<Bomber> {
    let mut sim = Sim::default();
    (sim.players, sim.seed) = (2, seed);
    sim.stepper().unwrap()
}

fn add_spectator(stepper: &mut Stepper<Bomber>, lag: Lag) -> usize {
    stepper.add(JoinRequest { spectate: true, ..named("Cy") }, lag)
}

fn game(stepper: &Stepper<Bomber>) -> &Bomber {
    &stepper.room.state().game
}

fn predicted(stepper: &Stepper<Bomber>, peer: usize) -> &Bomber {
    &stepper.peers[peer].client.state().unwrap().predicted.game
}

/// Returns the indices of the peer whose turn it is and of the other. Those are also their seats.
fn sides(stepper: &Stepper<Bomber>) -> (usize, usize) {
    let mover = game(stepper).board.mover();
    (mover, 1 - mover)
}

/// Makes a peer click in its next frame.
fn click(stepper: &mut Stepper<Bomber>, peer: usize, click: Click) {
    let mut click = Some(click);
    stepper.peers[peer].controller = Box::new(move |_, _, _| click.take().unwrap_or_default());
    stepper.run(17);
}

fn play_default_move(stepper: &mut Stepper<Bomber>) {
    click(stepper, sides(stepper).0, game(stepper).default_move());
}

/// Sends a move past the client's own checks, as a tampered client would.
fn force_move(stepper: &mut Stepper<Bomber>, peer: usize, play: Click) {
    let message = ClientMessage::<Bomber>::Move { tick_low_byte: stepper.room.state().tick as u8, play };
    stepper.peers[peer].up.send(stepper.now, encode(&message));
}

fn objections(stepper: &Stepper<Bomber>, peer: usize) -> Vec<Objection> {
    let found = stepper.peers[peer].notices.iter().filter_map(|notice| match notice {
        Notice::Event(Event::Refused(objection)) => Some(*objection),
        _ => None,
    });
    found.collect()
}

#[test]
fn ten_minutes_at_300_ms_have_no_desync_and_cost_under_60_bytes_a_second() {
    let mut sim = Sim::default();
    (sim.players, sim.rtt_ms, sim.seconds) = (2, 300, 600);
    let found = sim.run::<Bomber>(|| ()).unwrap();
    assert!(found.game_overs >= 8, "nobody played: {found:?}");
    assert!(found.desyncs == 0 && found.down_bytes_per_client_s <= 60.0, "{found:?}");
}

#[test]
fn a_move_shows_at_once_and_costs_at_most_16_bytes_each_way_with_its_frames() {
    /// The bytes of a WebSocket frame's header, towards the relay and from it.
    const FRAME: [u64; 2] = [6, 2];
    let mut stepper = duel(100.0);
    // The measurement starts just after a ping has been answered, so that no ping is counted.
    stepper.run(1300);
    let (mover, other) = sides(&stepper);
    stepper.peers.iter_mut().for_each(|peer| peer.client.set_busy(true));
    let before = (stepper.peers[mover].up_bytes, stepper.peers[other].down_bytes);
    play_default_move(&mut stepper);
    assert_eq!([predicted(&stepper, mover), game(&stepper)].map(|game| game.board.turn), [1, 0]);
    stepper.run(200);
    assert_eq!(predicted(&stepper, other), predicted(&stepper, mover));
    let (up, down) = (stepper.peers[mover].up_bytes - before.0, stepper.peers[other].down_bytes - before.1);
    assert!(up + FRAME[0] <= 16 && down + FRAME[1] <= 16, "{up} up, {down} down");
    let is_played = |notice: &&Notice<Bomber>| matches!(notice, Notice::Event(Event::Played { .. }));
    assert!(stepper.peers.iter().all(|peer| peer.notices.iter().filter(is_played).count() == 1));
}

#[test]
fn a_spectator_who_joins_at_any_turn_gets_one_snapshot_and_ends_with_the_players_board() {
    let mut in_mid_animation = 0;
    for seed in 0..4 {
        let (mut stepper, mut dice, mut joined_at) = (scripted(seed), Dice::new(seed), None);
        while !game(&stepper).board.is_over() {
            stepper.peers.iter_mut().for_each(|peer| peer.client.set_busy(dice.chance(0.5)));
            stepper.run(1 + dice.below(300));
            if joined_at.replace(game(&stepper).board.turn) != Some(game(&stepper).board.turn) {
                in_mid_animation += u32::from(stepper.room.open_turn().is_none());
                add_spectator(&mut stepper, Lag { rtt_ms: dice.below(300).into(), jitter_ms: 40.0 });
            }
        }
        stepper.run(1000);
        assert_eq!(stepper.peers.len(), 2 + usize::from(game(&stepper).board.turn) + 1, "seed {seed}");
        for (index, peer) in stepper.peers.iter().enumerate() {
            assert_eq!(predicted(&stepper, index), game(&stepper), "seed {seed}, peer {index}");
            assert_eq!((peer.client.stats().snapshots, peer.client.stats().desyncs), (1, 0));
        }
    }
    assert!(in_mid_animation > 40, "{in_mid_animation}");
}

#[test]
fn the_next_turn_waits_for_both_players_and_never_for_a_spectator() {
    for first_ready in 0..2 {
        let mut stepper = duel(50.0);
        add_spectator(&mut stepper, lag(50.0));
        stepper.peers.iter_mut().for_each(|peer| peer.client.set_busy(true));
        play_default_move(&mut stepper);
        stepper.run(1000);
        stepper.peers[first_ready].client.set_busy(false);
        stepper.run(1000);
        assert_eq!(stepper.room.open_turn(), None);
        stepper.peers[1 - first_ready].client.set_busy(false);
        stepper.run(60);
        assert_eq!(stepper.room.open_turn(), game(&stepper).mover());
    }
}

#[test]
fn an_early_move_is_held_until_the_other_has_seen_the_last() {
    let mut stepper = duel(50.0);
    let (slow, _) = sides(&stepper);
    stepper.peers[slow].client.set_busy(true);
    play_default_move(&mut stepper);
    stepper.run(200);
    play_default_move(&mut stepper);
    stepper.run(1000);
    assert_eq!(game(&stepper).board.turn, 1);
    stepper.peers[slow].client.set_busy(false);
    stepper.run(60);
    assert_eq!(game(&stepper).board.turn, 2);
}

#[test]
fn a_hidden_tab_is_not_waited_for_and_a_silent_client_only_for_the_limit() {
    let mut stepper = duel(50.0);
    let (_, hidden) = sides(&stepper);
    let now = stepper.peers[hidden].clock_ms;
    stepper.peers[hidden].client.set_hidden(true, now);
    play_default_move(&mut stepper);
    stepper.run(150);
    assert_eq!(stepper.room.open_turn(), Some(Seat(hidden as u16)));
    stepper.run(TURN_MS);
    assert_eq!(game(&stepper).board.turn, 2);

    let mut stepper = duel(50.0);
    let (_, silent) = sides(&stepper);
    stepper.peers[silent].is_frozen = true;
    play_default_move(&mut stepper);
    stepper.run(READY_LIMIT_MS as u32 - 100);
    assert_eq!(stepper.room.open_turn(), None);
    stepper.run(200);
    assert!(stepper.room.open_turn().is_some());
}

#[test]
fn the_timer_plays_the_default_move_and_a_game_that_nobody_plays_ends() {
    let mut stepper = duel(50.0);
    let mut expected = game(&stepper).board;
    expected.play(game(&stepper).default_move());
    let left = stepper.peers[0].client.turn_seconds_left(stepper.peers[0].clock_ms).unwrap();
    assert!((14.0..14.5).contains(&left), "{left}");
    stepper.run((left * 1000.0) as u32 - 200);
    assert_eq!(game(&stepper).board.turn, 0);
    stepper.run(300);
    assert_eq!(game(&stepper).board, expected);

    stepper.room.set_turn_seconds(5);
    stepper.run(90 * 5200);
    assert!(game(&stepper).board.is_over());
}

#[test]
fn out_of_turn_illegal_and_repeated_clicks_change_nothing() {
    let mut stepper = duel(50.0);
    let spectator = add_spectator(&mut stepper, lag(50.0));
    stepper.run(200);
    let ((mover, other), before) = (sides(&stepper), stepper.room.state().checksum());
    let (legal, far) = (game(&stepper).default_move(), Click::Step(Cell::default()));
    click(&mut stepper, other, legal);
    click(&mut stepper, mover, far);
    assert_eq!(objections(&stepper, other), [Objection::NotYourTurn]);
    assert_eq!(objections(&stepper, mover), [Objection::NotNextToYou]);
    for (peer, play) in [(other, legal), (spectator, legal), (mover, far), (mover, Click::None)] {
        force_move(&mut stepper, peer, play);
    }
    stepper.run(500);
    assert_eq!(stepper.room.state().checksum(), before);

    (0..3).for_each(|_| force_move(&mut stepper, mover, legal));
    stepper.run(200);
    force_move(&mut stepper, mover, legal);
    stepper.run(500);
    assert_eq!(game(&stepper).board.turn, 1);
    assert!((0..3).all(|peer| predicted(&stepper, peer) == game(&stepper)));
}

#[test]
fn a_move_that_comes_after_the_timer_is_rolled_back() {
    let mut stepper = duel(200.0);
    let (mover, _) = sides(&stepper);
    let bomb = game(&stepper).board.clicks().last().unwrap();
    stepper.run(TURN_MS - 2000);
    stepper.peers[mover].up.stall_until(stepper.now + 2500.0);
    click(&mut stepper, mover, bomb);
    assert!(predicted(&stepper, mover).board.bombs[0].is_some());
    stepper.run(3000);
    assert_eq!((game(&stepper).board.turn, game(&stepper).board.bombs[0]), (1, None));
    assert_eq!(predicted(&stepper, mover), game(&stepper));
}

#[test]
fn a_player_who_returns_within_the_grace_plays_on_and_after_it_forfeits() {
    let mut stepper = duel(50.0);
    let (mover, other) = sides(&stepper);
    stepper.disconnect(other);
    play_default_move(&mut stepper);
    stepper.run(10_000);
    assert!(stepper.peers[mover].client.people().iter().any(|person| person.away));
    stepper.connect(other);
    stepper.run(300);
    play_default_move(&mut stepper);
    stepper.run(300);
    assert_eq!((game(&stepper).board.turn, predicted(&stepper, other)), (2, game(&stepper)));

    stepper.disconnect(other);
    stepper.run(GRACE_MS - 100);
    assert!(!game(&stepper).board.is_over());
    stepper.run(1300);
    assert_eq!(predicted(&stepper, mover).board.fighters[other].fate, Some(Fate::Forfeited));
    let notices = &stepper.peers[mover].notices;
    assert!(
        notices.iter().any(|notice| matches!(notice, Notice::Left(person) if person.seat.index() == other))
    );
    assert!(
        notices.iter().any(|notice| matches!(notice, Notice::GameOver(standing) if standing.score == 1.0))
    );
}

#[test]
fn an_idle_room_steps_no_ticks_and_wakes_once_a_second() {
    let mut stepper = Stepper::<Bomber>::new(2, 1);
    stepper.add(named("Ann"), lag(50.0));
    stepper.run(1000);
    let (tick, mut wakes) = (stepper.room.state().tick, 0);
    for _ in 0..60_000 {
        wakes += u32::from(stepper.room.next_wake() <= stepper.now + 1.0);
        stepper.run(1);
    }
    assert_eq!(stepper.room.state().tick, tick);
    assert!((30..=90).contains(&wakes), "{wakes}");
}

#[test]
fn a_bot_plays_someone_who_is_alone_until_a_person_takes_its_seat() {
    let mut stepper = Stepper::<Bomber>::new(2, 1);
    stepper.add(named("Ann"), lag(50.0));
    stepper.peers[0].controller = Box::new(|game, _, _| game.default_move());
    stepper.run(3000);
    assert!(game(&stepper).is_waiting());
    stepper.peers[0].client.command(Command::Bot(Strength::Hard)).unwrap();
    stepper.run(5000);
    assert!(game(&stepper).board.turn >= 6, "{}", game(&stepper).board.turn);
    assert_eq!(stepper.peers[0].client.stats().desyncs, 0);

    stepper.add(named("Bo"), lag(50.0));
    stepper.run(1000);
    assert!(game(&stepper).board.turn <= 1 && predicted(&stepper, 1) == game(&stepper));
}

#[test]
fn a_rematch_needs_both_and_the_other_side_begins() {
    let mut stepper = scripted(1);
    stepper.run(400);
    let first = game(&stepper).board.mover();
    while !game(&stepper).board.is_over() {
        stepper.run(1000);
    }
    stepper.run(1000);
    stepper.peers[0].client.again();
    stepper.run(1000);
    assert!(game(&stepper).board.is_over());
    stepper.peers[1].client.again();
    stepper.run(300);
    assert_eq!((game(&stepper).board.turn, game(&stepper).board.mover()), (0, 1 - first));
}

#[test]
fn a_hidden_tab_that_waits_is_told_of_its_opponent() {
    let mut stepper = Stepper::<Bomber>::new(2, 1);
    stepper.add(named("Ann"), lag(50.0));
    stepper.run(500);
    let now = stepper.peers[0].clock_ms;
    stepper.peers[0].client.set_hidden(true, now);
    stepper.run(500);
    stepper.add(named("Bo"), lag(50.0));
    stepper.run(500);
    assert!(
        stepper.peers[0]
            .notices
            .iter()
            .any(|notice| matches!(notice, Notice::Joined(person) if person.name == "Bo"))
    );
}

#[test]
fn bots_play_on_for_a_spectator_when_both_players_have_left() {
    let mut stepper = duel(50.0);
    let spectator = add_spectator(&mut stepper, lag(50.0));
    (0..2).for_each(|peer| stepper.disconnect(peer));
    stepper.run(GRACE_MS + 5000);
    let board = predicted(&stepper, spectator).board;
    assert!(board.turn > 4 && board.fighters.iter().all(|fighter| fighter.fate != Some(Fate::Forfeited)));
}
