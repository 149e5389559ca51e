//! How commands show progress and results.

use indicatif::{ProgressBar, ProgressFinish};
use std::io::Write;

// A doc comment here would become the help of each command that has this.
#[allow(missing_docs)]
#[derive(clap::Args)]
pub struct Format {
    /// Print one JSON object instead of a readable report
    #[arg(long, global = true)]
    json: bool,
}

impl Format {
    pub(crate) fn is_json(&self) -> bool {
        self.json
    }

    /// Prints whichever form was asked for.
    pub fn print(&self, object: serde_json::Value, readable: &str) -> anyhow::Result<()> {
        let text = if self.json { &object.to_string() } else { readable };
        // It is one write, so that it does not fail when a reader closes the pipe after the first line.
        Ok(std::io::stdout().write_all(format!("{text}\n").as_bytes())?)
    }
}

/// Lays out a title over labelled lines.
pub fn table(title: &str, rows: &[(&str, String)]) -> String {
    rows.iter().fold(title.to_owned(), |text, (label, value)| format!("{text}\n  {label:<22}{value}"))
}

/// Starts a progress bar on standard error, if that is a terminal. It is erased when it is dropped.
pub fn progress(seconds: u32) -> ProgressBar {
    ProgressBar::new(seconds.into()).with_finish(ProgressFinish::AndClear)
}
