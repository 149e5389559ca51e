//! Lets one relay put a question to all the others, through a mailbox for each in Redis. So relays need not be able to
//! reach each other, and the admin routes can be hidden behind a proxy on all but one.

use super::{
    membership::Cluster,
    relay_id::{RelayId, url_of},
};
use crate::system::{lock, random};
use futures::future::join_all;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex},
    time::Duration,
};
use tokio::{
    sync::oneshot,
    time::{sleep, timeout},
};
use warpback_core::driver::PROTOCOL;

const POLL_INTERVAL: Duration = Duration::from_millis(100);
const ANSWER_TIMEOUT: Duration = Duration::from_secs(2);

/// It is JSON, so that relays of different releases can share a cluster.
#[derive(Serialize, Deserialize)]
struct Letter {
    /// An answer has the number of its question.
    number: u64,
    /// Who asks, or `None` in an answer.
    asker: Option<RelayId>,
    body: Value,
}

/// What another relay wants to know.
pub struct Inquiry {
    pub body: Value,
    number: u64,
    asker: RelayId,
}

pub struct Mail {
    cluster: Arc<Cluster>,
    /// The questions that this relay has asked and is waiting on, by their numbers.
    waiting: Mutex<BTreeMap<u64, oneshot::Sender<Value>>>,
}

impl Mail {
    pub fn new(cluster: Arc<Cluster>) -> Self {
        Self { cluster, waiting: Mutex::default() }
    }

    /// Returns each other relay's URL, with its answer if that came in time. [`questions`](Self::questions) must be
    /// being read, since the answers come the same way.
    pub async fn ask_others(&self, question: &Value) -> Vec<(String, Option<Value>)> {
        let others: Vec<_> = {
            let state = self.cluster.state();
            let others = state.presumed_up().filter(|(relay, _)| **relay != self.cluster.me);
            // The first release has no mailbox.
            others.map(|(relay, status)| (relay.clone(), status.protocol >= PROTOCOL)).collect()
        };
        let ask = |(relay, has_mailbox): (RelayId, bool)| async move {
            let answer = if has_mailbox { self.ask(&relay, question).await } else { None };
            (url_of(&relay).to_owned(), answer)
        };
        join_all(others.into_iter().map(ask)).await
    }

    /// Returns how many of the other relays are of a release that never answers.
    pub fn count_without_mailbox(&self) -> usize {
        self.cluster.state().presumed_up().filter(|(_, status)| status.protocol < PROTOCOL).count()
    }

    /// Waits a moment, and reads this relay's mailbox. Call it again and again. A relay that is alone waits for ever.
    pub async fn questions(&self) -> Vec<Inquiry> {
        if !self.cluster.uses_redis() {
            std::future::pending::<()>().await;
        }
        sleep(POLL_INTERVAL).await;
        let letters =
            self.cluster.ask_redis(Vec::new(), |redis| redis.call("collect", &self.cluster.me)).await;
        letters.unwrap_or_default().iter().filter_map(|bytes: &Vec<u8>| self.open(bytes)).collect()
    }

    pub async fn answer(&self, Inquiry { number, asker, .. }: Inquiry, body: Value) {
        self.send(&asker, Letter { number, asker: None, body }).await;
    }

    async fn ask(&self, relay: &str, question: &Value) -> Option<Value> {
        let (number, (sender, answer)) = (random(), oneshot::channel());
        {
            let mut waiting = lock(&self.waiting);
            waiting.retain(|_, sender| !sender.is_closed());
            waiting.insert(number, sender);
        }
        self.send(relay, Letter { number, asker: Some(self.cluster.me.clone()), body: question.clone() })
            .await?;
        timeout(ANSWER_TIMEOUT, answer).await.ok()?.ok()
    }

    async fn send(&self, relay: &str, letter: Letter) -> Option<()> {
        let bytes = serde_json::to_vec(&letter).ok()?;
        self.cluster.ask_redis((), |redis| redis.call("send", (relay, &bytes[..]))).await.ok()
    }

    /// Returns a letter's question, or hands its answer to whoever is waiting for that.
    fn open(&self, bytes: &[u8]) -> Option<Inquiry> {
        let Letter { number, asker, body } = serde_json::from_slice(bytes).ok()?;
        if let Some(asker) = asker {
            return Some(Inquiry { body, number, asker });
        }
        lock(&self.waiting).remove(&number)?.send(body).ok();
        None
    }
}
