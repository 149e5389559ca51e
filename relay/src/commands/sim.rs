//! `warpback sim`

use super::report::{self, Format};
use crate::games::GameEntry;
use anyhow::Context;
use std::{fs, path::PathBuf};
use warpback_core::{
    Device, Game,
    driver::{Provenance, Script, Sim},
};

#[derive(clap::Args)]
pub struct SimCommand {
    /// The game's name [default: the first game]
    pub game: Option<String>,
    /// Scripted players; bots take the other seats [default: 8, or all the game's seats if it has fewer]
    #[arg(long, value_name = "N")]
    players: Option<u16>,
    /// The shortest round trip
    #[arg(long, value_name = "MS", default_value_t = Sim::default().rtt_ms)]
    rtt: u32,
    /// Each message, in each direction, is late by a further 0 to this much
    #[arg(long, value_name = "MS", default_value_t = Sim::default().jitter_ms)]
    jitter: u32,
    /// Each link stops for this long every 15 seconds
    #[arg(long, value_name = "MS", default_value_t = Sim::default().stall_ms)]
    stall: u32,
    /// Simulated time
    #[arg(long, value_name = "S", default_value_t = Sim::default().seconds)]
    seconds: u32,
    /// The same seed gives the same match
    #[arg(long, value_name = "N", default_value_t = Sim::default().seed)]
    seed: u64,
    /// What the players hold
    #[arg(long, value_enum, default_value_t = Controls::Mixed)]
    controls: Controls,
    /// Write a replay of the match to this file
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    #[command(flatten)]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Controls {
    Keys,
    Sticks,
    /// Keys and sticks by turns
    Mixed,
}

impl SimCommand {
    pub fn run<G: Game>(&self, script: Script<G>, game: &GameEntry) -> anyhow::Result<()> {
        let mut sim = Sim::default();
        let players = self.players.unwrap_or(sim.players.min(G::SEATS.most()));
        (sim.players, sim.seconds, sim.seed) = (players, self.seconds, self.seed);
        (sim.rtt_ms, sim.jitter_ms, sim.stall_ms) = (self.rtt, self.jitter, self.stall);
        sim.controls = match self.controls {
            Controls::Keys => Some(Device::Keys),
            Controls::Sticks => Some(Device::Stick),
            Controls::Mixed => None,
        };
        let progress = report::progress(self.seconds);
        let progress = move || progress.inc(1);
        let found = match &self.record {
            None => sim.run_with(script, progress)?,
            Some(path) => {
                let provenance = Provenance { rules: game.work_out_rules(), ..game.provenance() };
                let (found, replay) = sim.record_with(script, provenance, progress)?;
                fs::write(path, replay.encode())
                    .with_context(|| format!("cannot write {}", path.display()))?;
                found
            }
        };

        let Self { seconds, rtt, jitter, stall, seed, .. } = self;
        let title = format!(
            "{}: {players} players for {seconds} s, round trip {rtt} ms, jitter {jitter} ms, stalls of {stall} ms, seed {seed}",
            G::NAME
        );
        let rows = [
            ("desyncs", found.desyncs.to_string()),
            ("warps", format!("{} ({:.2} a player-minute)", found.warps, found.warps_per_player_minute)),
            ("warp threshold", format!("{} units", found.warp_threshold)),
            (
                "own drift, p99",
                format!("{:.1} units; under half the threshold feels smooth", found.drift_p99),
            ),
            (
                "others' error, p99",
                format!("{:.1} units; it is blended, and never warps", found.others_error_p99),
            ),
            ("down, each client", format!("{:.0} B/s", found.down_bytes_per_client_s)),
            ("up, each client", format!("{:.0} B/s", found.up_bytes_per_client_s)),
            ("game overs", found.game_overs.to_string()),
            ("checksum", found.checksum.clone()),
        ];
        self.format.print(serde_json::to_value(&found)?, &report::table(&title, &rows))
    }
}
