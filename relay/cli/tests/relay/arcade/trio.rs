//! Three relays and their Redis.

pub use warpback_harness::redis::{RedisServer, free_port};

use super::*;

pub struct Trio {
    pub relays: [Relay; 3],
    pub redis: RedisServer,
    pub data: [Data; 3],
    flags: [Vec<String>; 3],
}

/// The flags that make a relay on `port` one of an arcade.
pub fn member(redis: &str, port: u16) -> Vec<String> {
    let (listen, url) = (format!("127.0.0.1:{port}"), format!("http://127.0.0.1:{port}"));
    ["--listen", &listen, "--public-url", &url, "--redis", redis].map(String::from).into()
}

pub fn url(relay: &Relay) -> String {
    format!("http://{}/", relay.address)
}

/// Each room's game, name and relay.
pub fn listed(relay: &Relay) -> Vec<[String; 3]> {
    let line = |room: &Value| ["game", "room", "relay"].map(|key| room[key].as_str().unwrap().to_owned());
    relay.json("/api/rooms")["rooms"].as_array().unwrap().iter().map(line).collect()
}

impl Trio {
    pub fn start() -> Self {
        Self::start_with([&[]; 3])
    }

    pub fn start_with(more: [&[&str]; 3]) -> Self {
        let (redis, data) = (RedisServer::start(&[]), [(); 3].map(|()| Data::new()));
        let flags = [0, 1, 2].map(|index| {
            let own = more[index].iter().map(|flag| flag.to_string()).collect();
            [member(&redis.url(), free_port()), vec!["--data".into(), data[index].path("")], own].concat()
        });
        let relays = flags.each_ref().map(|flags| Relay::start_from(warpback(&[]).args(flags)));
        let trio = Self { relays, redis, data, flags };
        trio.await_all();
        trio
    }

    pub fn await_all(&self) {
        self.relays.iter().for_each(|relay| eventually(3.0, || relay.metric("relays")));
    }

    pub fn kill(&mut self, index: usize) {
        self.relays[index].signal("KILL");
    }

    /// On the same port and data.
    pub fn start_again(&mut self, index: usize) {
        self.relays[index] = Relay::start_from(warpback(&[]).args(&self.flags[index]));
    }

    /// Enters through a relay, and waits for a room.
    pub fn enter<G: Game>(&self, through: usize, request: JoinRequest) -> Page<G> {
        let page = Page::open(&self.relays[through], request);
        page.await_welcome(1);
        page
    }

    /// The relay that last welcomed a page.
    pub fn host_of<G: Game>(&self, page: &Page<G>) -> usize {
        let (address, _) = page.last_welcome();
        self.relays.iter().position(|relay| relay.address == address).unwrap()
    }

    /// A page in a new named room on that relay, which it entered through the next.
    pub fn room_on<G: Game>(&self, index: usize, request: JoinRequest) -> Page<G> {
        let mut opener =
            Page::<G>::open_at(format!("ws://{}/ws?sent", self.relays[index].address), request.clone());
        opener.await_welcome(1);
        // The same token takes the seat over.
        let token = opener.seen().token.clone();
        opener.close();
        let page = self.enter((index + 1) % 3, JoinRequest { token, ..request });
        assert_eq!(self.host_of(&page), index);
        page
    }

    /// Makes it seem that a fourth relay is up, at an address where nothing listens. Returns its name in Redis.
    pub fn pretend(&self, bulletin: Value) -> String {
        let holder = format!("1 http://127.0.0.1:{}/", free_port());
        self.redis.ask(&[
            "SET",
            &format!("warpback:1:bulletin:{holder}"),
            &bulletin.to_string(),
            "PX",
            "600000",
        ]);
        self.redis.ask(&["SADD", "warpback:1:relays", &holder]);
        self.relays.iter().for_each(|relay| eventually(4.0, || relay.metric("relays")));
        holder
    }

    pub fn open_rooms(&self, game: &str) -> [f64; 3] {
        self.relays.each_ref().map(|relay| relay.metric(&format!("rooms{{game=\"{game}\"}}")))
    }
}
