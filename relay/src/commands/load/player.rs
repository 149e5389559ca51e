//! One scripted player on a real socket. It acts when a batch comes, so in real time it needs no timer.

use crate::system::secret;
use anyhow::{Context, anyhow, bail, ensure};
use futures::{SinkExt, StreamExt};
use std::{
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};
use tokio::{
    sync::{mpsc, watch},
    time::timeout,
};
use tokio_tungstenite::{
    connect_async_with_config,
    tungstenite::{
        Message,
        protocol::{CloseFrame, WebSocketConfig},
    },
};
use warpback_core::{
    Device, Game,
    driver::{
        Client, ClientMessage, CloseCode, Controller, JoinRequest, LoadClient, Redirects, Script, encode,
    },
};

/// A relay that says nothing for this long has dropped the client.
const SILENCE_TIMEOUT: Duration = Duration::from_secs(10);
/// The wait between attempts, while a player is on its way to another relay.
const RETRY: Duration = Duration::from_millis(250);
/// How often a player presses "again", in case their run is over.
const AGAIN_MS: f64 = 2000.0;
/// A room of turns is quiet while a player thinks, so the player needs frames of its own.
const THINKING_FRAME: Duration = Duration::from_millis(20);

#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    Joining,
    Measuring,
    Over,
}

/// What all the players share.
pub struct Crowd<G: Game> {
    url: String,
    script: Script<G>,
    clients: u32,
    /// What each verifying player holds, for the others to copy.
    inputs: Vec<Mutex<G::Input>>,
}

impl<G: Game> Crowd<G> {
    pub fn new(url: String, script: Script<G>, clients: u32, verifying: u32) -> Self {
        Self { url, script, clients, inputs: (0..verifying.min(clients)).map(|_| Mutex::default()).collect() }
    }

    /// The players are split into groups. The first of each group verifies, and the others copy its input.
    fn group_of(&self, number: u32) -> usize {
        number as usize * self.inputs.len() / self.clients as usize
    }

    fn input(&self, number: u32) -> MutexGuard<'_, G::Input> {
        self.inputs[self.group_of(number)].lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// What was measured from the first batch to the last, leaving out any time between rooms.
#[derive(Clone, Copy, Default)]
pub struct Span {
    pub seconds: f64,
    pub ticks: u32,
    pub down_bytes: usize,
    pub up_bytes: usize,
}

#[derive(Default)]
pub struct Outcome {
    pub has_joined: bool,
    pub verifies: bool,
    pub span: Option<Span>,
    pub desyncs: u32,
    pub warps: u32,
    /// How often it was sent from a room to another relay or to a restart, and the longest that it was then without one.
    pub moves: u32,
    pub longest_move: Duration,
    /// How often it did not get its own seat back after that.
    pub seats_lost: u32,
    pub fault: Option<String>,
}

struct LoadPlayer<G: Game> {
    number: u32,
    crowd: Arc<Crowd<G>>,
    client: Client<G>,
    /// What it asked for, with the room and the token that it was last given.
    request: JoinRequest,
    controller: Controller<G>,
    load_client: LoadClient<G>,
    again_at: f64,
    started: Instant,
    redirects: Redirects,
    /// When it was redirected, for as long as it is not in a room again.
    sent_at: Option<Instant>,
    joining: Option<mpsc::Sender<()>>,
    outcome: Outcome,
}

pub async fn play<G: Game>(
    number: u32,
    crowd: Arc<Crowd<G>>,
    joining: mpsc::Sender<()>,
    phase: watch::Receiver<Phase>,
) -> Outcome {
    let device = if crowd.group_of(number).is_multiple_of(2) { Device::Keys } else { Device::Stick };
    let verifies = number == 0 || crowd.group_of(number) != crowd.group_of(number - 1);
    let request = JoinRequest {
        name: format!("Load {}", number + 1),
        // Scripted players change a world, so they keep out of the public one.
        room: G::LASTS.then(|| format!("load-{}", 1 + number / u32::from(G::SEATS.most()))),
        unranked: true,
        secret: Some(secret()),
        ..JoinRequest::default()
    };
    let mut player = LoadPlayer {
        number,
        controller: (crowd.script)(device, number.into()),
        redirects: Redirects::new(crowd.url.clone()),
        crowd,
        client: Client::new(request.clone()),
        request,
        load_client: LoadClient::default(),
        again_at: 0.0,
        started: Instant::now(),
        sent_at: None,
        joining: Some(joining),
        outcome: Outcome { verifies, ..Outcome::default() },
    };
    let fault = player.run(&phase).await.err().map(|error| error.to_string());
    let stats = player.client.stats();
    Outcome { fault, desyncs: stats.desyncs, warps: stats.warps, ..player.outcome }
}

impl<G: Game> LoadPlayer<G> {
    /// Follows the relays' redirects, as a page does. A connection that is simply lost is a fault.
    async fn run(&mut self, phase: &watch::Receiver<Phase>) -> anyhow::Result<()> {
        loop {
            let (fault, was_sent) = match self.visit(phase).await {
                Ok(None) => return Ok(()),
                Ok(Some(CloseFrame { code, reason })) => {
                    let is = |wanted| u16::from(code) == wanted as u16;
                    if (is(CloseCode::Elsewhere) || is(CloseCode::Restarting)) && self.sent_at.is_none() {
                        self.sent_at = Some(Instant::now());
                        self.outcome.moves += u32::from(self.outcome.has_joined);
                    }
                    ensure!(
                        [CloseCode::Elsewhere, CloseCode::Restarting, CloseCode::Away].into_iter().any(is),
                        reason
                    );
                    (anyhow!(reason), is(CloseCode::Elsewhere))
                }
                Err(error) => (error, false),
            };
            if self.sent_at.is_none_or(|sent_at| sent_at.elapsed() > SILENCE_TIMEOUT) {
                return Err(fault);
            } else if !self.redirects.may_hop(was_sent) {
                tokio::time::sleep(RETRY).await;
            }
        }
    }

    /// Plays on one socket, until the relay closes it or the test is over.
    async fn visit(&mut self, phase: &watch::Receiver<Phase>) -> anyhow::Result<Option<CloseFrame>> {
        let config = WebSocketConfig::default().read_buffer_size(4096);
        let connecting = connect_async_with_config(self.redirects.take(), Some(config), true);
        let (mut socket, _) =
            timeout(SILENCE_TIMEOUT, connecting).await.context("the relay does not answer")??;
        let started = self.started;
        let now = || started.elapsed().as_secs_f64() * 1000.0;
        self.load_client = LoadClient::default();
        self.client.connect(now());
        let mut outgoing = self.client.take_outgoing();
        let mut last = None;
        while *phase.borrow() != Phase::Over || self.sent_at.is_some() {
            for message in outgoing.drain(..) {
                if let Some(span) = &mut self.outcome.span {
                    span.up_bytes += message.len();
                }
                // The relay's reason for closing may be waiting to be read.
                socket.send(Message::binary(message)).await.ok();
            }
            let received = match timeout(
                if self.client.expects_steady_batches() { SILENCE_TIMEOUT } else { THINKING_FRAME },
                socket.next(),
            )
            .await
            {
                Ok(received) => received,
                Err(_) if !self.client.expects_steady_batches() && !self.client.is_cut_off(now()) => {
                    outgoing = self.act(now());
                    continue;
                }
                Err(_) => bail!("the relay went silent"),
            };
            let bytes = match received.ok_or(anyhow!("the socket closed"))?? {
                Message::Binary(bytes) => bytes,
                Message::Text(text) => {
                    self.redirects.receive(text.to_string());
                    continue;
                }
                Message::Close(frame) => return frame.context("closed").map(Some),
                _ => continue,
            };
            let now = now();
            outgoing = self.answer(&bytes, now);

            let Some(tick) = self.load_client.tick() else { continue };
            if let Some(sent_at) = self.sent_at.take().filter(|_| self.outcome.has_joined) {
                self.outcome.longest_move = self.outcome.longest_move.max(sent_at.elapsed());
            }
            self.outcome.has_joined |= self.joining.take().is_some();
            if *phase.borrow() == Phase::Measuring {
                let (then, last_tick) = last.replace((now, tick)).unwrap_or((now, tick));
                let span = self.outcome.span.get_or_insert_default();
                span.seconds += (now - then) / 1000.0;
                span.ticks += tick.saturating_sub(last_tick);
                span.down_bytes += bytes.len();
            }
        }
        Ok(None)
    }

    fn answer(&mut self, bytes: &[u8], now: f64) -> Vec<Vec<u8>> {
        let report = self.load_client.answer(bytes, *self.crowd.input(self.number), now);
        if let Some((room, token)) = self.load_client.take_welcome() {
            self.outcome.seats_lost += u32::from(self.request.token.is_some() && self.request.token != token);
            (self.request.room, self.request.token) = (Some(room), token);
            // This client is given no messages, so it learns in this way where to go back to.
            if !self.outcome.verifies {
                self.client = Client::new(self.request.clone());
            }
        }
        if !self.outcome.verifies {
            let again = G::again()
                .filter(|_| self.presses_again(now))
                .map(|again| encode(&ClientMessage::<G>::Command(again)));
            return report.into_iter().chain(again).collect();
        }
        self.client.receive(bytes, now);
        self.act(now)
    }

    fn presses_again(&mut self, now: f64) -> bool {
        let is_due = now >= self.again_at;
        self.again_at = if is_due { now + AGAIN_MS } else { self.again_at };
        is_due
    }

    fn act(&mut self, now: f64) -> Vec<Vec<u8>> {
        let seat = self.client.seat().unwrap_or_default();
        self.client.frame(now, &mut |game, tick| {
            let input = (self.controller)(game, seat, tick);
            *self.crowd.input(self.number) = input;
            input
        });
        if self.presses_again(now) {
            self.client.again();
        }
        self.client.take_notices();
        self.client.take_outgoing()
    }
}
