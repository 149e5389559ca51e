//! Carries a client's bytes to a relay, or to a room in the page, through the simulated link.

use crate::{
    characters::characters,
    socket::{Listener, Socket, SocketEvent},
};
use serde::Serialize;
use warpback_core::{
    Game, Level, Part, Setup,
    driver::{Arrival, Cleaner, Client, Directions, Greeting, Lag, Link, Refusal, Request, Room},
};

const OPEN_TIMEOUT_MS: f64 = 5000.0;
/// The wait before another attempt doubles from the first to the last, and each is spread by half.
const FIRST_RETRY_MS: f64 = 250.0;
const LAST_RETRY_MS: f64 = 4000.0;
/// The longest while some relay answers, as a dead one's rooms will soon be free.
const DIRECTED_RETRY_MS: f64 = 1000.0;
/// How often a spectator asks again for a room that has gone.
const LOOKS: u8 = 4;

/// Close codes after which another attempt would end the same way, by their names in `wasm.d.ts`.
const ENDINGS: [(Refusal, &str); 18] = [
    (Refusal::Busy, "busy"),
    (Refusal::Away, "away"),
    (Refusal::Malformed, "malformed"),
    (Refusal::Oversized, "malformed"),
    (Refusal::Versions, "versions"),
    (Refusal::UnknownGame, "unknown_game"),
    (Refusal::NoRoom, "no_room"),
    (Refusal::Full, "full"),
    (Refusal::Replaced, "replaced"),
    (Refusal::BadRoom, "bad_room"),
    (Refusal::NoMoreWorlds, "no_more_worlds"),
    (Refusal::BadWorld, "bad_world"),
    (Refusal::BadLevel, "bad_level"),
    (Refusal::Kicked, "kicked"),
    (Refusal::NoSuchCode, "no_such_code"),
    (Refusal::Guessing, "guessing"),
    (Refusal::Origin, "origin"),
    (Refusal::Crashed, "crashed"),
];

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    Connecting,
    Online,
    Offline,
    Reconnecting,
    Closed,
}

enum Far<G: Game> {
    Local { room: Box<Room<G>>, has_greeted: bool },
    Socket { socket: Socket, since: f64 },
    Waiting { until: f64 },
    Nothing,
}

pub struct Connection<G: Game> {
    pub state: State,
    /// The name and the sentence of what closed it, until the page takes them.
    pub ending: Option<(&'static str, String)>,
    pub up: Link,
    pub down: Link,
    pub up_bytes: f64,
    pub down_bytes: f64,
    far: Far<G>,
    directions: Directions,
    listener: Listener,
    retry_ms: f64,
    looks_left: u8,
    /// No room has welcomed it yet.
    is_new: bool,
}

impl<G: Game> Connection<G> {
    /// With no `url`, the room runs here.
    pub fn open(
        url: Option<String>,
        Request { seats, level, turn_seconds, .. }: Request,
        listener: Listener,
        client: &mut Client<G>,
        now: f64,
    ) -> Self {
        let seed = || (js_sys::Math::random() * f64::from(u32::MAX)) as u64;
        let (state, far) = if url.is_some() {
            (State::Connecting, Far::Waiting { until: now })
        } else {
            client.connect(now);
            let mut room = Box::new(Room::new(
                "offline",
                &Setup::new(G::SEATS.grant(seats), seed()).on(level.and_then(Level::prepare::<G>)),
                Cleaner(characters),
                now,
            ));
            room.spread_ticks();
            turn_seconds.into_iter().for_each(|seconds| room.set_turn_seconds(seconds));
            (State::Offline, Far::Local { room, has_greeted: false })
        };
        let (up, down) = (Link::new(Lag::default(), seed()), Link::new(Lag::default(), seed()));
        let (directions, retry_ms) = (Directions::new(url.unwrap_or_default()), FIRST_RETRY_MS);
        Self {
            state,
            ending: None,
            up,
            down,
            up_bytes: 0.0,
            down_bytes: 0.0,
            far,
            directions,
            listener,
            retry_ms,
            looks_left: 0,
            is_new: true,
        }
    }

    /// Makes a room that runs here the world that the browser has stored, if it has one.
    pub fn restore(&mut self, parts: wasm_bindgen::JsValue, now: f64) {
        let Far::Local { room, .. } = &mut self.far else { return };
        let restored = match serde_wasm_bindgen::from_value::<Vec<Part>>(parts) {
            Ok(parts) if parts.is_empty() => Ok(()),
            Ok(parts) => room.restore(&parts, false),
            Err(_) => Err("it is damaged".into()),
        };
        if let Err(cause) = restored {
            self.lose(Some("bad_world"), cause, now);
        }
    }

    /// What has changed in the world of a room that runs here.
    pub fn save(&mut self) -> Option<Vec<Part>> {
        let Far::Local { room, .. } = &mut self.far else { return None };
        Some(room.save()).filter(|parts| !parts.is_empty())
    }

    pub fn welcomed(&mut self) {
        if matches!(self.far, Far::Socket { .. }) {
            (self.state, self.retry_ms, self.is_new) = (State::Online, FIRST_RETRY_MS, false);
            self.looks_left = LOOKS;
        }
    }

    pub fn hear(&mut self, event: SocketEvent, client: &mut Client<G>, now: f64) {
        match event {
            SocketEvent::Open => client.connect(now),
            SocketEvent::Message(bytes) => self.down.send(now, bytes),
            SocketEvent::Directions(text) => self.directions.hear(text),
            SocketEvent::Closed { code, reason } => self.hear_close(code, reason, now),
        }
    }

    fn hear_close(&mut self, code: u16, reason: String, now: f64) {
        let (is, was_connecting) = (|refusal| code == refusal as u16, self.state == State::Connecting);
        let ending = match ENDINGS.iter().find(|(refusal, _)| is(*refusal)) {
            // The page can load other rules only from the relay that it began with.
            Some((Refusal::Versions | Refusal::UnknownGame, _))
                if !self.is_new && !self.directions.is_home() =>
            {
                None
            }
            // Someone who had a place keeps trying for it.
            Some((Refusal::Busy | Refusal::Away, _)) if !self.is_new => None,
            // A spectator may be back before the players who will open the room again.
            Some((Refusal::NoRoom | Refusal::NoSuchCode, _))
                if self.directions.are_known() && self.looks_left > 0 =>
            {
                self.looks_left -= 1;
                None
            }
            ending => ending.map(|(_, name)| *name),
        };
        self.lose(ending, reason, now);
        if self.directions.may_hop(is(Refusal::Elsewhere)) {
            (self.far, self.retry_ms) = (Far::Waiting { until: now }, self.retry_ms.min(DIRECTED_RETRY_MS));
            if was_connecting {
                self.state = State::Connecting;
            }
        }
    }

    /// Gives up on a silent socket. Call it after the client's frame, which knows if the page was the one asleep.
    pub fn watch(&mut self, client: &Client<G>, now: f64) {
        if let Far::Socket { socket, since } = &self.far
            && if socket.is_open() { client.is_cut_off(now) } else { now - since > OPEN_TIMEOUT_MS }
        {
            self.lose(None, "the relay does not answer".into(), now);
        }
    }

    /// Moves every message that is due.
    pub fn pump(&mut self, client: &mut Client<G>, now: f64) {
        if matches!(self.far, Far::Waiting { until } if now >= until) {
            match Socket::open(self.directions.take(), &self.listener) {
                Ok(socket) => self.far = Far::Socket { socket, since: now },
                Err(_) => self.lose(None, "the browser will not open this relay's address".into(), now),
            }
        }
        let is_open = match &self.far {
            Far::Socket { socket, .. } => socket.is_open(),
            far => matches!(far, Far::Local { .. }),
        };
        for message in client.take_outgoing().into_iter().filter(|_| is_open) {
            self.up_bytes += message.len() as f64;
            self.up.send(now, message);
        }
        while let Some((arrived, bytes)) = self.up.receive(now) {
            self.far.deliver(&bytes, arrived);
        }
        if let Far::Local { room, .. } = &mut self.far {
            room.advance(now, &mut |_, bytes| self.down.send(now, bytes.to_vec()));
        }
        while let Some((arrived, bytes)) = self.down.receive(now) {
            self.down_bytes += bytes.len() as f64;
            client.receive(&bytes, arrived);
        }
    }

    fn lose(&mut self, ending: Option<&'static str>, detail: String, now: f64) {
        self.up.clear();
        self.down.clear();
        let is_unreachable = self.is_new && !self.directions.are_known();
        if let Some(name) = ending.or(is_unreachable.then_some("unreachable")) {
            (self.state, self.far, self.ending) = (State::Closed, Far::Nothing, Some((name, detail)));
        } else {
            let until = now + self.retry_ms * (0.5 + js_sys::Math::random());
            (self.state, self.far) = (State::Reconnecting, Far::Waiting { until });
            self.retry_ms = LAST_RETRY_MS.min(self.retry_ms * 2.0);
        }
    }
}

impl<G: Game> Far<G> {
    /// A room in the page has one member, our own client, so it has nobody to refuse.
    fn deliver(&mut self, bytes: &[u8], now: f64) {
        match self {
            Far::Socket { socket, .. } => socket.send(bytes),
            Far::Local { room, has_greeted: true } => drop(room.receive(0, bytes, now)),
            Far::Local { room, has_greeted } => {
                *has_greeted = Greeting::parse(bytes).is_ok_and(|(_, request)| {
                    room.join(
                        Arrival { id: 0, request: &request, fresh_token: String::new(), source: 0 },
                        now,
                    )
                    .is_ok()
                });
            }
            Far::Waiting { .. } | Far::Nothing => {}
        }
    }
}
