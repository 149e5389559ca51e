//! Pages that reconnect as real ones do, and the faults that befall them.

use warpback_core::{
    Device, Dice, Scripted,
    driver::{CloseCode, ConnectionId, JoinRequest, Lag, Peer, Stepper, scripted},
};

const STEP_MS: u32 = 100;
const FAULT_CHANCE: f32 = 0.25;
const MAX_PAGES: usize = 6;
/// Longer than a seat is kept.
pub const LONG_PAUSE_MS: f64 = 25_000.0;

#[derive(Clone, Copy, PartialEq)]
enum State {
    Well,
    /// Each lasts until that time.
    Closed(f64),
    Hidden(f64),
    Frozen(f64),
    Gone,
}

pub struct Crowd<G: Scripted> {
    pub stepper: Stepper<G>,
    /// For each page, with whether it only watches.
    states: Vec<(State, bool)>,
    /// Connections that a page gave up without a close, with that page.
    abandoned: Vec<(usize, ConnectionId)>,
    dice: Dice,
    loses_closes: bool,
}

impl<G: Scripted> Crowd<G> {
    pub fn new(seats: u16, seed: u64, loses_closes: bool) -> Self {
        let mut crowd = Self {
            stepper: Stepper::new(seats, seed),
            states: Vec::new(),
            abandoned: Vec::new(),
            dice: Dice::new(seed),
            loses_closes,
        };
        [false; 2].into_iter().for_each(|spectate| crowd.join(spectate));
        crowd
    }

    /// The pages that have not left, with their numbers.
    pub fn present(&self) -> impl Iterator<Item = (usize, &Peer<G>)> {
        self.stepper.peers.iter().enumerate().filter(|(index, _)| self.states[*index].0 != State::Gone)
    }

    pub fn run(&mut self, ms: u32, is_faulty: bool) -> Result<(), String> {
        for _ in 0..ms / STEP_MS {
            if is_faulty && self.dice.chance(FAULT_CHANCE) {
                self.strike();
            }
            self.stepper.run(STEP_MS);
            self.stepper.room.take_events();
            (0..self.states.len()).try_for_each(|index| self.tend(index))?;
        }
        Ok(())
    }

    /// Ends every fault, without a new connection for a page that has one.
    pub fn mend(&mut self) {
        for (peer, (state, _)) in self.stepper.peers.iter_mut().zip(&mut self.states) {
            for link in [&mut peer.up, &mut peer.down] {
                link.lag = Lag::default();
                link.stall_until(self.stepper.now);
            }
            if let State::Closed(until) | State::Hidden(until) | State::Frozen(until) = state {
                *until = 0.0;
            }
        }
    }

    /// The whole machine sleeps, and every clock jumps.
    pub fn pause(&mut self, ms: f64) {
        self.stepper.now += ms;
        self.stepper.peers.iter_mut().for_each(|peer| peer.clock_ms += ms);
    }

    pub fn leave(&mut self, index: usize) {
        if !self.loses_closes {
            self.stepper.disconnect(index);
            // If the page's last greeting never arrived, only the relay's pings end these.
            for (_, id) in self.abandoned.extract_if(.., |(page, _)| *page == index) {
                self.stepper.room.leave(id, self.stepper.now);
            }
        }
        (self.states[index].0, self.stepper.peers[index].is_frozen) = (State::Gone, true);
    }

    fn lag(&mut self) -> Lag {
        let worst = if self.dice.chance(0.2) { 1500.0 } else { 300.0 };
        Lag {
            rtt_ms: self.dice.between(0.0, worst).into(),
            jitter_ms: self.dice.between(0.0, worst / 3.0).into(),
        }
    }

    fn join(&mut self, spectate: bool) {
        let number = self.states.len();
        let request = JoinRequest {
            name: format!("P{number}"),
            spectate,
            token: Some(format!("own-{number:028}")),
            ..JoinRequest::default()
        };
        let (lag, device) = (self.lag(), [Device::Keys, Device::Stick][number % 2]);
        self.stepper.add(request, lag);
        self.stepper.peers[number].controller = scripted::<G>(device, self.dice.below(u32::MAX).into());
        self.states.push((State::Well, spectate));
    }

    fn strike(&mut self) {
        let (index, lag) = (self.dice.below(self.states.len() as u32) as usize, self.lag());
        let longest = if self.dice.chance(0.25) { 8000.0 } else { 1500.0 };
        let until = self.stepper.now + f64::from(self.dice.between(0.0, longest));
        let (peer, (state, _)) = (&mut self.stepper.peers[index], &mut self.states[index]);
        match self.dice.below(13) {
            _ if *state == State::Gone => {}
            0 | 1 => (peer.up.lag, peer.down.lag) = (lag, lag),
            2 => peer.up.stall_until(until),
            3 => peer.down.stall_until(until),
            4 => [&mut peer.up, &mut peer.down].into_iter().for_each(|link| link.stall_until(until)),
            5 => {
                (peer.clock_rate, peer.frame_ms) =
                    (self.dice.between(0.98, 1.02).into(), self.dice.between(7.0, 60.0).into())
            }
            6 if *state == State::Well => {
                *state = State::Hidden(until);
                peer.client.set_hidden(true, peer.clock_ms);
            }
            7 if *state == State::Well => (*state, peer.is_frozen) = (State::Frozen(until), true),
            8 if *state == State::Well => {
                *state = State::Closed(until);
                peer.down.clear();
                self.stepper.disconnect(index);
            }
            9 if *state == State::Well => self.reconnect(index),
            10 if self.states.len() < MAX_PAGES => {
                let spectate = self.dice.chance(0.3);
                self.join(spectate);
            }
            // The first stays, so that there is always a page to compare.
            11 if index > 0 && self.dice.chance(0.5) => self.leave(index),
            12 if self.dice.chance(0.2) => self.pause(LONG_PAUSE_MS),
            _ => {}
        }
    }

    /// A player's old connection is left for the token to replace. The relay ends a spectator's by its pings.
    fn reconnect(&mut self, index: usize) {
        if self.states[index].1 {
            self.stepper.disconnect(index);
        }
        self.abandoned.extend(self.stepper.connect(index).map(|id| (index, id)));
    }

    fn tend(&mut self, index: usize) -> Result<(), String> {
        let (peer, (state, _), now) =
            (&mut self.stepper.peers[index], &mut self.states[index], self.stepper.now);
        peer.notices.clear();
        match (*state, peer.fault) {
            (State::Gone, _) => {}
            (_, Some(fault)) if fault.0 == CloseCode::Full => self.leave(index),
            (_, Some(fault)) => return Err(format!("the room closed honest page {index}: {}", fault.1)),
            (State::Well, _) if peer.client.is_cut_off(peer.clock_ms) => self.reconnect(index),
            (State::Well, _) => peer.client.again(),
            (State::Hidden(until), _) if now >= until => {
                *state = State::Well;
                peer.client.set_hidden(false, peer.clock_ms);
            }
            (State::Frozen(until), _) if now >= until => (*state, peer.is_frozen) = (State::Well, false),
            (State::Closed(until), _) if now >= until => {
                *state = State::Well;
                self.stepper.connect(index);
            }
            _ => {}
        }
        Ok(())
    }
}
