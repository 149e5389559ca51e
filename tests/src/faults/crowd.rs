//! Clients that reconnect as real pages do, and the faults that are injected into them.

use super::restarting::{Omission, Restarter, Stop};
use warpback_core::{
    Device, Dice, Scripted,
    driver::{CloseCode, ConnectionId, JoinRequest, Lag, Loss, Peer, SimulatedSockets, Stepper, scripted},
};

const STEP_MS: u32 = 100;
const FAULT_CHANCE: f32 = 0.35;
/// After each step, the chances that the room is written to the disk, and that such a write is a checkpoint.
const SAVE_CHANCE: f32 = 0.2;
const CHECKPOINT_CHANCE: f32 = 0.1;
const MAX_CLIENTS: usize = 6;
/// A pause that is longer than a room keeps a disconnected player's seat.
pub const LONG_PAUSE_MS: f64 = 25_000.0;

/// The fault that a client has now. A number is the time on the room's clock at which the fault ends.
#[derive(Clone, Copy, PartialEq)]
enum State {
    Healthy,
    Closed(f64),
    Hidden(f64),
    Frozen(f64),
    Gone,
}

/// A room and its clients, with a seeded source of faults.
pub struct Crowd<G: Scripted> {
    pub stepper: Stepper<G>,
    pub restarter: Restarter<G>,
    /// Each client's state, and whether it is a spectator.
    states: Vec<(State, bool)>,
    /// Connections that a client gave up without closing them, each with that client's index.
    abandoned: Vec<(usize, ConnectionId)>,
    dice: Dice,
    loses_closes: bool,
}

impl<G: Scripted> Crowd<G> {
    pub fn new(seats: u16, seed: u64, loses_closes: bool, omission: Option<Omission<G>>) -> Self {
        let mut stepper = Stepper::new(seats, seed);
        let mut crowd = Self {
            restarter: Restarter::new(&mut stepper, omission),
            stepper,
            states: Vec::new(),
            abandoned: Vec::new(),
            dice: Dice::new(seed),
            loses_closes,
        };
        [false; 2].into_iter().for_each(|spectate| crowd.join(spectate));
        crowd
    }

    /// Returns the clients that have not left, with their indices.
    pub fn present(&self) -> impl Iterator<Item = (usize, &Peer<G>)> {
        self.stepper.peers.iter().enumerate().filter(|(index, _)| self.states[*index].0 != State::Gone)
    }

    pub fn run(&mut self, ms: u32, is_faulty: bool) -> Result<(), String> {
        for _ in 0..ms / STEP_MS {
            if is_faulty && self.dice.chance(FAULT_CHANCE) {
                self.inject_fault();
            }
            self.stepper.run(STEP_MS);
            self.stepper.room.take_events();
            if self.dice.chance(SAVE_CHANCE) {
                self.restarter.save(&mut self.stepper, self.dice.chance(CHECKPOINT_CHANCE));
            }
            (0..self.states.len()).try_for_each(|index| self.update_client(index))?;
        }
        Ok(())
    }

    /// Ends every fault. A client that still has a connection keeps it.
    pub fn end_faults(&mut self) {
        for (peer, (state, _)) in self.stepper.peers.iter_mut().zip(&mut self.states) {
            for link in [&mut peer.up, &mut peer.down] {
                (link.lag, link.loss) = Default::default();
                link.stall_until(self.stepper.now);
            }
            if let State::Closed(until) | State::Hidden(until) | State::Frozen(until) = state {
                *until = 0.0;
            }
        }
    }

    /// Stops the room at some tick, and resumes it. Each client that was connected comes back within a second.
    pub fn restart(&mut self, stop: Stop) {
        self.stepper.run(self.dice.below(STEP_MS));
        self.restarter.restart(&mut self.stepper, stop);
        self.abandoned.clear();
        for (peer, (state, _)) in self.stepper.peers.iter_mut().zip(&mut self.states) {
            if *state != State::Gone && peer.fault.is_none() {
                *state = State::Closed(self.stepper.now + f64::from(self.dice.between(0.0, 1000.0)));
                peer.is_frozen = false;
                peer.client.set_hidden(false, peer.clock_ms);
            }
        }
    }

    /// Makes every clock jump, as when the whole machine sleeps.
    pub fn pause(&mut self, ms: f64) {
        self.stepper.now += ms;
        self.stepper.peers.iter_mut().for_each(|peer| peer.clock_ms += ms);
    }

    pub fn leave(&mut self, index: usize) {
        if !self.loses_closes {
            self.stepper.disconnect(index);
            // If the client's last hello never arrived, nothing has replaced its older connections. A real relay would
            // end them when they missed its pings.
            for (_, id) in self.abandoned.extract_if(.., |(client, _)| *client == index) {
                self.stepper.room.leave(id, self.stepper.now);
            }
        }
        (self.states[index].0, self.stepper.peers[index].is_frozen) = (State::Gone, true);
    }

    fn random_lag(&mut self) -> Lag {
        let worst = if self.dice.chance(0.2) { 1500.0 } else { 300.0 };
        Lag {
            rtt_ms: self.dice.between(0.0, worst).into(),
            jitter_ms: self.dice.between(0.0, worst / 3.0).into(),
        }
    }

    fn random_loss(&mut self) -> Loss {
        let burst_ms = if self.dice.chance(0.5) { self.dice.between(20.0, 200.0) } else { 0.0 };
        Loss { percent: self.dice.between(0.0, 10.0).into(), burst_ms: burst_ms.into() }
    }

    fn join(&mut self, spectate: bool) {
        let number = self.states.len();
        let request = JoinRequest {
            name: format!("P{number}"),
            spectate,
            token: Some(format!("own-{number:028}")),
            ..JoinRequest::default()
        };
        let (lag, device) = (self.random_lag(), [Device::Keys, Device::Stick][number % 2]);
        self.stepper.add(request, lag);
        self.stepper.peers[number].controller = scripted::<G>(device, self.dice.below(u32::MAX).into());
        // Half of the clients add sockets as a page does. A run is too short for that to give many of them three or four.
        let pinned = self.dice.chance(0.5).then(|| 2 + self.dice.below(3) as usize);
        self.stepper.peers[number].sockets = SimulatedSockets::new(pinned);
        self.states.push((State::Healthy, spectate));
    }

    fn inject_fault(&mut self) {
        let (index, lag) = (self.dice.below(self.states.len() as u32) as usize, self.random_lag());
        let loss = self.random_loss();
        let longest = if self.dice.chance(0.25) { 8000.0 } else { 1500.0 };
        let until = self.stepper.now + f64::from(self.dice.between(0.0, longest));
        let (peer, (state, _)) = (&mut self.stepper.peers[index], &mut self.states[index]);
        match self.dice.below(20) {
            _ if *state == State::Gone => {}
            0 | 1 => (peer.up.lag, peer.down.lag) = (lag, lag),
            2 => peer.up.stall_until(until),
            3 => peer.down.stall_until(until),
            4 => [&mut peer.up, &mut peer.down].into_iter().for_each(|link| link.stall_until(until)),
            5 => {
                (peer.clock_rate, peer.frame_ms) =
                    (self.dice.between(0.98, 1.02).into(), self.dice.between(7.0, 60.0).into())
            }
            6 if *state == State::Healthy => {
                *state = State::Hidden(until);
                peer.client.set_hidden(true, peer.clock_ms);
            }
            7 if *state == State::Healthy => (*state, peer.is_frozen) = (State::Frozen(until), true),
            8 if *state == State::Healthy => {
                *state = State::Closed(until);
                peer.down.clear();
                self.stepper.disconnect(index);
            }
            9 if *state == State::Healthy => self.reconnect(index),
            10 if self.states.len() < MAX_CLIENTS => {
                let spectate = self.dice.chance(0.3);
                self.join(spectate);
            }
            // The first client stays, so that there is always one to compare with the room.
            11 if index > 0 && self.dice.chance(0.5) => self.leave(index),
            12 if self.dice.chance(0.2) => self.pause(LONG_PAUSE_MS),
            13 if !self.loses_closes && self.dice.chance(0.4) => {
                let stop = [Stop::Clean, Stop::KilledAfterWrite, Stop::Killed][self.dice.below(3) as usize];
                self.restart(stop);
            }
            14 | 15 => (peer.up.loss, peer.down.loss) = (loss, loss),
            16..=18 => {
                let sockets = peer.sockets.ids();
                match sockets.get(self.dice.below(sockets.len() as u32) as usize) {
                    Some(&socket) if self.dice.chance(0.5) => peer.sockets.close(socket, peer.clock_ms),
                    Some(&socket) => peer.sockets.silence(socket),
                    None => {}
                }
            }
            19 => peer.sockets.are_refused = self.dice.chance(0.5),
            _ => {}
        }
    }

    /// Opens a new connection. A player's old one stays open until the token replaces it. A spectator has no token, so
    /// its old one is closed here, as the relay's pings would close it.
    fn reconnect(&mut self, index: usize) {
        if self.states[index].1 {
            self.stepper.disconnect(index);
        }
        self.abandoned.extend(self.stepper.connect(index).map(|id| (index, id)));
    }

    /// Does what a page would do now: recover from a fault that is over, reconnect after silence, or play again.
    fn update_client(&mut self, index: usize) -> Result<(), String> {
        let (peer, (state, _), now) =
            (&mut self.stepper.peers[index], &mut self.states[index], self.stepper.now);
        peer.notices.clear();
        match (*state, peer.fault) {
            (State::Gone, _) => {}
            (_, Some(fault)) if fault.0 == CloseCode::Full => self.leave(index),
            (_, Some(fault)) => return Err(format!("the room closed honest page {index}: {}", fault.1)),
            (State::Healthy, _) if peer.client.is_cut_off(peer.clock_ms) || !peer.sockets.are_whole() => {
                self.reconnect(index)
            }
            (State::Healthy, _) => peer.client.again(),
            (State::Hidden(until), _) if now >= until => {
                *state = State::Healthy;
                peer.client.set_hidden(false, peer.clock_ms);
            }
            (State::Frozen(until), _) if now >= until => (*state, peer.is_frozen) = (State::Healthy, false),
            (State::Closed(until), _) if now >= until => {
                *state = State::Healthy;
                self.stepper.connect(index);
            }
            _ => {}
        }
        Ok(())
    }
}
