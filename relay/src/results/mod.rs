//! Reports the result of each match to the host: to its webhook, and to its callback.
//!
//! A room only puts a result in a bounded queue, so neither a slow disk nor a slow receiver holds it up. Nobody is
//! told of it until it is on disk with the room's journal, so a crash cannot have the room produce it a second time.

mod callback;
#[cfg_attr(not(feature = "http-client"), path = "no_endpoint.rs")]
mod endpoint;
mod report;
#[cfg(feature = "http-client")]
mod signing;
mod webhook;

pub use callback::ResultCallback;
pub use report::{MatchResult, PlayerResult};

use crate::{
    config::Config,
    metrics::{Metrics, ResultMetrics},
    storage::{Pending, PendingResult, outbox::Outbox},
};
use callback::CallbackThread;
use webhook::Webhook;

pub struct Results {
    webhook: Option<Webhook>,
    callback: Option<CallbackThread>,
    metrics: ResultMetrics,
}

impl Results {
    pub fn new(
        config: &Config,
        outbox: Outbox,
        callback: Option<ResultCallback>,
        metrics: &Metrics,
    ) -> anyhow::Result<Self> {
        let webhook = match (&config.webhook_url, &config.webhook_secret) {
            (Some(url), Some(secret)) => Some(Webhook::new(url, secret, outbox, metrics.results.clone())?),
            _ => None,
        };
        Ok(Self {
            webhook,
            metrics: metrics.results.clone(),
            callback: callback.map(|callback| CallbackThread::start(callback, metrics.results.clone())),
        })
    }

    /// Whether anybody is told of results.
    pub fn are_wanted(&self) -> bool {
        self.webhook.is_some() || self.callback.is_some()
    }

    /// Queues a result behind the journal entries that led to it.
    pub fn report(&self, result: MatchResult, pending: &mut Pending) {
        let delivery = self.webhook.as_ref().map(|_| Webhook::delivery_of(&result));
        let (stored, callback) =
            (self.webhook.as_ref().map(|webhook| webhook.stored.clone()), self.callback.clone());
        let on_committed = Box::new(move || {
            if let Some(stored) = stored {
                stored.notify_one();
            }
            if let Some(callback) = callback {
                callback.queue(result);
            }
        });
        if !pending.add_result(PendingResult { delivery, on_committed }) {
            self.metrics.count_dropped(1, "the disk is not taking them");
        }
    }

    /// Posts results, for ever.
    pub async fn keep_delivering(&self) {
        match &self.webhook {
            Some(webhook) => webhook.run().await,
            None => std::future::pending().await,
        }
    }

    /// Lets the callback catch up.
    pub async fn finish(&self) {
        if let Some(callback) = &self.callback {
            callback.finish().await;
        }
    }
}
