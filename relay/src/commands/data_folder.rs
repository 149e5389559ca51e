//! The flags by which `backup`, `restore`, `rankings` and `worlds` find a relay's data folder.

use crate::config::{Config, variable};
use std::path::PathBuf;

/// The flags of a command that works on a relay's data.
#[derive(clap::Args)]
pub struct DataFolder {
    /// The relay's data folder, warpback-data by default
    #[arg(long, global = true, value_name = "DIR", env = variable("WARPBACK_DATA"))]
    data: Option<PathBuf>,
    /// The relay's settings file
    #[arg(long, global = true, value_name = "FILE", env = variable("WARPBACK_CONFIG"))]
    config: Option<PathBuf>,
}

impl DataFolder {
    /// Returns the relay's settings, with `--data` laid over them.
    pub fn config(&self) -> anyhow::Result<Config> {
        let mut config = Config::from_file(self.config.as_deref())?;
        if let Some(data) = &self.data {
            config.data.clone_from(data);
        }
        Ok(config)
    }
}
