//! The threads that rooms run on: one for each core.

use std::{
    cell::Cell,
    time::{Duration, Instant},
};
use tokio::{
    runtime::{Builder, Runtime},
    sync::Notify,
};

/// Waking a thread costs more than handling the message that woke it. So a busy thread wakes only this often, and takes
/// all that has arrived meanwhile. A page's clock sync allows for the wait, as it does for any other upstream delay.
const WAKE_EVERY: Duration = Duration::from_millis(3);

thread_local! {
    static PARKED_AT: Cell<Instant> = Cell::new(Instant::now());
    /// When the thread last woke, or `None` if it had been idle for a while before that.
    static BUSY_SINCE: Cell<Option<Instant>> = const { Cell::new(None) };
}

static ACTIVITY: Notify = Notify::const_new();

/// Wakes an empty task. Call it for a message that wakes no other task, because tokio would otherwise go straight back
/// to polling for I/O without running the park hook, and [`WAKE_EVERY`] would not hold.
pub(crate) fn note_activity() {
    ACTIVITY.notify_one();
}

/// Builds a runtime for sockets that carry many small messages.
pub fn runtime() -> std::io::Result<Runtime> {
    let runtime = Builder::new_multi_thread()
        .enable_all()
        .on_thread_park(|| {
            if let Some(since) = BUSY_SINCE.get() {
                std::thread::sleep(WAKE_EVERY.saturating_sub(since.elapsed()));
            }
            PARKED_AT.set(Instant::now());
        })
        .on_thread_unpark(|| BUSY_SINCE.set((PARKED_AT.get().elapsed() < WAKE_EVERY).then(Instant::now)))
        .build()?;
    runtime.spawn(async {
        loop {
            ACTIVITY.notified().await;
        }
    });
    Ok(runtime)
}
