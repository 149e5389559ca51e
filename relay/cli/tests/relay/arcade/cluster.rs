//! Starts three relays and their Redis, and opens pages on them.

use super::page::TestPage;
use crate::worlds::DataFolder;
use serde_json::Value;
use warpback_core::{Game, driver::JoinRequest};
use warpback_harness::{
    Relay, eventually,
    redis::{RedisServer, free_port},
    warpback,
};

/// Three relays, each with a data folder of its own, and the Redis that they share.
pub struct Cluster {
    pub relays: [Relay; 3],
    pub redis: RedisServer,
    pub data: [DataFolder; 3],
    /// Each relay's command line, kept for a restart.
    flags: [Vec<String>; 3],
}

/// Returns the flags that make a relay listen on `port`, and join the cluster of the Redis at the URL `redis`.
pub fn cluster_flags(redis: &str, port: u16) -> Vec<String> {
    let (listen, public_url) = (format!("127.0.0.1:{port}"), format!("http://127.0.0.1:{port}"));
    ["--listen", &listen, "--public-url", &public_url, "--redis", redis].map(String::from).into()
}

pub fn public_url(relay: &Relay) -> String {
    format!("http://{}/", relay.address)
}

/// Returns the game, the name and the relay of each room in a relay's list.
pub fn listed_rooms(relay: &Relay) -> Vec<[String; 3]> {
    let line = |room: &Value| ["game", "room", "relay"].map(|key| room[key].as_str().unwrap().to_owned());
    relay.json("/api/rooms")["rooms"].as_array().unwrap().iter().map(line).collect()
}

impl Cluster {
    pub fn start() -> Self {
        Self::start_with([&[]; 3])
    }

    /// Starts each relay with its further flags, and waits until they know of each other.
    pub fn start_with(more: [&[&str]; 3]) -> Self {
        let (redis, data) = (RedisServer::start(&[]), [(); 3].map(|()| DataFolder::new()));
        let flags = [0, 1, 2].map(|index| {
            let own = more[index].iter().map(|flag| flag.to_string()).collect();
            [cluster_flags(&redis.url(), free_port()), vec!["--data".into(), data[index].path("")], own]
                .concat()
        });
        let relays = flags.each_ref().map(|flags| Relay::start_from(warpback(&[]).args(flags)));
        let cluster = Self { relays, redis, data, flags };
        cluster.await_all();
        cluster
    }

    /// Waits until every relay counts three relays in the cluster.
    pub fn await_all(&self) {
        self.relays.iter().for_each(|relay| eventually(3.0, || relay.metric("relays")));
    }

    pub fn kill(&mut self, index: usize) {
        self.relays[index].stop_with("KILL");
    }

    /// Starts a stopped relay again, on the same port and data folder.
    pub fn restart(&mut self, index: usize) {
        self.relays[index] = Relay::start_from(warpback(&[]).args(&self.flags[index]));
    }

    /// Opens a page that first connects to the relay `through`, and waits until a room on any relay admits it.
    pub fn enter<G: Game>(&self, through: usize, request: JoinRequest) -> TestPage<G> {
        let page = TestPage::open(&self.relays[through], request);
        page.await_welcome(1);
        page
    }

    /// Returns the index of the relay that last admitted a page.
    pub fn relay_of<G: Game>(&self, page: &TestPage<G>) -> usize {
        let (address, _) = page.last_welcome();
        self.relays.iter().position(|relay| relay.address == address).unwrap()
    }

    /// Opens a named room on the relay `index`. Returns a page in that room, which was redirected there by the next
    /// relay.
    pub fn open_room_on<G: Game>(&self, index: usize, request: JoinRequest) -> TestPage<G> {
        // With `?sent`, the relay takes the page for one that another relay has redirected, and opens the room itself.
        let mut opener =
            TestPage::<G>::open_at(format!("ws://{}/ws?sent", self.relays[index].address), request.clone());
        opener.await_welcome(1);
        // The second page sends the same token, and so takes over the first one's seat.
        let token = opener.lock().token.clone();
        opener.close();
        let page = self.enter((index + 1) % 3, JoinRequest { token, ..request });
        assert_eq!(self.relay_of(&page), index);
        page
    }

    /// Posts the `RelayStatus` of a fourth relay, at an address where nothing listens. Returns that relay's name in
    /// Redis.
    pub fn add_fake_relay(&self, status: Value) -> String {
        let holder = format!("1 http://127.0.0.1:{}/", free_port());
        self.redis.ask(&[
            "SET",
            &format!("warpback:1:bulletin:{holder}"),
            &status.to_string(),
            "PX",
            "600000",
        ]);
        self.redis.ask(&["SADD", "warpback:1:relays", &holder]);
        self.relays.iter().for_each(|relay| eventually(4.0, || relay.metric("relays")));
        holder
    }

    /// Returns how many rooms of a game each relay has open.
    pub fn open_rooms(&self, game: &str) -> [f64; 3] {
        self.relays.each_ref().map(|relay| relay.metric(&format!("rooms{{game=\"{game}\"}}")))
    }
}
