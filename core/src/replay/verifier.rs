//! Checks that a replay's entries give its checksums and the results that it claims.

use super::playback::{Playback, Stop};
use crate::{
    api::{Events, Game, GameState, Seat},
    protocol::{Claim, ReplayError, ReplayFile},
};
use std::fmt;

/// A room has at most this many people whose runs end together.
const MAX_CLAIMS: usize = 1024;
/// A room writes one checksum after a tick, and a replay that ends there has a second.
const MAX_CHECKSUMS_PER_TICK: u32 = 2;

/// The first thing in a replay that is not as the rules have it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs, reason = "the fields are named for what they hold")]
pub enum Mismatch {
    /// The checkpoint at this tick has another checksum. A journal that cannot be read on differs where it breaks off.
    Checkpoint { tick: u32 },
    /// The person in this seat did not have the standing that is claimed for this tick.
    Claim { tick: u32, seat: Seat },
    /// The trail is not where its player was.
    Trail { tick: u32 },
}

impl Mismatch {
    /// Returns the tick at which it was found.
    pub fn tick(self) -> u32 {
        let (Self::Checkpoint { tick } | Self::Claim { tick, .. } | Self::Trail { tick }) = self;
        tick
    }
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Checkpoint { tick } => write!(f, "the first checkpoint that differs is at tick {tick}"),
            Self::Claim { tick, seat } => write!(
                f,
                "the first checkpoint that differs is at tick {tick}, where seat {} does not have the score that is claimed",
                seat.0
            ),
            Self::Trail { tick } => {
                write!(
                    f,
                    "the first checkpoint that differs is at tick {tick}, where the ghost leaves its player's path"
                )
            }
        }
    }
}

/// Runs a replay once from start to end, a tick at a time, so that its caller can stop or show progress.
pub struct Verifier<G: Game> {
    pub(super) playback: Playback<G>,
    /// The claims whose ticks have not come yet.
    unchecked: Vec<Claim>,
    mismatch: Option<Mismatch>,
    /// Scratch buffer for a tick's events, which nobody is shown.
    events: Events<G>,
}

impl<G: Game> Verifier<G> {
    /// Makes the opening state. The rules may panic on a file that has been tampered with, here or in any later step.
    pub fn new(file: &ReplayFile) -> Result<Self, ReplayError> {
        if file.header.claims.len() > MAX_CLAIMS {
            return Err(ReplayError::Damaged);
        }
        let playback = Playback::open(file)?;
        let unchecked = file.header.claims.clone();
        let mut verifier = Self { playback, unchecked, mismatch: None, events: Vec::new() };
        verifier.check_claims();
        let header = &file.header;
        if let Some(trail) = &header.trail {
            let claim = header.claims.first().filter(|claim| claim.time == Some(trail.seconds));
            if !claim.is_some_and(|claim| trail.fits::<G>(header.first_tick, claim.tick)) {
                verifier.note(Mismatch::Trail { tick: header.first_tick });
            }
        }
        Ok(verifier)
    }

    /// Returns the state that has been reached.
    pub fn state(&self) -> &GameState<G> {
        &self.playback.state
    }

    /// Returns the first thing that has differed so far. A replay is verified if it ends with none.
    pub fn mismatch(&self) -> Option<Mismatch> {
        self.mismatch
    }

    /// Steps one tick, and checks it. Returns false when there are no more, and must not be called after that.
    pub fn step(&mut self, file: &ReplayFile) -> bool {
        for _ in 0..=MAX_CHECKSUMS_PER_TICK {
            let stop = self.playback.step(file, &mut self.events);
            let tick = self.state().tick;
            match stop {
                Stop::AfterTick => {
                    self.events.clear();
                    self.check_claims();
                    self.check_trail(file);
                    return true;
                }
                Stop::AtChecksum(sum) if sum == self.state().checksum() => {}
                Stop::AtChecksum(_) => self.note(Mismatch::Checkpoint { tick }),
                Stop::AtEnd if tick == file.header.last_tick && self.playback.is_at_checksum() => {
                    if let Some(&Claim { seat, tick, .. }) = self.unchecked.first() {
                        self.note(Mismatch::Claim { tick, seat });
                    }
                    return false;
                }
                Stop::AtEnd | Stop::AtDamage => break,
            }
        }
        self.note(Mismatch::Checkpoint { tick: self.state().tick });
        false
    }

    fn note(&mut self, mismatch: Mismatch) {
        self.mismatch.get_or_insert(mismatch);
    }

    fn check_claims(&mut self) {
        let state = &self.playback.state;
        for claim @ Claim { seat, tick, .. } in
            self.unchecked.extract_if(.., |claim| claim.tick == state.tick)
        {
            let standing = state.input(seat).and_then(|_| state.game.standing(seat));
            if standing.map(|standing| Claim::new(seat, tick, standing)) != Some(claim) {
                self.mismatch.get_or_insert(Mismatch::Claim { tick, seat });
            }
        }
    }

    fn check_trail(&mut self, file: &ReplayFile) {
        let Some((trail, claim)) = file.header.trail.as_ref().zip(file.header.claims.first()) else { return };
        let state = self.state();
        let place = state.input(claim.seat).and_then(|_| state.game.place(claim.seat));
        let has_time = || state.game.standing(claim.seat).is_some_and(|it| it.time == Some(trail.seconds));
        // The time must be set just as the trail ends. Otherwise any stretch of the player's path would do.
        let is_mistimed = match trail.ended().checked_sub(state.tick) {
            Some(0) => place.is_some() && !has_time(),
            Some(1) => place.is_some() && has_time(),
            _ => false,
        };
        if is_mistimed || place.is_some_and(|it| !trail.agrees_with(state.tick, it.position)) {
            self.note(Mismatch::Trail { tick: state.tick });
        }
    }
}
