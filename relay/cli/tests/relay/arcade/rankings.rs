//! One top 30.

use super::{super::commands::json_of, *};

fn top(relay: &Relay) -> Vec<(String, f64)> {
    let line = |entry: &Value| (entry["name"].as_str().unwrap().into(), entry["score"].as_f64().unwrap());
    relay.json("/api/rankings/sumo")["entries"].as_array().unwrap().iter().map(line).collect()
}

/// Has each name fall on its relay, and adds to the list that should follow.
fn play(trio: &Trio, goes: &[(&str, usize)], wanted: &mut Vec<(String, f64)>) {
    std::thread::scope(|scope| {
        let fall = |&(name, index): &(&str, usize)| {
            let request = JoinRequest { name: name.into(), ..named(&format!("{name} {index}")) };
            let (name, url) = (name.to_owned(), format!("ws://{}/ws?sent", trio.relays[index].address));
            scope.spawn(move || (name, Page::<Sumo>::open_at(url, request).fall()))
        };
        wanted.extend(Vec::from_iter(goes.iter().map(fall)).into_iter().map(|go| go.join().unwrap()));
    });
    wanted.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
    wanted.dedup_by_key(|(name, _)| name.clone());
}

#[track_caller]
fn await_top(relays: &[Relay], wanted: &[(String, f64)]) {
    let rounded = |mut lines: Vec<(String, f64)>| {
        lines.sort_by(|a, b| a.0.cmp(&b.0));
        Vec::from_iter(lines.into_iter().map(|(name, score)| format!("{name} {score:.6}")))
    };
    for relay in relays {
        eventually(rounded(wanted.to_vec()), || rounded(top(relay)));
        eventually(relays[0].json("/api/rankings/sumo"), || relay.json("/api/rankings/sumo"));
    }
}

#[test]
fn every_relay_shows_one_list_which_loses_and_doubles_nothing_when_redis_is_lost() {
    let (mut trio, mut wanted) = (Trio::start(), Vec::new());
    play(&trio, &[("Ann", 0), ("Ann", 1), ("Bo", 1), ("Cy", 2)], &mut wanted);
    await_top(&trio.relays, &wanted);

    trio.redis.stop();
    play(&trio, &[("Ann", 2), ("Di", 0), ("Ed", 1)], &mut wanted);
    assert!(top(&trio.relays[0]).iter().all(|(name, _)| name != "Ed"));
    trio.redis.start_again();
    await_top(&trio.relays, &wanted);
    assert_eq!(wanted.len(), 5);

    // One relay's file is enough for a new relay, with the rest and Redis gone.
    let stored =
        || json_of(&["rankings", "list", "sumo", "--data", &trio.data[2].path("")])["entries"].clone();
    eventually(5, || stored().as_array().unwrap().len());
    (0..3).for_each(|index| trio.kill(index));
    trio.redis.start_again();
    trio.start_again(2);
    await_top(&[Relay::start_from(warpback(&[]).args(member(&trio.redis.url(), free_port())))], &wanted);
}

#[test]
fn a_name_that_is_removed_on_one_relay_leaves_all_and_does_not_come_back_with_one_that_was_down() {
    let (mut trio, mut wanted) = (Trio::start(), Vec::new());
    play(&trio, &[("Ann", 1), ("Rude", 2)], &mut wanted);
    await_top(&trio.relays, &wanted);
    let stored = |data: &Data| data.sql().query_row("SELECT count(*) FROM rankings", [], |row| row.get(0));
    trio.data.iter().for_each(|data| eventually(Ok(2), || stored(data)));
    trio.kill(2);
    json_of(&["rankings", "remove", "sumo", "Rude", "--data", &trio.data[0].path("")]);
    await_top(&trio.relays[..2], &wanted[..1]);

    trio.redis.start_again();
    trio.start_again(2);
    await_top(&trio.relays, &wanted[..1]);
    trio.data.iter().for_each(|data| eventually(Ok(1), || stored(data)));
}
