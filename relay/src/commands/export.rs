//! `warpback export`

use super::{report::Format, settings::SiteFlags};
use crate::{
    Arcade,
    config::SiteAddress,
    site::{self, Form},
};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Export {
    /// The folder to write into; it is made if it is missing
    dir: PathBuf,
    /// The http address of a relay to play on; without one the site plays offline
    #[arg(long, value_name = "URL")]
    relay: Option<String>,
    /// Write one index.html, which also runs from disk
    #[arg(long)]
    single_file: bool,
    /// Write the element as an npm package
    #[arg(long, conflicts_with = "single_file")]
    npm: bool,
    #[command(flatten)]
    site: SiteFlags,
    #[command(flatten)]
    format: Format,
}

impl Export {
    pub fn run(self, arcade: Arcade) -> anyhow::Result<()> {
        let (form, next) = match (self.single_file, self.npm) {
            (true, _) => (Form::SingleFile, "Open it from disk, or put it on any web server"),
            (_, true) => (Form::Package, "Run `npm pack` there"),
            _ => (Form::Folder, "Put them on any web server"),
        };
        let Arcade { games, config } = self.site.apply(arcade)?;
        let relay =
            self.relay.as_deref().map(str::parse::<SiteAddress>).transpose().map_err(anyhow::Error::msg)?;
        let files = site::build(form, &games, relay.as_ref().map(SiteAddress::as_str), &config);
        site::write(&files, &self.dir)?;
        let files = files.len();
        let what = if self.single_file { "index.html".into() } else { format!("{files} files") };
        let plays = self.relay.as_ref().map_or("offline".into(), |relay| format!("on {relay}"));
        self.format.print(
            serde_json::json!({ "files": files, "relay": self.relay }),
            &format!("Wrote {what} to {}. {next}; the games play {plays}.", self.dir.display()),
        )
    }
}
