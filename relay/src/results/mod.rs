//! Reports the result of each match to the host: to its webhook, and to its callback.
//!
//! A room only puts a result in a bounded queue, so neither a slow disk nor a slow receiver holds it up.

mod callback;
mod report;
mod signing;
mod webhook;

pub use callback::ResultCallback;
pub use report::{MatchResult, PlayerResult};

use crate::{config::Config, metrics::Metrics, storage::outbox::Outbox};
use callback::CallbackThread;
use webhook::Webhook;

pub struct Results {
    webhook: Option<Webhook>,
    callback: Option<CallbackThread>,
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
            callback: callback.map(|callback| CallbackThread::start(callback, metrics.results.clone())),
        })
    }

    /// Whether anybody is told of results.
    pub fn are_wanted(&self) -> bool {
        self.webhook.is_some() || self.callback.is_some()
    }

    /// Queues a result, without waiting.
    pub fn report(&self, result: MatchResult) {
        if let Some(webhook) = &self.webhook {
            webhook.queue(&result);
        }
        if let Some(callback) = &self.callback {
            callback.queue(result);
        }
    }

    /// Stores and posts results, for ever.
    pub async fn keep_delivering(&self) {
        match &self.webhook {
            Some(webhook) => webhook.run().await,
            None => std::future::pending().await,
        }
    }

    /// Stores what the webhook has yet to post, for the relay's next start, and lets the callback catch up.
    pub async fn finish(&self) {
        if let Some(webhook) = &self.webhook {
            webhook.store_queued().await;
        }
        if let Some(callback) = &self.callback {
            callback.finish().await;
        }
    }
}
