//! Calls the host's Rust callback with each result, on a thread of its own.

use super::report::MatchResult;
use crate::metrics::ResultMetrics;
use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    time::Duration,
};
use tokio::sync::{mpsc, oneshot};

/// While this many results are waiting for a slow callback, any more are dropped.
const MAX_WAITING: usize = 4096;
/// How long a relay that is stopping waits for the callback to catch up.
const FINISH_TIMEOUT: Duration = Duration::from_secs(5);

pub type ResultCallback = Box<dyn FnMut(&MatchResult) + Send + Sync>;

enum Job {
    Report(MatchResult),
    /// Answers once every earlier job is done.
    Flush(oneshot::Sender<()>),
}

#[derive(Clone)]
pub struct CallbackThread {
    jobs: mpsc::Sender<Job>,
    metrics: ResultMetrics,
}

impl CallbackThread {
    pub fn start(mut callback: ResultCallback, metrics: ResultMetrics) -> Self {
        let (jobs, mut receiver) = mpsc::channel(MAX_WAITING);
        std::thread::spawn(move || {
            while let Some(job) = receiver.blocking_recv() {
                match job {
                    // The panic has been printed, and one bad result must not lose all the later ones.
                    Job::Report(result) => drop(catch_unwind(AssertUnwindSafe(|| callback(&result)))),
                    Job::Flush(done) => drop(done.send(())),
                }
            }
        });
        Self { jobs, metrics }
    }

    pub fn queue(&self, result: MatchResult) {
        if self.jobs.try_send(Job::Report(result)).is_err() {
            self.metrics.count_dropped(1, "the callback is too slow");
        }
    }

    pub async fn finish(&self) {
        let (done, flushed) = oneshot::channel();
        let flushing = async {
            self.jobs.send(Job::Flush(done)).await.ok();
            flushed.await.ok();
        };
        tokio::time::timeout(FINISH_TIMEOUT, flushing).await.ok();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn results_reach_the_callback_in_order_even_after_it_has_panicked() {
        let (seen, rooms) = std::sync::mpsc::channel();
        let callback = move |result: &MatchResult| {
            assert_ne!(result.room, "unlucky");
            seen.send(result.room.clone()).unwrap();
        };
        let thread = CallbackThread::start(Box::new(callback), ResultMetrics::default());
        for room in ["first", "unlucky", "last"] {
            thread.queue(MatchResult::new("tag", room, None, Vec::new(), None));
        }
        thread.finish().await;
        assert_eq!(Vec::from_iter(rooms.try_iter()), ["first", "last"]);
    }
}
