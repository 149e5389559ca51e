//! `warpback sim`

use super::report::{self, Format};
use crate::games::GameEntry;
use anyhow::Context;
use std::{fs, path::PathBuf};
use warpback_core::{
    Device, Game,
    driver::{Provenance, Script, Sim},
};

const NEVER_BEGAN: &str =
    "If a command starts one, send it from Scripted::next_command; or give more --seconds or --players.";

#[derive(clap::Args)]
pub struct SimCommand {
    /// The game's name [default: the first game]
    pub game: Option<String>,
    /// Scripted players; bots take the other seats [default: 8, or all the game's seats if it has fewer]
    #[arg(long, value_name = "N")]
    players: Option<u16>,
    /// A kind of network, which sets the defaults of --rtt, --jitter, --loss and --burst
    #[arg(long, value_enum)]
    network: Option<Network>,
    /// The shortest round trip [default: 150]
    #[arg(long, value_name = "MS")]
    rtt: Option<u32>,
    /// Each message, in each direction, is late by a further 0 to this much [default: 30]
    #[arg(long, value_name = "MS")]
    jitter: Option<u32>,
    /// Each link stops for this long every 15 seconds
    #[arg(long, value_name = "MS", default_value_t = Sim::default().stall_ms)]
    stall: u32,
    /// The share of packets that are lost in each direction; TCP sends them again
    #[arg(long, value_name = "PERCENT")]
    loss: Option<f64>,
    /// Lose them in outages of this length, as Wi-Fi does
    #[arg(long, value_name = "MS")]
    burst: Option<u32>,
    /// The sockets that each client keeps, from 1 to 4 [default: as many as a page would]
    #[arg(long, value_name = "N")]
    sockets: Option<u8>,
    /// Simulated time
    #[arg(long, value_name = "S", default_value_t = Sim::default().seconds)]
    seconds: u32,
    /// The same seed gives the same match
    #[arg(long, value_name = "N", default_value_t = Sim::default().seed)]
    seed: u64,
    /// What the players hold
    #[arg(long, value_enum, default_value_t = Controls::Mixed)]
    controls: Controls,
    /// The room's options, as in a link: laps=5&bots=off
    #[arg(long, value_name = "QUERY", default_value = "")]
    options: String,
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

/// The net panel has the same presets, in `www/panels/net.js`.
#[derive(Clone, Copy, clap::ValueEnum)]
enum Network {
    /// 80 ms, 20 ms of jitter, 1% loss
    Mobile,
    /// 100 ms, 20 ms of jitter, 3% loss
    CrowdedWifi,
    /// 150 ms, 40 ms of jitter, 5% loss in bursts of 100 ms
    Train,
}

impl Network {
    fn apply_to(self, sim: &mut Sim) {
        (sim.rtt_ms, sim.jitter_ms, sim.loss_percent, sim.burst_ms) = match self {
            Self::Mobile => (80, 20, 1.0, 0),
            Self::CrowdedWifi => (100, 20, 3.0, 0),
            Self::Train => (150, 40, 5.0, 100),
        };
    }
}

impl SimCommand {
    pub fn run<G: Game>(&self, script: Script<G>, game: &GameEntry) -> anyhow::Result<()> {
        let mut sim = Sim::default();
        let players = self.players.unwrap_or(sim.players.min(G::SEATS.most()));
        (sim.players, sim.seconds, sim.seed) = (players, self.seconds, self.seed);
        (sim.stall_ms, sim.sockets) = (self.stall, self.sockets);
        sim.options.clone_from(&self.options);
        if let Some(network) = self.network {
            network.apply_to(&mut sim);
        }
        sim.rtt_ms = self.rtt.unwrap_or(sim.rtt_ms);
        sim.jitter_ms = self.jitter.unwrap_or(sim.jitter_ms);
        sim.loss_percent = self.loss.unwrap_or(sim.loss_percent);
        sim.burst_ms = self.burst.unwrap_or(sim.burst_ms);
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

        if !found.play_began {
            eprintln!("warning: play never began, so these figures say nothing of a match. {NEVER_BEGAN}");
        }

        let Sim { seconds, rtt_ms, jitter_ms, stall_ms, loss_percent, burst_ms, seed, .. } = sim;
        let bursts = if burst_ms > 0 { format!(" in bursts of {burst_ms} ms") } else { String::new() };
        let title = format!(
            "{}: {players} players for {seconds} s, round trip {rtt_ms} ms, jitter {jitter_ms} ms, loss {loss_percent}%{bursts}, stalls of {stall_ms} ms, seed {seed}",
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
            ("gaps over 150 ms", format!("{:.1} a minute", found.gaps_per_minute)),
            ("lateness, p99", format!("{} ms", found.late_p99_ms)),
            ("sockets, each client", format!("{:.1}", found.sockets_per_client)),
            ("down, each client", format!("{:.0} B/s", found.down_bytes_per_client_s)),
            ("up, each client", format!("{:.0} B/s", found.up_bytes_per_client_s)),
            ("game overs", found.game_overs.to_string()),
            ("checksum", found.checksum.clone()),
        ];
        self.format.print(serde_json::to_value(&found)?, &report::table(&title, &rows))
    }
}
