//! The threads that rooms run on: one for each core.

use std::{
    cell::Cell,
    time::{Duration, Instant},
};
use tokio::{
    runtime::{Builder, Runtime},
    sync::Notify,
};

/// Waking a thread costs more than the message that it wakes for. So a busy thread wakes only this often, and takes
/// all that has come meanwhile. A page's lead allows for the wait, as it does for any other on the way up.
const WAKE_EVERY: Duration = Duration::from_millis(2);

thread_local! {
    static PARKED_AT: Cell<Instant> = Cell::new(Instant::now());
    /// When it last woke, if it had not slept for long.
    static BUSY_SINCE: Cell<Option<Instant>> = const { Cell::new(None) };
}

static STIRRED: Notify = Notify::const_new();

/// Call it for a message that wakes no task. tokio would go back to waiting at once, past the hooks below.
pub(crate) fn stir() {
    STIRRED.notify_one();
}

/// A runtime for sockets that carry many small messages.
pub fn runtime() -> std::io::Result<Runtime> {
    let runtime = Builder::new_multi_thread()
        .enable_all()
        .on_thread_park(|| {
            BUSY_SINCE.get().inspect(|since| std::thread::sleep(WAKE_EVERY.saturating_sub(since.elapsed())));
            PARKED_AT.set(Instant::now());
        })
        .on_thread_unpark(|| BUSY_SINCE.set((PARKED_AT.get().elapsed() < WAKE_EVERY).then(Instant::now)))
        .build()?;
    runtime.spawn(async {
        loop {
            STIRRED.notified().await;
        }
    });
    Ok(runtime)
}
