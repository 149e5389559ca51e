//! Plays matches in a room that is stored and restarted as a relay's is, and cuts the replays that a relay would.

use crate::restarts::{Disk, RULES};
use std::sync::OnceLock;
use warpback_core::{
    Device, Game, Scripted,
    driver::{JoinRequest, Lag, Provenance, ReplayFile, RulesId, Stepper, fingerprint, scripted},
};

/// A relay writes the journal this often, and a checkpoint after this many of those.
const SEGMENT_MS: u32 = 600;
const SEGMENTS_PER_CHECKPOINT: u32 = 17;

/// A room with scripted players, and what a relay would have kept of it.
pub struct Recording<G: Game> {
    /// The room and its pages.
    pub stepper: Stepper<G>,
    /// The replays of the runs that have ended, and of the times that have been set, oldest first.
    pub replays: Vec<ReplayFile>,
    /// The ticks at which the room has been restarted.
    pub restarts: Vec<u32>,
    disk: Disk,
    segments: u32,
    rules: OnceLock<RulesId>,
}

impl<G: Scripted> Recording<G> {
    /// Opens a room of the usual size with this many people in it, half on keys and half on sticks.
    pub fn new(people: u16, seed: u64) -> Self {
        let mut stepper = Stepper::<G>::new(G::SEATS.usual(), seed);
        let disk = Disk::new(&mut stepper);
        for number in 0..people {
            let request = JoinRequest { name: format!("Script {}", number + 1), ..JoinRequest::default() };
            let index = stepper.add(request, Lag { rtt_ms: 40.0, jitter_ms: 10.0 });
            let device =
                if (u64::from(number) + seed).is_multiple_of(2) { Device::Keys } else { Device::Stick };
            stepper.peers[index].controller = scripted::<G>(device, seed * 100 + u64::from(number));
        }
        Self { stepper, replays: Vec::new(), restarts: Vec::new(), disk, segments: 0, rules: OnceLock::new() }
    }

    /// Says what the real binary would of its rules.
    pub fn provenance(&self) -> Provenance {
        let rules = || RulesId { version: G::RULES_VERSION, fingerprint: Some(fingerprint::<G>()) };
        Provenance { game: G::NAME.into(), rules: *self.rules.get_or_init(rules), ..Provenance::default() }
    }

    /// Plays for about this long. Whoever's run is over asks for another.
    pub fn play(&mut self, seconds: u32) {
        for _ in 0..seconds * 1000 / SEGMENT_MS {
            self.stepper.run(SEGMENT_MS);
            let events = self.stepper.room.take_events();
            let records = events.ranked_clips.iter().filter(|_| G::RANKS_TIMES);
            for clip in records.chain(&events.final_clips) {
                self.replays.extend(self.stepper.room.replay(&[*clip], self.provenance()));
            }
            self.segments += 1;
            if self.segments.is_multiple_of(SEGMENTS_PER_CHECKPOINT) {
                self.disk.checkpoint(&mut self.stepper);
            } else {
                self.disk.append(&mut self.stepper);
            }
            for peer in &mut self.stepper.peers {
                peer.notices.clear();
                peer.client.again();
            }
        }
    }

    /// Kills the relay with a moment's play unwritten, and starts it again. The pages reconnect.
    pub fn kill_and_restart(&mut self) {
        self.stepper.run(SEGMENT_MS / 2);
        self.disk.restart(&mut self.stepper, RULES);
        self.restarts.push(self.stepper.room.state().tick);
        for index in 0..self.stepper.peers.len() {
            self.stepper.connect(index);
        }
    }

    /// Whether a replay runs on through one of the restarts.
    pub fn spans_restart(&self, ReplayFile { header, .. }: &ReplayFile) -> bool {
        self.restarts.iter().any(|tick| (header.first_tick + 1..header.last_tick).contains(tick))
    }
}

/// Plays for long enough that some runs end or some laps are set, with two restarts on the way.
pub fn across_restarts<G: Scripted>(seed: u64) -> Recording<G> {
    let mut recording = Recording::<G>::new(2, seed);
    for seconds in [4 + seed as u32 % 5, 16] {
        recording.play(seconds);
        recording.kill_and_restart();
    }
    while !recording.replays.iter().any(|replay| recording.spans_restart(replay)) {
        assert!(recording.stepper.now < 600_000.0, "no run of {} has ended with seed {seed}", G::NAME);
        recording.play(6);
    }
    recording
}
