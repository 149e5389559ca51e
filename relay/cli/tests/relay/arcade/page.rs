//! A client that plays on a thread of its own, and follows the relays' directions as a page does.

use super::*;
use std::{
    sync::{Arc, Mutex, MutexGuard},
    thread::{self, JoinHandle},
};
use warpback_core::driver::{CloseCode, Redirects};

const FRAME: Duration = Duration::from_millis(50);
const RETRY: Duration = Duration::from_millis(200);
/// As a page's.
const DEAD_AFTER: Duration = Duration::from_secs(5);

pub struct Seen<G: Game> {
    pub client: Client<G>,
    pub hands: fn(&G) -> G::Input,
    /// Each one's relay and room.
    pub welcomes: Vec<(String, String)>,
    pub token: Option<String>,
    /// Each with the count of welcomes before it.
    pub scores: Vec<(usize, f64)>,
    pub sockets: usize,
    /// A close that no page would try again after.
    pub ending: Option<(u16, String)>,
    is_closing: bool,
}

pub struct Page<G: Game>(Arc<Mutex<Seen<G>>>, Option<JoinHandle<()>>);

pub fn named(room: &str) -> JoinRequest {
    JoinRequest { room: Some(room.into()), ..JoinRequest::default() }
}

impl<G: Game> Page<G> {
    pub fn open(relay: &Relay, request: JoinRequest) -> Self {
        Self::open_at(format!("ws://{}/ws", relay.address), request)
    }

    pub fn open_at(url: String, request: JoinRequest) -> Self {
        let (welcomes, token, scores, sockets, ending, is_closing) = Default::default();
        let (client, hands): (_, fn(&G) -> _) = (Client::new(request), |_| G::Input::default());
        let seen = Arc::new(Mutex::new(Seen {
            client,
            hands,
            welcomes,
            token,
            scores,
            sockets,
            ending,
            is_closing,
        }));
        let shared = Self(seen.clone(), None);
        Self(seen, Some(thread::spawn(move || shared.run(Redirects::new(url)))))
    }

    pub fn seen(&self) -> MutexGuard<'_, Seen<G>> {
        self.0.lock().unwrap()
    }

    #[track_caller]
    pub fn await_welcome(&self, count: usize) {
        eventually((true, None), || {
            let seen = self.seen();
            (seen.welcomes.len() >= count, seen.ending.clone())
        });
    }

    #[track_caller]
    pub fn await_ending(&self) -> (u16, String) {
        eventually(true, || self.seen().ending.is_some());
        self.seen().ending.clone().unwrap()
    }

    /// Its relay's address, and the room.
    pub fn last_welcome(&self) -> (String, String) {
        self.seen().welcomes.last().unwrap().clone()
    }

    pub fn people(&self) -> usize {
        self.seen().client.people().len()
    }

    /// It has been welcomed once, has kept in step, and is still being sent ticks.
    #[track_caller]
    pub fn assert_undisturbed(&self) {
        let tick = || self.seen().client.state().map_or(0, |picture| picture.confirmed.tick);
        let before = tick();
        eventually(true, || tick() > before + 10);
        let seen = self.seen();
        assert_eq!((seen.welcomes.len(), seen.client.stats().desyncs), (1, 0));
    }

    pub fn close(&mut self) {
        if let Some(thread) = self.1.take() {
            self.0.lock().unwrap_or_else(|it| it.into_inner()).is_closing = true;
            thread.join().ok();
        }
    }

    fn run(&self, mut directions: Redirects) {
        let started = Instant::now();
        while !self.seen().is_closing {
            let closed = self.visit(&mut directions, started);
            let is = |refusal| closed.as_ref().is_some_and(|(code, _)| *code == refusal as u16);
            let waits_for_it = !self.seen().welcomes.is_empty() && is(CloseCode::Away);
            if closed.is_some() && !(is(CloseCode::Elsewhere) || is(CloseCode::Restarting) || waits_for_it) {
                return self.seen().ending = closed;
            } else if !directions.may_hop(is(CloseCode::Elsewhere)) {
                thread::sleep(RETRY);
            }
        }
    }

    /// Returns the close, if there was one.
    fn visit(&self, directions: &mut Redirects, started: Instant) -> Option<(u16, String)> {
        let (url, now) = (directions.take().to_owned(), || started.elapsed().as_secs_f64() * 1000.0);
        let address = url.split('/').nth(2).unwrap().to_owned();
        self.seen().sockets += 1;
        let tcp = TcpStream::connect(&address).ok()?;
        tcp.set_read_timeout(Some(DEAD_AFTER)).unwrap();
        let (mut socket, _) = tungstenite::client(url, tcp).ok()?;
        socket.get_ref().set_read_timeout(Some(FRAME)).unwrap();
        let greeting = {
            let client = &mut self.seen().client;
            client.connect(now());
            client.take_outgoing()
        };
        greeting.into_iter().for_each(|message| drop(socket.send(Message::binary(message))));
        loop {
            let heard = socket.read();
            let seen = &mut *self.seen();
            match heard {
                _ if seen.is_closing => return None,
                Ok(Message::Binary(bytes)) => seen.client.receive(&bytes, now()),
                Ok(Message::Text(text)) => directions.receive(text.to_string()),
                Ok(Message::Close(frame)) => return frame.map(|it| (it.code.into(), it.reason.to_string())),
                Ok(_) => {}
                Err(tungstenite::Error::Io(error))
                    if error.kind() == std::io::ErrorKind::WouldBlock && !seen.client.is_cut_off(now()) => {}
                Err(_) => return None,
            }
            seen.client.frame(now(), &mut |game, _| (seen.controller)(game));
            for notice in seen.client.take_notices() {
                match notice {
                    Notice::Welcome { room, token, .. } => {
                        seen.welcomes.push((address.clone(), room));
                        seen.token = token;
                    }
                    Notice::GameOver(standing) => seen.scores.push((seen.welcomes.len(), standing.score)),
                    _ => {}
                }
            }
            seen.client
                .take_outgoing()
                .into_iter()
                .for_each(|message| drop(socket.send(Message::binary(message))));
        }
    }
}

impl Page<Sumo> {
    /// Rolls off the platform, and returns the score.
    pub fn fall(&self) -> f64 {
        use warpback_core::{Stick, math::Vec2};
        self.seen().controller = |_| warpback_games::sumo::Input { stick: Stick::new(Vec2::X), turbo: true };
        eventually(false, || self.seen().scores.is_empty());
        let seen = &mut *self.seen();
        seen.controller = |_| Default::default();
        seen.scores[0].1
    }
}

impl<G: Game> Drop for Page<G> {
    fn drop(&mut self) {
        self.close();
    }
}
