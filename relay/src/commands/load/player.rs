//! One scripted player on real sockets. It acts when a batch comes, so in real time it needs no timer
//! unless it is asked to predict as a page does.

use super::sockets::{Received, Sockets};
use crate::system::{random, secret};
use anyhow::{Context, anyhow, ensure};
use futures::future::OptionFuture;
use std::{
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};
use tokio::{
    sync::{mpsc, watch},
    time::{Interval, MissedTickBehavior, timeout},
};
use tokio_tungstenite::tungstenite::protocol::CloseFrame;
use warpback_core::{
    Device, Game,
    driver::{
        Client, ClientMessage, CloseCode, JoinRequest, LoadClient, PredictionStats, Punctuality, Redirects,
        Script, ScriptedPlayer, encode, tick_ms,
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
const PAGE_FRAME: Duration = Duration::from_micros(16_667);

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
    /// How many sockets each player keeps.
    pub sockets: usize,
    /// Whether the verifying players run frames as a page does, and keep their prediction errors.
    pub predicts: bool,
    /// What each verifying player holds, for the others to copy.
    inputs: Vec<Mutex<G::Input>>,
}

impl<G: Game> Crowd<G> {
    pub fn new(url: String, script: Script<G>, clients: u32, verifying: u32) -> Self {
        Self {
            url,
            script,
            clients,
            sockets: 1,
            predicts: false,
            inputs: (0..verifying.min(clients)).map(|_| Mutex::default()).collect(),
        }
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
    /// The sum of the seconds for which each socket was open.
    pub socket_seconds: f64,
}

#[derive(Default)]
pub struct Outcome {
    pub has_joined: bool,
    pub verifies: bool,
    pub span: Option<Span>,
    /// It is measured only if the player verifies, in a real-time game.
    pub punctuality: Punctuality,
    pub stats: PredictionStats,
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
    script: ScriptedPlayer<G>,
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
        page: verifies.then(random),
        ..JoinRequest::default()
    };
    let mut player = LoadPlayer {
        number,
        script: (crowd.script)(device, number.into()),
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
    Outcome { fault, stats: player.client.stats().clone(), ..player.outcome }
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

    /// Plays on one connection, until the relay closes it or the test is over.
    async fn visit(&mut self, phase: &watch::Receiver<Phase>) -> anyhow::Result<Option<CloseFrame>> {
        let is_steady = self.client.expects_steady_batches();
        let count = if is_steady { self.crowd.sockets } else { 1 };
        let connecting = Sockets::connect(self.redirects.take().into(), count);
        let mut sockets =
            timeout(SILENCE_TIMEOUT, connecting).await.context("the relay does not answer")??;
        let started = self.started;
        let now = || started.elapsed().as_secs_f64() * 1000.0;
        self.load_client = LoadClient::default();
        self.client.connect(now());
        let mut outgoing = self.client.take_outgoing();
        let (mut last, mut down_bytes) = (None, 0);
        let mut frames = self.frames();
        self.outcome.punctuality.interrupt();
        while *phase.borrow() != Phase::Over || self.sent_at.is_some() {
            let up_bytes = sockets.send(outgoing.drain(..)).await;
            if let Some(span) = &mut self.outcome.span {
                span.up_bytes += up_bytes;
            }
            let received = tokio::select! {
                biased;
                received = timeout(SILENCE_TIMEOUT, sockets.receive(&mut down_bytes)) => {
                    received.context("the relay went silent")??
                }
                Some(_) = OptionFuture::from(frames.as_mut().map(Interval::tick)) => {
                    ensure!(!self.client.is_cut_off(now()), "the relay went silent");
                    outgoing = self.act(now());
                    continue;
                }
            };
            let bytes = match received {
                Received::Message(bytes) => bytes,
                Received::Redirects(text) => {
                    self.redirects.receive(text);
                    continue;
                }
                Received::Closed(frame) => return Ok(Some(frame)),
            };
            let (now, down_bytes) = (now(), std::mem::take(&mut down_bytes));
            outgoing = self.answer(&bytes, now);

            let Some(tick) = self.load_client.tick() else { continue };
            if let Some(sent_at) = self.sent_at.take().filter(|_| self.outcome.has_joined) {
                self.outcome.longest_move = self.outcome.longest_move.max(sent_at.elapsed());
            }
            self.outcome.has_joined = true;
            sockets.tend().await;
            if !sockets.are_being_added() {
                self.joining = None;
            }
            if *phase.borrow() == Phase::Measuring {
                let (then, last_tick) = last.replace((now, tick)).unwrap_or((now, tick));
                let span = self.outcome.span.get_or_insert_default();
                span.seconds += (now - then) / 1000.0;
                span.ticks += tick.saturating_sub(last_tick);
                span.down_bytes += down_bytes;
                span.socket_seconds += sockets.count() as f64 * (now - then) / 1000.0;
                if self.crowd.predicts {
                    self.client.keep_samples();
                }
                if self.outcome.verifies && is_steady && tick != last_tick {
                    self.outcome.punctuality.record(f64::from(tick) * tick_ms::<G>(), now);
                }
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
        if self.crowd.predicts { Vec::new() } else { self.act(now) }
    }

    /// Returns the timer of the player's frames, if messages alone are not enough to drive it.
    fn frames(&self) -> Option<Interval> {
        let period = if !self.client.expects_steady_batches() {
            THINKING_FRAME
        } else if self.crowd.predicts && self.outcome.verifies {
            PAGE_FRAME
        } else {
            return None;
        };
        let mut frames = tokio::time::interval(period);
        frames.set_missed_tick_behavior(MissedTickBehavior::Skip);
        Some(frames)
    }

    fn presses_again(&mut self, now: f64) -> bool {
        let is_due = now >= self.again_at;
        self.again_at = if is_due { now + AGAIN_MS } else { self.again_at };
        is_due
    }

    fn act(&mut self, now: f64) -> Vec<Vec<u8>> {
        let seat = self.client.seat().unwrap_or_default();
        self.client.frame(now, &mut |game, tick| {
            let input = (self.script.controller)(game, seat, tick);
            *self.crowd.input(self.number) = input;
            input
        });
        // Someone who is watching a closed match has nothing to ask for.
        for command in self.script.take_commands() {
            self.client.command(command).ok();
        }
        if self.presses_again(now) {
            self.client.again();
        }
        self.client.take_notices();
        self.client.take_outgoing()
    }
}
