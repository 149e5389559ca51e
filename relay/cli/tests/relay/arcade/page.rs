//! A stand-in for a browser page: a client that plays on a thread of its own, reconnects, and follows redirects.

use std::{
    net::TcpStream,
    sync::{Arc, Mutex, MutexGuard},
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};
use tokio_tungstenite::tungstenite::{self, Message};
use warpback_core::{
    Game, Stick,
    driver::{Client, CloseCode, JoinRequest, Notice, Redirects},
    math::Vec2,
};
use warpback_games::sumo::Sumo;
use warpback_harness::{Relay, eventually};

/// The longest wait for a message before the next frame is played.
const FRAME: Duration = Duration::from_millis(50);
/// The pause before a reconnection, unless it follows a redirect.
const RETRY: Duration = Duration::from_millis(250);
/// How long the WebSocket handshake may take before the relay counts as dead. A real page waits as long.
const DEAD_AFTER: Duration = Duration::from_secs(5);

/// What a page's thread shares with the test.
pub struct PageState<G: Game> {
    pub client: Client<G>,
    /// Chooses the input for each tick.
    pub controller: fn(&G) -> G::Input,
    /// The relay's address and the room's name for each time that the page was admitted.
    pub welcomes: Vec<(String, String)>,
    pub token: Option<String>,
    /// The score of each finished run, after the number of welcomes that the page had by then.
    pub scores: Vec<(usize, f64)>,
    /// How many connections the page has tried to open.
    pub sockets: usize,
    /// The code and reason of a close after which a page does not reconnect.
    pub final_close: Option<(u16, String)>,
    is_closing: bool,
}

/// A page that plays until it is closed or dropped.
pub struct TestPage<G: Game> {
    state: Arc<Mutex<PageState<G>>>,
    thread: Option<JoinHandle<()>>,
}

/// Returns a request for the room with this name.
pub fn named(room: &str) -> JoinRequest {
    JoinRequest { room: Some(room.into()), ..JoinRequest::default() }
}

impl<G: Game> TestPage<G> {
    pub fn open(relay: &Relay, request: JoinRequest) -> Self {
        Self::open_at(format!("ws://{}/ws", relay.address), request)
    }

    pub fn open_at(url: String, request: JoinRequest) -> Self {
        let state = Arc::new(Mutex::new(PageState {
            client: Client::new(request),
            controller: |_| G::Input::default(),
            welcomes: Vec::new(),
            token: None,
            scores: Vec::new(),
            sockets: 0,
            final_close: None,
            is_closing: false,
        }));
        let player = Self { state: state.clone(), thread: None };
        let thread = thread::spawn(move || player.run(Redirects::new(url)));
        Self { state, thread: Some(thread) }
    }

    /// Returns the shared state. The page stands still while it is held.
    pub fn lock(&self) -> MutexGuard<'_, PageState<G>> {
        self.state.lock().unwrap()
    }

    /// Waits until the page has been admitted `count` times, and checks that it has not given up.
    #[track_caller]
    pub fn await_welcome(&self, count: usize) {
        eventually((true, None), || {
            let page = self.lock();
            (page.welcomes.len() >= count, page.final_close.clone())
        });
    }

    /// Waits until the page gives up, and returns the code and reason of the close.
    #[track_caller]
    pub fn await_final_close(&self) -> (u16, String) {
        eventually(true, || self.lock().final_close.is_some());
        self.lock().final_close.clone().unwrap()
    }

    /// Returns the relay's address and the room's name from the latest welcome.
    pub fn last_welcome(&self) -> (String, String) {
        self.lock().welcomes.last().unwrap().clone()
    }

    /// Checks that the page was admitted only once, has had no desync, and is still being sent ticks.
    #[track_caller]
    pub fn assert_undisturbed(&self) {
        let tick = || self.lock().client.state().map_or(0, |state| state.confirmed.tick);
        let before = tick();
        eventually(true, || tick() > before + 10);
        let page = self.lock();
        assert_eq!((page.welcomes.len(), page.client.stats().desyncs), (1, 0));
    }

    pub fn close(&mut self) {
        if let Some(thread) = self.thread.take() {
            self.state.lock().unwrap_or_else(|it| it.into_inner()).is_closing = true;
            thread.join().ok();
        }
    }

    /// Connects again and again, until the page is closed or a relay refuses it for good.
    fn run(&self, mut redirects: Redirects) {
        let started = Instant::now();
        while !self.lock().is_closing {
            let closed = self.play_connection(&mut redirects, started);
            let closed_with = |wanted| closed.as_ref().is_some_and(|(code, _)| *code == wanted as u16);
            let is_redirect = closed_with(CloseCode::Elsewhere);
            // A page that has been in a world waits for that world's relay to come back.
            let awaits_world = !self.lock().welcomes.is_empty() && closed_with(CloseCode::Away);
            let may_retry = is_redirect || closed_with(CloseCode::Restarting) || awaits_world;
            if closed.is_some() && !may_retry {
                self.lock().final_close = closed;
                return;
            }
            if !redirects.may_hop(is_redirect) {
                thread::sleep(RETRY);
            }
        }
    }

    /// Plays over one connection until it ends. Returns the close frame's code and reason, if there was one.
    fn play_connection(&self, redirects: &mut Redirects, started: Instant) -> Option<(u16, String)> {
        let (url, now) = (redirects.take().to_owned(), || started.elapsed().as_secs_f64() * 1000.0);
        let address = url.split('/').nth(2).unwrap().to_owned();
        self.lock().sockets += 1;
        let tcp = TcpStream::connect(&address).ok()?;
        tcp.set_read_timeout(Some(DEAD_AFTER)).unwrap();
        let (mut socket, _) = tungstenite::client(url, tcp).ok()?;
        socket.get_ref().set_read_timeout(Some(FRAME)).unwrap();
        let hello = {
            let client = &mut self.lock().client;
            client.connect(now());
            client.take_outgoing()
        };
        for message in hello {
            socket.send(Message::binary(message)).ok();
        }
        loop {
            let received = socket.read();
            let page = &mut *self.lock();
            match received {
                _ if page.is_closing => return None,
                Ok(Message::Binary(bytes)) => page.client.receive(&bytes, now()),
                Ok(Message::Text(text)) => redirects.receive(text.to_string()),
                Ok(Message::Close(frame)) => return frame.map(|it| (it.code.into(), it.reason.to_string())),
                Ok(_) => {}
                Err(tungstenite::Error::Io(error))
                    if error.kind() == std::io::ErrorKind::WouldBlock && !page.client.is_cut_off(now()) => {}
                Err(_) => return None,
            }
            page.client.frame(now(), &mut |game, _| (page.controller)(game));
            for notice in page.client.take_notices() {
                match notice {
                    Notice::Welcome { room, token, .. } => {
                        page.welcomes.push((address.clone(), room));
                        page.token = token;
                    }
                    Notice::GameOver(standing) => page.scores.push((page.welcomes.len(), standing.score)),
                    _ => {}
                }
            }
            for message in page.client.take_outgoing() {
                socket.send(Message::binary(message)).ok();
            }
        }
    }
}

impl TestPage<Sumo> {
    /// Ends the run by rolling off the platform, and returns the score.
    pub fn fall(&self) -> f64 {
        self.lock().controller = |_| warpback_games::sumo::Input { stick: Stick::new(Vec2::X), turbo: true };
        eventually(false, || self.lock().scores.is_empty());
        let page = &mut *self.lock();
        page.controller = |_| Default::default();
        page.scores[0].1
    }
}

impl<G: Game> Drop for TestPage<G> {
    fn drop(&mut self) {
        self.close();
    }
}
