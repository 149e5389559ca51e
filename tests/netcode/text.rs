//! Names and chat, as others receive them.

use super::*;

fn room_of(names: &[&str]) -> Stepper<Sumo> {
    let mut stepper = Stepper::new(8, 1);
    for name in names {
        stepper.add(named(name), lag(0.0));
        stepper.run(100);
    }
    stepper
}

fn lines(peer: &Peer<Sumo>) -> Vec<(&str, &str)> {
    let lines = peer.notices.iter().filter_map(|notice| match notice {
        Notice::Chat { name, text, .. } => Some((name.as_str(), text.as_str())),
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
    let watcher = stepper.add(Request { spectate: true, ..named("Ann") }, lag(0.0));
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
