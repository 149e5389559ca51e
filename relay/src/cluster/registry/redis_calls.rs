//! The registry's calls, as arguments of `registry.lua`.

use super::{
    HeartbeatReply, LeaseRequest, RECORDS_PER_PAGE, Record, RedisRegistry, Registry, RelayId, Reply,
};
use std::time::Duration;

impl Registry for RedisRegistry {
    fn heartbeat<'a>(
        &'a self,
        me: &'a str,
        status: &'a [u8],
        names: &'a [String],
    ) -> Reply<'a, HeartbeatReply> {
        Box::pin(async move {
            let (was_known, lost, statuses): (_, _, Vec<(_, _, _)>) =
                self.call("heartbeat", (me, status, names)).await?;
            let timed = |(holder, left, bytes)| (holder, Duration::from_millis(left), bytes);
            Ok(HeartbeatReply { was_known, lost, statuses: statuses.into_iter().map(timed).collect() })
        })
    }

    fn claim<'a>(
        &'a self,
        me: &'a str,
        requests: &'a [LeaseRequest],
        excluded: &'a [RelayId],
    ) -> Reply<'a, Option<(usize, RelayId)>> {
        let words = |LeaseRequest { name, relay, slots }: &LeaseRequest| {
            let [start, end] =
                slots.as_ref().map(|it| [it.start, it.end].map(|slot| slot.to_string())).unwrap_or_default();
            [name.clone(), relay.clone().unwrap_or_default(), start, end]
        };
        self.call("claim", (me, excluded.join("\n"), requests.iter().flat_map(words).collect::<Vec<_>>()))
    }

    fn release<'a>(&'a self, me: &'a str, names: &'a [String]) -> Reply<'a, ()> {
        self.call("release", (me, names))
    }

    fn exchange<'a>(&'a self, seen: u64, posts: &'a [Record]) -> Reply<'a, (u64, Vec<Record>)> {
        self.call("exchange", (seen, RECORDS_PER_PAGE, posts))
    }
}
