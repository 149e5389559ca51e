//! Watches how this relay is coping: how late its timers are, and what it has had to carry over the last day.

use super::Admin;
use crate::{
    limits::strain::{Strain, StrainGauge},
    system::{lock, release_free_memory, unix_seconds},
};
use cpu_time::ProcessTime;
use serde::Serialize;
use std::{
    collections::VecDeque,
    sync::{Mutex, atomic::Ordering},
    time::Duration,
};
use tokio::time::{Instant, sleep_until};

const PROBE_INTERVAL: Duration = Duration::from_millis(100);
const SECONDS_PER_SAMPLE: usize = 5;
const MAX_SAMPLES: usize = 24 * 3600 / SECONDS_PER_SAMPLE;
const MAX_POINTS: usize = 360;
/// Freed memory is handed back once the clients and the rooms have fallen by a quarter since the last time.
const RELEASE_BELOW: f64 = 0.75;

#[derive(Clone, Copy, Serialize)]
pub struct Sample {
    at: i64,
    pub clients: usize,
    pub rooms: usize,
    /// In percent of one core.
    cpu: f64,
    late_ms: f64,
}

#[derive(Default)]
pub struct LoadHistory(Mutex<VecDeque<Sample>>);

/// Something that is wrong with a relay which is still running.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Problem {
    Draining,
    Behind,
    FarBehind,
    NotSaving,
    RedisAway,
    UnknownProxy,
}

impl LoadHistory {
    fn add(&self, sample: Sample) {
        let mut samples = lock(&self.0);
        if samples.len() == MAX_SAMPLES {
            samples.pop_front();
        }
        samples.push_back(sample);
    }

    /// Returns the last minutes, the oldest point first. A point that stands for several samples has the peak of each figure.
    pub fn last(&self, minutes: u32) -> Vec<Sample> {
        let since = unix_seconds() - 60 * i64::from(minutes);
        let samples: Vec<_> = lock(&self.0).iter().filter(|sample| sample.at >= since).copied().collect();
        let peak = |a: Sample, b: Sample| Sample {
            at: b.at,
            clients: a.clients.max(b.clients),
            rooms: a.rooms.max(b.rooms),
            cpu: a.cpu.max(b.cpu),
            late_ms: a.late_ms.max(b.late_ms),
        };
        let groups = samples.chunks(samples.len().div_ceil(MAX_POINTS).max(1));
        groups.filter_map(|group| group.iter().copied().reduce(peak)).collect()
    }
}

impl Admin {
    pub fn problems(&self) -> Vec<Problem> {
        let (relay, strain) = (self.relay(), *self.relay().table.strain.get());
        let checks = [
            (Problem::Draining, relay.table.is_draining()),
            (Problem::Behind, strain == Strain::Behind),
            (Problem::FarBehind, strain == Strain::FarBehind),
            (Problem::NotSaving, relay.storage.has_stopped_saving()),
            (Problem::RedisAway, relay.cluster.is_registry_away()),
            (Problem::UnknownProxy, self.has_unknown_proxy.load(Ordering::Relaxed)),
        ];
        checks.into_iter().filter_map(|(problem, is_so)| is_so.then_some(problem)).collect()
    }

    /// Counts the open sockets and the open rooms.
    pub(super) fn count(&self) -> (usize, usize) {
        let (mut clients, mut rooms) = (0, 0);
        self.relay().table.for_each(|_, entry| {
            clients += entry.status.clients;
            rooms += 1;
        });
        (clients, rooms)
    }

    pub(super) async fn keep_watching_load(&self) {
        let (mut gauge, mut peak) = (StrainGauge::default(), 0);
        loop {
            let (began, cpu_began, mut worst_ms) = (Instant::now(), ProcessTime::now(), 0.0_f64);
            for _ in 0..SECONDS_PER_SAMPLE {
                let late_ms = measure_lateness().await;
                self.note_strain(gauge.update(late_ms), late_ms);
                worst_ms = worst_ms.max(late_ms);
            }
            let (clients, rooms) = self.count();
            let cpu = (1000.0 * cpu_began.elapsed().div_duration_f64(began.elapsed())).round() / 10.0;
            self.load.add(Sample { at: unix_seconds(), clients, rooms, cpu, late_ms: worst_ms.round() });
            peak = peak.max(clients + rooms);
            if ((clients + rooms) as f64) < RELEASE_BELOW * peak as f64 || clients + rooms == 0 {
                peak = clients + rooms;
                tokio::task::spawn_blocking(release_free_memory);
            }
        }
    }

    fn note_strain(&self, strain: Strain, late_ms: f64) {
        let (metrics, table) = (&self.router.metrics, &self.relay().table);
        metrics.late_seconds.set(late_ms / 1000.0);
        metrics.behind.set(strain as i64);
        if *table.strain.get() == strain {
            return;
        }
        table.strain.set(strain);
        let late_ms = late_ms.round();
        match strain {
            Strain::None => tracing::info!("the relay has caught up, and opens every kind of room again"),
            Strain::Behind => {
                tracing::warn!(late_ms, "the relay is falling behind, so it refuses new expensive rooms")
            }
            Strain::FarBehind => {
                tracing::warn!(late_ms, "the relay is far behind, so it refuses new named and private rooms")
            }
        }
    }
}

/// Sets timers for a second, and returns by how many milliseconds they were late on average.
async fn measure_lateness() -> f64 {
    let (began, mut late, mut probes) = (Instant::now(), Duration::ZERO, 0);
    while began.elapsed() < Duration::from_secs(1) {
        let due = Instant::now() + PROBE_INTERVAL;
        sleep_until(due).await;
        late += due.elapsed();
        probes += 1;
    }
    1000.0 * late.as_secs_f64() / f64::from(probes.max(1))
}
