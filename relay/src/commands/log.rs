//! The relay's log, on standard error.

use std::io::{IsTerminal, stderr};
use tracing_appender::non_blocking::{NonBlockingBuilder, WorkerGuard};
use tracing_subscriber::{
    EnvFilter,
    filter::{LevelFilter, filter_fn},
    prelude::*,
};

/// A thread of its own writes the log, so that a full disk or a stalled reader holds up no room. When this many lines
/// are waiting, any more are dropped.
const MAX_WAITING_LINES: usize = 1024;

/// Starts the log. The lines that are waiting are written when the guard is dropped.
pub fn start() -> WorkerGuard {
    let (writer, guard) =
        NonBlockingBuilder::default().buffered_lines_limit(MAX_WAITING_LINES).finish(stderr());
    // Libraries' detailed lines have whole messages and paths in them, and so tokens, keys and codes.
    let is_safe_to_log =
        filter_fn(|line| line.target().starts_with("warpback") || *line.level() <= LevelFilter::INFO);
    tracing_subscriber::registry()
        .with(EnvFilter::builder().with_default_directive(LevelFilter::INFO.into()).from_env_lossy())
        .with(is_safe_to_log)
        .with(
            tracing_subscriber::fmt::layer()
                .with_target(false)
                .with_ansi(stderr().is_terminal())
                .with_writer(writer),
        )
        .try_init()
        // A host may have set up a log of its own.
        .ok();
    guard
}
