//! Carries a client's bytes to a relay, or to a room in the page, through the simulated link.

use crate::{
    characters::characters,
    socket::{Dialler, Socket, SocketEvent},
};
use serde::Serialize;
use warpback_core::{
    Game, Level, Part, Setup,
    driver::{Arrival, Client, CloseCode, Hello, JoinRequest, Lag, Link, Redirects, Room, TextCleaner},
};

const OPEN_TIMEOUT_MS: f64 = 5000.0;
/// While some relay answers, earlier failures count as at most this many, since a dead relay's rooms will soon be free.
const DIRECTED_FAILURES: u32 = 2;
/// How often a spectator asks again for a room that has gone.
const LOOKS: u8 = 4;

/// Close codes after which another attempt would end the same way, by their names in `wasm.d.ts`.
const ENDINGS: [(CloseCode, &str); 18] = [
    (CloseCode::Busy, "busy"),
    (CloseCode::Away, "away"),
    (CloseCode::Malformed, "malformed"),
    (CloseCode::Oversized, "malformed"),
    (CloseCode::Versions, "versions"),
    (CloseCode::UnknownGame, "unknown_game"),
    (CloseCode::NoRoom, "no_room"),
    (CloseCode::Full, "full"),
    (CloseCode::Replaced, "replaced"),
    (CloseCode::BadRoom, "bad_room"),
    (CloseCode::NoMoreWorlds, "no_more_worlds"),
    (CloseCode::BadWorld, "bad_world"),
    (CloseCode::BadLevel, "bad_level"),
    (CloseCode::Kicked, "kicked"),
    (CloseCode::NoSuchCode, "no_such_code"),
    (CloseCode::Guessing, "guessing"),
    (CloseCode::Origin, "origin"),
    (CloseCode::Crashed, "crashed"),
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
    Local {
        room: Box<Room<G>>,
        has_greeted: bool,
    },
    Socket {
        socket: Socket,
        since: f64,
    },
    /// The script has been asked when to try this address.
    Waiting {
        url: String,
    },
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
    directions: Redirects,
    dialler: Dialler,
    /// Attempts that have failed since the last welcome.
    failures: u32,
    looks_left: u8,
    /// No room has welcomed it yet.
    is_new: bool,
}

impl<G: Game> Connection<G> {
    /// With no `url`, the room runs here.
    pub fn open(
        url: Option<String>,
        JoinRequest { seats, level, turn_seconds, .. }: JoinRequest,
        dialler: Dialler,
        client: &mut Client<G>,
        now: f64,
    ) -> Self {
        let seed = || (js_sys::Math::random() * f64::from(u32::MAX)) as u64;
        let (state, far) = if url.is_some() {
            (State::Connecting, Far::Nothing)
        } else {
            client.connect(now);
            let mut room = Box::new(Room::new(
                "offline",
                &Setup::new(G::SEATS.grant(seats), seed()).on(level.and_then(Level::prepare::<G>)),
                TextCleaner(characters),
                now,
            ));
            room.spread_ticks();
            turn_seconds.into_iter().for_each(|seconds| room.set_turn_seconds(seconds));
            (State::Offline, Far::Local { room, has_greeted: false })
        };
        let (up, down) = (Link::new(Lag::default(), seed()), Link::new(Lag::default(), seed()));
        let directions = Redirects::new(url.unwrap_or_default());
        let mut connection = Self {
            state,
            ending: None,
            up,
            down,
            up_bytes: 0.0,
            down_bytes: 0.0,
            far,
            directions,
            dialler,
            failures: 0,
            looks_left: 0,
            is_new: true,
        };
        if state == State::Connecting {
            connection.dial_next(now);
        }
        connection
    }

    /// Makes a room that runs here the world that the browser has stored, if it has one.
    pub fn restore(&mut self, parts: wasm_bindgen::JsValue) {
        let Far::Local { room, .. } = &mut self.far else { return };
        let restored = match serde_wasm_bindgen::from_value::<Vec<Part>>(parts) {
            Ok(parts) if parts.is_empty() => Ok(()),
            Ok(parts) => room.restore(parts, false),
            Err(_) => Err("it is damaged".into()),
        };
        if let Err(cause) = restored {
            self.end("bad_world", cause);
        }
    }

    /// What has changed in the world of a room that runs here.
    pub fn save(&mut self) -> Option<Vec<Part>> {
        let Far::Local { room, .. } = &mut self.far else { return None };
        Some(room.save()).filter(|parts| !parts.is_empty())
    }

    pub fn welcomed(&mut self) {
        if matches!(self.far, Far::Socket { .. }) {
            (self.state, self.failures, self.is_new) = (State::Online, 0, false);
            self.looks_left = LOOKS;
        }
    }

    pub fn hear(&mut self, event: SocketEvent, client: &mut Client<G>, now: f64) {
        match event {
            SocketEvent::Redial { is_worth_trying } => match std::mem::replace(&mut self.far, Far::Nothing) {
                Far::Waiting { url } if is_worth_trying => self.dial(&url, now),
                _ => self.lose("the relay does not answer".into()),
            },
            SocketEvent::Open => client.connect(now),
            SocketEvent::Message(bytes) => self.down.send(now, bytes),
            SocketEvent::Redirects(text) => self.directions.receive(text),
            SocketEvent::Closed { code, reason } => self.hear_close(code, reason, now),
        }
    }

    fn hear_close(&mut self, code: u16, reason: String, now: f64) {
        let is = |refusal| code == refusal as u16;
        let ending = match ENDINGS.iter().find(|(refusal, _)| is(*refusal)) {
            // The page can load other rules only from the relay that it began with.
            Some((CloseCode::Versions | CloseCode::UnknownGame, _))
                if !self.is_new && !self.directions.is_home() =>
            {
                None
            }
            // Someone who had a place keeps trying for it.
            Some((CloseCode::Busy | CloseCode::Away, _)) if !self.is_new => None,
            // A spectator may be back before the players who will open the room again.
            Some((CloseCode::NoRoom | CloseCode::NoSuchCode, _))
                if self.directions.are_known() && self.looks_left > 0 =>
            {
                self.looks_left -= 1;
                None
            }
            ending => ending.map(|(_, name)| *name),
        };
        let may_hop = self.directions.may_hop(is(CloseCode::Elsewhere));
        match ending {
            Some(name) => self.end(name, reason),
            None if may_hop => self.hop(now),
            None => self.lose(reason),
        }
    }

    /// Gives up on a silent socket. Call it after the client's frame, which knows if the page was the one asleep.
    pub fn watch(&mut self, client: &Client<G>, now: f64) {
        if let Far::Socket { socket, since } = &self.far
            && if socket.is_open() { client.is_cut_off(now) } else { now - since > OPEN_TIMEOUT_MS }
        {
            self.lose("the relay does not answer".into());
        }
    }

    /// Moves every message that is due.
    pub fn pump(&mut self, client: &mut Client<G>, now: f64) {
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

    /// Sends what the client has queued at once, past any simulated lag, since the page is about to go.
    pub fn flush(&mut self, client: &mut Client<G>, now: f64) {
        for message in client.take_outgoing() {
            self.far.deliver(&message, now);
        }
    }

    fn dial(&mut self, url: &str, now: f64) {
        match self.dialler.dial(url) {
            Ok(socket) => self.far = Far::Socket { socket, since: now },
            Err(_) => self.lose("the browser will not open this relay's address".into()),
        }
    }

    fn dial_next(&mut self, now: f64) {
        let url = self.directions.take().to_owned();
        self.dial(&url, now);
    }

    /// Goes straight to the relay that this one has sent us to.
    fn hop(&mut self, now: f64) {
        self.hang_up();
        self.failures = self.failures.min(DIRECTED_FAILURES);
        if self.state == State::Online {
            self.state = State::Reconnecting;
        }
        self.dial_next(now);
    }

    /// Tries again later, unless no relay has ever answered.
    fn lose(&mut self, detail: String) {
        if self.is_new && !self.directions.are_known() {
            return self.end("unreachable", detail);
        }
        self.hang_up();
        self.failures = self.failures.saturating_add(1);
        let url = self.directions.take().to_owned();
        self.dialler.ask_to_redial(&url, self.failures);
        (self.state, self.far) = (State::Reconnecting, Far::Waiting { url });
    }

    fn end(&mut self, name: &'static str, detail: String) {
        self.hang_up();
        (self.state, self.ending) = (State::Closed, Some((name, detail)));
    }

    fn hang_up(&mut self) {
        self.far = Far::Nothing;
        self.up.clear();
        self.down.clear();
    }
}

impl<G: Game> Far<G> {
    /// A room in the page has one member, our own client, so it has nobody to refuse.
    fn deliver(&mut self, bytes: &[u8], now: f64) {
        match self {
            Far::Socket { socket, .. } => socket.send(bytes),
            Far::Local { room, has_greeted: true } => drop(room.receive(0, bytes, now)),
            Far::Local { room, has_greeted } => {
                *has_greeted = Hello::parse(bytes).is_ok_and(|(_, request)| {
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
