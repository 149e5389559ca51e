//! Names and chat as other clients receive them, and a room owner's moderation.

use super::*;
use warpback_core::driver::OwnerAction;

fn room_of(names: &[&str]) -> Stepper<Sumo> {
    fill(Stepper::new(8, 1), names)
}

fn private_room_of(names: &[&str]) -> Stepper<Sumo> {
    let mut stepper = Stepper::new(8, 1);
    stepper.room.make_private(Some(first_player()));
    fill(stepper, names)
}

fn fill(mut stepper: Stepper<Sumo>, names: &[&str]) -> Stepper<Sumo> {
    for name in names {
        stepper.add(named(name), lag(0.0));
        stepper.run(100);
    }
    stepper
}

fn lines(peer: &Peer<Sumo>) -> Vec<(&str, &str)> {
    let lines = peer.notices.iter().filter_map(|notice| match notice {
        Notice::Chat(line) => Some((line.name.as_str(), line.text.as_str())),
        _ => None,
    });
    lines.collect()
}

#[test]
fn names_are_cleaned_cut_and_made_unique() {
    let stepper = room_of(&["Ann", "\u{202e}a\u{200b}nn ", "", "\u{3164}", &"力".repeat(3000)]);
    let names: Vec<_> = stepper.peers[0].client.people().iter().map(|person| person.name.as_str()).collect();
    assert_eq!(names, ["Ann", "ann 2", "Player", "Player 2", &"力".repeat(16)]);
}

#[test]
fn chat_reaches_players_and_spectators_with_the_rooms_name_for_the_sender() {
    let mut stepper = room_of(&["Ann", "Bo"]);
    let watcher = stepper.add(JoinRequest { spectate: true, ..named("Ann") }, lag(0.0));
    stepper.run(100);
    stepper.peers[0].client.chat("Bo: <b>hi</b>\n\u{202e}there");
    stepper.peers[0].client.chat(" \u{200b} ");
    stepper.peers[watcher].client.chat(&"あ".repeat(5000));
    stepper.run(100);
    for peer in &stepper.peers {
        assert_eq!(lines(peer), [("Ann", "Bo: <b>hi</b> there"), ("Ann 2", &"あ".repeat(200))]);
    }
}

#[test]
fn a_flood_is_cut_the_sender_is_told_and_a_rejoin_does_not_help() {
    let mut stepper = room_of(&["Ann", "Bo"]);
    let say = |stepper: &mut Stepper<Sumo>, times| {
        (0..times).for_each(|_| stepper.peers[0].client.chat("spam"));
        stepper.run(100);
        lines(&stepper.peers[1]).len()
    };
    assert_eq!(say(&mut stepper, 8), 5);
    assert_eq!(count(&stepper.peers[0], |notice| matches!(notice, Notice::ChatLimited)), 3);

    stepper.disconnect(0);
    stepper.peers[0].client = warpback_core::driver::Client::new(named("Someone new"));
    stepper.connect(0);
    stepper.run(100);
    assert_eq!(say(&mut stepper, 3), 5);
    stepper.run(2000);
    assert_eq!(say(&mut stepper, 3), 6);
}

#[test]
fn a_joiner_gets_the_last_twenty_lines() {
    let mut stepper = room_of(&["Ann"]);
    for number in 0..25 {
        stepper.peers[0].client.chat(&number.to_string());
        stepper.run(2000);
    }
    let late = stepper.add(JoinRequest { spectate: true, ..named("Bo") }, lag(0.0));
    stepper.run(100);
    let history = stepper.peers[late].notices.iter().find_map(|notice| match notice {
        Notice::History(lines) => Some(lines.iter().map(|line| line.text.parse().unwrap()).collect()),
        _ => None,
    });
    assert_eq!(history, Some(Vec::from_iter(5..25)));
}

#[test]
fn only_a_private_rooms_owner_can_switch_spectators_chat_off() {
    for (mut stepper, by, is_delivered) in [
        (private_room_of(&["Ann", "Bo"]), 0, false),
        (private_room_of(&["Ann", "Bo"]), 1, true),
        (private_room_of(&["Ann", "Bo"]), 2, true),
        (room_of(&["Ann", "Bo"]), 0, true),
    ] {
        let watcher = stepper.add(JoinRequest { spectate: true, ..named("Cy") }, lag(0.0));
        stepper.peers[by].client.moderate(OwnerAction::QuietSpectators(true));
        stepper.run(100);
        stepper.peers[1].client.chat("player");
        stepper.peers[watcher].client.chat("spectator");
        stepper.run(100);
        assert_eq!(lines(&stepper.peers[0]).len(), 1 + usize::from(is_delivered), "by {by}");
    }
}

#[test]
fn a_crowd_of_spectators_shares_one_limit_which_leaves_the_players_theirs() {
    let mut stepper = room_of(&["Ann"]);
    for _ in 0..40 {
        let watcher = stepper.add(JoinRequest { spectate: true, ..named("") }, lag(0.0));
        stepper.peers[watcher].client.chat("go");
    }
    stepper.run(150);
    stepper.peers[0].client.chat("thanks");
    stepper.run(100);
    assert_eq!((lines(&stepper.peers[0]).len(), lines(&stepper.peers[0])[20]), (21, ("Ann", "thanks")));
}
