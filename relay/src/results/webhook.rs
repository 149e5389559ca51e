//! Posts each result to the host's `webhook_url`, until that answers with success.
//!
//! A result is stored in the outbox before it is first posted, so it outlasts a restart. It can therefore arrive more
//! than once, and always has the same `webhook-id`.

use super::{endpoint::Endpoint, report::MatchResult};
use crate::{
    metrics::ResultMetrics,
    storage::outbox::{Delivery, Outbox},
    system::unix_ms,
};
use anyhow::Result;
use futures::future::join_all;
use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};
use tokio::sync::Notify;

/// The most requests that are under way at once.
const MAX_POSTING: u32 = 16;
/// How often the outbox is searched for a retry that has come due.
const POLL: Duration = Duration::from_secs(1);

pub struct Webhook {
    endpoint: Endpoint,
    outbox: Outbox,
    metrics: ResultMetrics,
    /// Wakes the posting when a result has been stored.
    pub stored: Arc<Notify>,
    /// Whether the last attempt failed. Only a change is logged.
    is_failing: AtomicBool,
}

impl Webhook {
    pub fn new(url: &str, secret: &str, outbox: Outbox, metrics: ResultMetrics) -> Result<Self> {
        let endpoint = Endpoint::new(url, secret)?;
        outbox.make_all_due()?;
        Ok(Self { endpoint, outbox, metrics, stored: Arc::default(), is_failing: AtomicBool::new(false) })
    }

    /// Makes what is stored and posted for a result.
    pub fn delivery_of(result: &MatchResult) -> Delivery {
        let timestamp = humantime::format_rfc3339_millis(result.ended_at).to_string();
        let body = serde_json::json!({ "type": "match.finished", "timestamp": timestamp, "data": result });
        Delivery { id: result.id.clone(), body: body.to_string() }
    }

    /// Posts what the outbox holds, for ever.
    pub async fn run(&self) {
        loop {
            self.metrics.count_dropped(self.outbox.take_dropped(), "too many are waiting for webhook_url");
            if !self.post_due().await.unwrap_or(false) {
                tokio::time::timeout(POLL, self.stored.notified()).await.ok();
            }
        }
    }

    /// Makes one attempt at some of the deliveries that are due. Returns whether there were any.
    async fn post_due(&self) -> Result<bool> {
        let (due, waiting) =
            self.with_outbox(|outbox| Ok((outbox.due(unix_ms(), MAX_POSTING)?, outbox.count()?))).await?;
        self.metrics.waiting.set(waiting.into());
        if due.is_empty() {
            return Ok(false);
        }
        let attempts = due.into_iter().map(async |delivery| {
            let outcome = self.endpoint.post(&delivery).await;
            self.log_change(&outcome);
            (delivery.id, outcome.is_ok())
        });
        let outcomes = join_all(attempts).await;
        self.metrics
            .delivered
            .inc_by(outcomes.iter().filter(|(_, is_delivered)| *is_delivered).count() as u64);
        let abandoned = self.with_outbox(move |outbox| outbox.record_attempts(&outcomes, unix_ms())).await?;
        self.metrics.count_dropped(abandoned, "webhook_url has refused them for too long");
        Ok(true)
    }

    fn log_change(&self, outcome: &Result<()>) {
        match (outcome, self.is_failing.swap(outcome.is_err(), Ordering::Relaxed)) {
            (Err(error), false) => tracing::warn!("cannot post to webhook_url, so results wait: {error:#}"),
            (Ok(()), true) => tracing::info!("webhook_url takes results again"),
            _ => {}
        }
    }

    async fn with_outbox<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Outbox) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let outbox = self.outbox.clone();
        tokio::task::spawn_blocking(move || work(&outbox)).await?
    }
}
