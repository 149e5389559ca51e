//! `warpback load`

mod player;

use super::report::{self, Format};
use anyhow::{Context, bail, ensure};
use player::{Crowd, Outcome, Phase};
use serde::Serialize;
use std::{sync::Arc, time::Duration};
use tokio::sync::{mpsc, watch};
use tokio_tungstenite::tungstenite::http::Uri;
use warpback_core::{
    Game,
    driver::{LoadClient, Script},
};

/// Clients connect this far apart, which spares the relay's backlog and spreads their timing as a crowd's is.
const ARRIVAL_GAP: Duration = Duration::from_millis(4);

#[derive(clap::Args)]
pub struct Load {
    /// The relay's http address; use a relay of your own
    url: String,
    /// The game's name [default: the first game]
    pub game: Option<String>,
    /// How many sockets
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..=10_000))]
    clients: u32,
    /// How long to measure, once all have connected
    #[arg(long, value_name = "S", default_value_t = 30, value_parser = clap::value_parser!(u32).range(1..=3600))]
    seconds: u32,
    /// How many of the clients decode and verify everything; the rest copy their inputs. In a game of ghosts or turns all do
    #[arg(long, value_name = "N", default_value_t = 50, value_parser = clap::value_parser!(u32).range(1..))]
    verify: u32,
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
    /// The tick rate that the slowest client saw.
    tick_hz: f64,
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
        let found = summarise(&outcomes);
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
            ("ticks, slowest client", format!("{:.1} a second", found.tick_hz)),
            ("down, each client", format!("{:.0} B/s", found.down_bytes_per_client_s)),
            ("down, heaviest client", format!("{:.0} B/s", found.heaviest_down_bytes_per_s)),
            ("up, each client", format!("{:.0} B/s", found.up_bytes_per_client_s)),
        ];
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
        let crowd = Arc::new(Crowd::new(socket_address(&self.url)?, script, self.clients, verify));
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
        Some("http" | "https") => Ok(format!("ws{}/ws", url["http".len()..].trim_end_matches('/'))),
        _ => bail!("{url:?} is not a relay's address: give its http address, such as http://127.0.0.1:8080"),
    }
}

fn summarise(outcomes: &[Outcome]) -> Report {
    let connected: Vec<_> = outcomes.iter().filter(|outcome| outcome.has_joined).collect();
    let spans = || connected.iter().filter_map(|outcome| outcome.span).filter(|span| span.seconds > 0.0);
    let seconds = spans().map(|span| span.seconds).sum::<f64>().max(f64::MIN_POSITIVE);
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
        desyncs: connected.iter().map(|outcome| outcome.desyncs).sum(),
        warps: connected.iter().map(|outcome| outcome.warps).sum(),
        tick_hz: spans().map(|span| f64::from(span.ticks) / span.seconds).reduce(f64::min).unwrap_or(0.0),
        down_bytes_per_client_s: spans().map(|span| span.down_bytes as f64).sum::<f64>() / seconds,
        heaviest_down_bytes_per_s: spans()
            .map(|span| span.down_bytes as f64 / span.seconds)
            .fold(0.0, f64::max),
        up_bytes_per_client_s: spans().map(|span| span.up_bytes as f64).sum::<f64>() / seconds,
        first_fault: outcomes.iter().find_map(|outcome| outcome.fault.clone()),
    }
}
