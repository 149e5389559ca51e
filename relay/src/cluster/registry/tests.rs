//! Each test runs on both registries.

use super::*;
use futures::future::join_all;
use std::{collections::BTreeSet, time::Instant};
use warpback_harness::redis as server;

/// This lease time outlasts any test.
const LONG: Duration = Duration::from_secs(600);

macro_rules! on_both_registries {
    ($($test:ident: $lease:expr,)*) => {$(
        mod $test {
            use super::*;

            #[tokio::test]
            async fn in_memory() {
                super::$test(&MemoryRegistry::new($lease)).await;
            }

            #[tokio::test]
            async fn in_redis() {
                let server = server::RedisServer::start(&[]);
                super::$test(&RedisRegistry::new(&server.url(), $lease).unwrap()).await;
            }
        }
    )*};
}

on_both_registries! {
    a_name_has_one_holder_until_that_one_lets_go: LONG,
    a_heartbeat_takes_free_names_and_shows_every_status: LONG,
    each_slot_is_granted_once: LONG,
    what_its_holder_does_not_renew_expires: Duration::from_millis(300),
    a_record_is_written_only_over_what_its_writer_has_read: LONG,
    records_come_in_pages_and_in_order: LONG,
}

fn request(name: &str, relay: Option<&str>, slots: Option<Range<u64>>) -> LeaseRequest {
    LeaseRequest { name: name.into(), relay: relay.map(Into::into), slots }
}

async fn holder(registry: &dyn Registry, me: &str, name: &str, relay: Option<&str>) -> Option<RelayId> {
    registry.claim(me, &[request(name, relay, None)], &[]).await.unwrap().map(|(_, holder)| holder)
}

fn record(key: impl ToString, value: &[u8]) -> Record {
    (key.to_string(), value.into())
}

async fn a_name_has_one_holder_until_that_one_lets_go(registry: &dyn Registry) {
    let name = "お城 *\"\r\n";
    assert_eq!(holder(registry, "a", name, None).await, None);
    let askers: Vec<_> = (0..100).map(|number| number.to_string()).collect();
    let replies = join_all(askers.iter().map(|me| holder(registry, me, name, Some(me)))).await;
    let [Some(winner)] = &Vec::from_iter(BTreeSet::from_iter(replies))[..] else {
        panic!("there is not one holder")
    };
    registry.release("a", &[name.into()]).await.unwrap();
    assert_eq!(holder(registry, "a", name, None).await.as_ref(), Some(winner));
    registry.release(winner, &["other".into(), name.into()]).await.unwrap();
    assert_eq!(holder(registry, "a", name, Some("b")).await.unwrap(), "b");
}

async fn a_heartbeat_takes_free_names_and_shows_every_status(registry: &dyn Registry) {
    let first = registry.heartbeat("a", b"old", &["x".into(), "y".into()]).await.unwrap();
    assert_eq!((first.was_known, first.lost), (false, vec![]));
    assert!(registry.heartbeat("a", b"\0\xff", &[]).await.unwrap().was_known);
    let mut reply = registry.heartbeat("b", b"", &["z".into(), "y".into()]).await.unwrap();
    reply.statuses.sort();
    let shown: Vec<_> = reply.statuses.iter().map(|(holder, _, bytes)| record(holder, bytes)).collect();
    assert_eq!(
        (reply.was_known, reply.lost, shown),
        (false, vec![1], vec![record("a", b"\0\xff"), record("b", b"")])
    );
    assert!(reply.statuses.iter().all(|(_, left, _)| (LONG / 2..=LONG).contains(left)));
    assert_eq!(holder(registry, "a", "z", Some("a")).await.unwrap(), "b");
}

async fn each_slot_is_granted_once(registry: &dyn Registry) {
    let ask = async |slots: Range<u64>| {
        let requests = [
            request("shut", None, Some(0..9)),
            request("x", Some("a"), Some(slots)),
            request("y", Some("b"), Some(0..1)),
        ];
        registry.claim("a", &requests, &[]).await.unwrap()
    };
    let (x, y) = (Some((1, "a".to_owned())), Some((2, "b".to_owned())));
    assert_eq!([ask(0..2).await, ask(0..2).await], [x.clone(), x.clone()]);
    assert_eq!(holder(registry, "a", "y", None).await, None);
    assert_eq!([ask(0..2).await, ask(1..2).await], [y, None]);
    // Others have come and gone, and one slot is free.
    assert_eq!([ask(7..8).await, ask(7..8).await], [x, None]);
    let held = [request("x", Some("c"), Some(8..9)), request("y", None, None)];
    let excluding = async |holders: &[&str]| {
        let holders: Vec<_> = holders.iter().map(|holder| holder.to_string()).collect();
        registry.claim("c", &held, &holders).await.unwrap().map(|(index, _)| index)
    };
    assert_eq!(
        [excluding(&["b", "a"]).await, excluding(&["a"]).await, excluding(&["ab"]).await],
        [None, Some(1), Some(0)]
    );
}

async fn what_its_holder_does_not_renew_expires(registry: &dyn Registry) {
    let (last_slot, asked) = ([request("room", Some("a"), Some(0..1))], Instant::now());
    registry.claim("a", &last_slot, &[]).await.unwrap().unwrap();
    registry.heartbeat("a", b"a", &["x".into()]).await.unwrap();
    while holder(registry, "b", "x", Some("b")).await.unwrap() == "a" {
        assert!(asked.elapsed() < Duration::from_secs(40), "asking for a name keeps it from expiring");
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
    assert!(asked.elapsed() >= Duration::from_millis(290));
    assert_eq!(registry.heartbeat("b", b"b", &[]).await.unwrap().statuses.len(), 1);
    assert!(!registry.heartbeat("a", b"a", &[]).await.unwrap().was_known);
    assert!(registry.claim("a", &last_slot, &[]).await.unwrap().is_some());
}

async fn a_record_is_written_only_over_what_its_writer_has_read(registry: &dyn Registry) {
    assert_eq!(registry.exchange(0, &[]).await.unwrap(), (0, vec![]));
    let (seen, echo) = registry.exchange(0, &[record("x", b"1\xff")]).await.unwrap();
    assert_eq!(echo, [record("x", b"1\xff")]);
    let (later, replies) = registry.exchange(0, &[record("x", b"blind"), record("y", b"2")]).await.unwrap();
    assert_eq!(replies, [record("x", b"1\xff"), record("y", b"2")]);
    assert_eq!(registry.exchange(later, &[]).await.unwrap(), (later, vec![]));
    let (_, replies) = registry.exchange(seen, &[record("x", b"3")]).await.unwrap();
    assert_eq!(replies, [record("y", b"2"), record("x", b"3")]);
}

async fn records_come_in_pages_and_in_order(registry: &dyn Registry) {
    let posts: Vec<_> = (0..RECORDS_PER_PAGE + 5).map(|number| record(number, b"value")).collect();
    let (seen, first) = registry.exchange(0, &posts).await.unwrap();
    let (_, second) = registry.exchange(seen, &[]).await.unwrap();
    assert_eq!((first.len(), [first, second].concat()), (RECORDS_PER_PAGE, posts));
}
