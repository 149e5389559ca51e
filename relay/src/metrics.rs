//! The figures that `/metrics` reports, in the Prometheus format.

use crate::system::WarningLimiter;
use prometheus_client::{
    encoding::text::encode,
    metrics::{
        counter::Counter,
        family::Family,
        gauge::Gauge,
        histogram::{Histogram, exponential_buckets},
    },
    registry::Registry,
};
use std::sync::{Arc, atomic::AtomicU64};
use warpback_core::driver::CloseCode;

pub const CONTENT_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

/// One game's figures. Rooms add to the counters; the gauges are set at each scrape.
#[derive(Clone)]
pub struct GameMetrics {
    pub clients: Gauge,
    pub rooms: Gauge,
    pub tick_hz: Gauge<f64, AtomicU64>,
    pub ticks: Counter,
    pub tick_seconds: Histogram,
    pub sent_bytes: Counter,
    pub received_bytes: Counter,
    pub warps: Counter,
    pub desyncs: Counter,
}

/// What has become of the results of matches.
#[derive(Clone, Default)]
pub struct ResultMetrics {
    pub waiting: Gauge,
    pub delivered: Counter,
    dropped: Counter,
    warnings: Arc<WarningLimiter>,
}

impl ResultMetrics {
    /// Counts results that are lost. The log is told at most once a minute.
    pub fn count_dropped(&self, count: usize, cause: &str) {
        self.dropped.inc_by(count as u64);
        if count > 0 && self.warnings.spend() {
            tracing::error!("results are being dropped, because {cause}");
        }
    }
}

pub struct Metrics {
    registry: Registry,
    pub results: ResultMetrics,
    /// Each game's figures, in the order of the host's games.
    pub games: Vec<GameMetrics>,
    pub saving_stopped: Gauge,
    pub behind: Gauge,
    pub late_seconds: Gauge<f64, AtomicU64>,
    pub tasks: Gauge,
    pub added_sockets: Gauge,
    pub relays: Gauge,
    pub redis_away: Gauge,
    drops: Family<[(&'static str, String); 1], Counter>,
}

impl Metrics {
    pub fn new(games: impl Iterator<Item = &'static str>) -> Self {
        let mut registry = Registry::with_prefix("warpback");
        let tick_seconds: Family<_, _, fn() -> Histogram> =
            Family::new_with_constructor(|| Histogram::new(exponential_buckets(0.000_025, 2.0, 12)));
        registry.register("tick_seconds", "Time for a tick, with its share of sending", tick_seconds.clone());
        let drops = family(&mut registry, "drops", "Sockets that the relay closed or refused");
        let clients = family(&mut registry, "clients", "Open connections in rooms");
        let rooms = family(&mut registry, "rooms", "Open rooms");
        let tick_hz =
            family(&mut registry, "tick_hz", "Ticks in the last second, in the slowest room; 0 with none");
        let ticks = family(&mut registry, "ticks", "Ticks stepped, over all rooms");
        let sent_bytes = family(&mut registry, "sent_bytes", "WebSocket payload to pages");
        let received_bytes = family(&mut registry, "received_bytes", "WebSocket payload from pages");
        let warps = family(&mut registry, "warps", "Warps, as pages report them");
        let desyncs = family(&mut registry, "desyncs", "Desyncs, as pages report them");
        let [saving_stopped, behind, tasks, added_sockets, relays, redis_away] =
            [(); 6].map(|()| Gauge::default());
        let late_seconds = Gauge::default();
        registry.register(
            "late_seconds",
            "How late timers fired in the last second, on average",
            late_seconds.clone(),
        );
        registry.register(
            "behind",
            "1 while new expensive rooms are refused, and 2 while all new named ones are",
            behind.clone(),
        );
        registry.register(
            "relays",
            "The relays that this one knows to be up, itself included",
            relays.clone(),
        );
        registry.register("redis_away", "1 while Redis cannot be used", redis_away.clone());
        registry.register(
            "saving_stopped",
            "1 while the disk refuses rooms, rankings, worlds or results",
            saving_stopped.clone(),
        );
        registry.register(
            "tasks",
            "Rooms, HTTP connections, and sockets on their way in or out",
            tasks.clone(),
        );
        registry.register(
            "added_sockets",
            "Sockets that clients on lossy links have beyond their first",
            added_sockets.clone(),
        );
        let results = ResultMetrics::default();
        registry.register(
            "results_waiting",
            "Results that wait to be posted to the webhook",
            results.waiting.clone(),
        );
        registry.register(
            "results_delivered",
            "Results that the webhook has taken",
            results.delivered.clone(),
        );
        registry.register("results_dropped", "Results that were lost to a limit", results.dropped.clone());
        let games = games.map(|game| [("game", game.to_owned())]).map(|game| GameMetrics {
            clients: clients.get_or_create_owned(&game),
            rooms: rooms.get_or_create_owned(&game),
            tick_hz: tick_hz.get_or_create_owned(&game),
            ticks: ticks.get_or_create_owned(&game),
            tick_seconds: tick_seconds.get_or_create_owned(&game),
            sent_bytes: sent_bytes.get_or_create_owned(&game),
            received_bytes: received_bytes.get_or_create_owned(&game),
            warps: warps.get_or_create_owned(&game),
            desyncs: desyncs.get_or_create_owned(&game),
        });
        Self {
            games: games.collect(),
            registry,
            results,
            saving_stopped,
            behind,
            late_seconds,
            tasks,
            added_sockets,
            relays,
            redis_away,
            drops,
        }
    }

    pub fn count_drop(&self, code: CloseCode) {
        self.drops.get_or_create(&[("reason", format!("{code:?}"))]).inc();
    }

    pub fn text(&self) -> String {
        let mut text = String::new();
        encode(&mut text, &self.registry).map(|()| text).unwrap_or_default()
    }
}

fn family<M>(registry: &mut Registry, name: &str, help: &str) -> Family<[(&'static str, String); 1], M>
where
    M: Default,
    Family<[(&'static str, String); 1], M>: prometheus_client::registry::Metric,
{
    let family = Family::default();
    registry.register(name, help, family.clone());
    family
}
