//! `warpback export`

use crate::{course, games, report::Format};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Export {
    /// The folder to write into; it is made if it is missing
    dir: PathBuf,
    /// The http address of a relay to play on; without one the site plays offline
    #[arg(long, value_name = "URL")]
    relay: Option<String>,
    /// A folder of race courses to list
    #[arg(long, value_name = "DIR")]
    courses: Option<PathBuf>,
    #[command(flatten)]
    format: Format,
}

impl Export {
    pub fn run(self) -> anyhow::Result<()> {
        let arcade = self
            .courses
            .iter()
            .try_fold(games::arcade(), |arcade, folder| course::add_folder(arcade, folder))?;
        let files = arcade.export(&self.dir, self.relay.as_deref())?;
        let plays = self.relay.as_ref().map_or("offline".into(), |relay| format!("on {relay}"));
        self.format.print(
            serde_json::json!({ "files": files, "relay": self.relay }),
            &format!(
                "Wrote {files} files to {}. Put them on any web server; they play {plays}.",
                self.dir.display()
            ),
        )
    }
}
