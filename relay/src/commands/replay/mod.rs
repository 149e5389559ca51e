//! `warpback replay`

#[cfg(feature = "http-client")]
mod link;
mod list;
mod source;
mod verify;

pub use verify::{Verify, verifier};

use super::{data_folder::DataFolder, program::Program, report::Format};

#[derive(clap::Args)]
pub struct Replay {
    #[command(subcommand)]
    action: Action,
    #[command(flatten)]
    format: Format,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Run a replay, and check its checksums and the score that it claims
    Verify {
        /// The replay's file, or its link
        #[arg(value_name = "FILE|URL")]
        source: String,
    },
    /// Show the replays that a relay keeps, newest first
    List {
        /// Only those with a player of this name
        #[arg(long, value_name = "TEXT")]
        name: Option<String>,
        /// The most to show
        #[arg(long, value_name = "N", default_value_t = 50)]
        limit: usize,
        #[command(flatten)]
        data: DataFolder,
    },
}

impl Replay {
    pub fn run(self, program: Program) -> anyhow::Result<()> {
        match self.action {
            Action::Verify { source } => verify::run(&source, &program, &self.format),
            Action::List { name, limit, data } => {
                list::run(&data.config()?.data, name.as_deref(), limit, &self.format)
            }
        }
    }
}

/// A replay's texts come from a file, so they must not be able to drive the terminal.
fn printable(text: &str) -> String {
    text.chars().filter(|character| !character.is_control()).take(100).collect()
}
