//! `warpback load`

mod player;
pub mod sockets;

use super::report::{self, Format};
use crate::config::missing_feature;
use anyhow::{Context, bail, ensure};
use player::{Crowd, Outcome, Phase};
use serde::Serialize;
use std::{sync::Arc, time::Duration};
use tokio::sync::{mpsc, watch};
use tokio_tungstenite::tungstenite::http::Uri;
use warpback_core::{
    Game,
    driver::{LoadClient, MAX_SOCKETS, PredictionStats, Punctuality, Script},
};

/// Clients connect this far apart, which spares the relay's backlog and spreads their timing as a crowd's is.
const ARRIVAL_GAP: Duration = Duration::from_millis(4);
/// Every prediction error is kept in memory.
const MAX_PREDICTED_SECONDS: u64 = 20_000;

#[derive(clap::Args)]
pub struct Load {
    /// The relay's http address; use a relay of your own
    url: String,
    /// The game's name [default: the first game]
    pub game: Option<String>,
    /// How many clients
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..=10_000))]
    clients: u32,
    /// The sockets that each client keeps in a real-time game, as a page on a lossy link does
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..=MAX_SOCKETS as i64))]
    sockets: u8,
    /// How long to measure, once all have connected
    #[arg(long, value_name = "S", default_value_t = 30, value_parser = clap::value_parser!(u32).range(1..=3600))]
    seconds: u32,
    /// How many of the clients decode and verify everything; the rest copy their inputs. In a game of ghosts or turns all do
    #[arg(long, value_name = "N", default_value_t = 50, value_parser = clap::value_parser!(u32).range(1..))]
    verify: u32,
    /// Have those run 60 frames a second as a page does, and report their prediction errors
    #[arg(long)]
    predict: bool,
    #[command(flatten)]
    format: Format,
}

#[derive(Serialize)]
struct Report {
    connected: usize,
    refused: usize,
    dropped: usize,
    /// How often a client was sent from its room to another relay.
    moves: u32,
    seats_lost: u32,
    longest_move_s: f64,
    verifying: usize,
    desyncs: u32,
    warps: u32,
    /// These two are as in `sim`, and are measured only with `--predict`.
    drift_p99: Option<f32>,
    others_error_p99: Option<f32>,
    /// The tick rate that the slowest client saw.
    tick_hz: f64,
    /// How often in a minute a verifying client waited more than 150 ms for the next batch.
    gaps_per_minute: f64,
    /// The 99th percentile of how much longer a batch took to reach a verifying client than the quickest did.
    late_p99_ms: u32,
    sockets_per_client: f64,
    down_bytes_per_client_s: f64,
    heaviest_down_bytes_per_s: f64,
    up_bytes_per_client_s: f64,
    /// The reason why the first client that was refused or dropped was.
    first_fault: Option<String>,
}

impl Load {
    #[tokio::main]
    pub async fn run<G: Game>(&self, script: Script<G>) -> anyhow::Result<()> {
        let outcomes = self.play(script).await?;
        let found = summarise(&outcomes, self.predict);
        if found.connected == 0 {
            bail!(
                "no client could play {} at {}: {}",
                G::NAME,
                self.url,
                found.first_fault.unwrap_or_default()
            );
        }
        let title = format!("{}: {} clients for {} s at {}", G::NAME, self.clients, self.seconds, self.url);
        let mut rows = vec![
            ("connected", format!("{} ({} refused)", found.connected, found.refused)),
            ("dropped", found.dropped.to_string()),
            ("verifying everything", found.verifying.to_string()),
            ("their desyncs", found.desyncs.to_string()),
            ("their warps", found.warps.to_string()),
            ("their gaps over 150 ms", format!("{:.1} a minute", found.gaps_per_minute)),
            ("their lateness, p99", format!("{} ms", found.late_p99_ms)),
            ("sockets, each client", format!("{:.1}", found.sockets_per_client)),
            ("ticks, slowest client", format!("{:.1} a second", found.tick_hz)),
            ("down, each client", format!("{:.0} B/s", found.down_bytes_per_client_s)),
            ("down, heaviest client", format!("{:.0} B/s", found.heaviest_down_bytes_per_s)),
            ("up, each client", format!("{:.0} B/s", found.up_bytes_per_client_s)),
        ];
        rows.extend(found.drift_p99.map(|error| ("their own drift, p99", format!("{error:.1} units"))));
        rows.extend(found.others_error_p99.map(|error| ("others' error, p99", format!("{error:.1} units"))));
        let moved = format!(
            "{} times, in {:.2} s at most, with {} seats lost",
            found.moves, found.longest_move_s, found.seats_lost
        );
        rows.extend((found.moves > 0).then_some(("moved or restarted", moved)));
        rows.extend(found.first_fault.clone().map(|fault| ("first fault", fault)));
        self.format.print(serde_json::to_value(&found)?, &report::table(&title, &rows))?;
        let Report { refused, dropped, desyncs, .. } = found;
        ensure!(
            (refused, dropped, desyncs) == (0, 0, 0),
            "{refused} refused, {dropped} dropped, {desyncs} desyncs"
        );
        Ok(())
    }

    async fn play<G: Game>(&self, script: Script<G>) -> anyhow::Result<Vec<Outcome>> {
        let verify = if LoadClient::<G>::is_supported() { self.verify } else { self.clients };
        ensure!(
            !self.predict
                || u64::from(verify.min(self.clients)) * u64::from(self.seconds) <= MAX_PREDICTED_SECONDS,
            "with --predict, the verifying clients times the seconds may be at most {MAX_PREDICTED_SECONDS}"
        );
        let mut crowd = Crowd::new(socket_address(&self.url)?, script, self.clients, verify);
        (crowd.sockets, crowd.predicts) = (self.sockets.into(), self.predict);
        let crowd = Arc::new(crowd);
        let (phase, phases) = watch::channel(Phase::Joining);
        // Each player holds a sender until it is in play or has failed, so the channel closes when all have.
        let (joining, mut all_joined) = mpsc::channel::<()>(1);
        let progress = report::progress(self.clients);
        let mut players = Vec::new();
        for number in 0..self.clients {
            players.push(tokio::spawn(player::play(number, crowd.clone(), joining.clone(), phases.clone())));
            tokio::time::sleep(ARRIVAL_GAP).await;
            progress.inc(1);
        }
        drop((joining, progress));
        all_joined.recv().await;

        phase.send_replace(Phase::Measuring);
        let progress = report::progress(self.seconds);
        for _ in (0..self.seconds).take_while(|_| !players.iter().all(|player| player.is_finished())) {
            tokio::time::sleep(Duration::from_secs(1)).await;
            progress.inc(1);
        }
        phase.send_replace(Phase::Over);
        futures::future::try_join_all(players).await.context("a scripted player failed")
    }
}

fn socket_address(url: &str) -> anyhow::Result<String> {
    match url.parse::<Uri>().ok().as_ref().and_then(Uri::scheme_str) {
        Some("https") if !cfg!(feature = "tls") => Err(missing_feature("an https address", "tls")),
        Some("http" | "https") => Ok(format!("ws{}/ws", url["http".len()..].trim_end_matches('/'))),
        _ => bail!("{url:?} is not a relay's address: give its http address, such as http://127.0.0.1:8080"),
    }
}

fn summarise(outcomes: &[Outcome], has_predicted: bool) -> Report {
    let connected: Vec<_> = outcomes.iter().filter(|outcome| outcome.has_joined).collect();
    let spans = || connected.iter().filter_map(|outcome| outcome.span).filter(|span| span.seconds > 0.0);
    let seconds = spans().map(|span| span.seconds).sum::<f64>().max(f64::MIN_POSITIVE);
    let punctuality = Punctuality::total(connected.iter().map(|outcome| &outcome.punctuality));
    let (drift_p99, others_error_p99) =
        PredictionStats::errors_p99(connected.iter().map(|outcome| &outcome.stats));
    Report {
        connected: connected.len(),
        refused: outcomes.len() - connected.len(),
        dropped: connected.iter().filter(|outcome| outcome.fault.is_some()).count(),
        moves: connected.iter().map(|outcome| outcome.moves).sum(),
        seats_lost: connected.iter().map(|outcome| outcome.seats_lost).sum(),
        longest_move_s: connected
            .iter()
            .map(|outcome| outcome.longest_move.as_secs_f64())
            .fold(0.0, f64::max),
        verifying: connected.iter().filter(|outcome| outcome.verifies).count(),
        desyncs: connected.iter().map(|outcome| outcome.stats.desyncs).sum(),
        warps: connected.iter().map(|outcome| outcome.stats.warps).sum(),
        drift_p99: has_predicted.then_some(drift_p99),
        others_error_p99: has_predicted.then_some(others_error_p99),
        tick_hz: spans().map(|span| f64::from(span.ticks) / span.seconds).reduce(f64::min).unwrap_or(0.0),
        gaps_per_minute: punctuality.gaps_per_minute(),
        late_p99_ms: punctuality.late_p99_ms(),
        sockets_per_client: spans().map(|span| span.socket_seconds).sum::<f64>() / seconds,
        down_bytes_per_client_s: spans().map(|span| span.down_bytes as f64).sum::<f64>() / seconds,
        heaviest_down_bytes_per_s: spans()
            .map(|span| span.down_bytes as f64 / span.seconds)
            .fold(0.0, f64::max),
        up_bytes_per_client_s: spans().map(|span| span.up_bytes as f64).sum::<f64>() / seconds,
        first_fault: outcomes.iter().find_map(|outcome| outcome.fault.clone()),
    }
}
