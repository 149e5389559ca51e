//! `warpback restore`

use super::{
    backup::{copy_files, copy_replays},
    data_folder::DataFolder,
    report::Format,
};
use crate::storage::restore::restore;
use anyhow::Context;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Restore {
    /// The folder that `backup` made
    backup: PathBuf,
    #[command(flatten)]
    data: DataFolder,
    #[command(flatten)]
    format: Format,
}

impl Restore {
    pub fn run(self) -> anyhow::Result<()> {
        let config = self.data.config()?;
        let replaced = restore(&self.backup, &config.data)?;
        let (from, to) = (self.backup.join("courses"), config.courses.unwrap_or(config.data.join("courses")));
        let mut courses = 0;
        if from.exists() {
            // A course that is there already may be newer, and nothing would keep it.
            courses = copy_files(&from, &to, |path| !path.exists()).with_context(|| {
                format!("the data is restored, but the courses cannot be copied to {}", to.display())
            })?;
        }
        let replays =
            copy_replays(&self.backup, &config.data).context("the data is restored, but not its replays")?;
        let mut readable = format!(
            "Restored {} to {}, with {replays} missing replays and {courses} missing courses.",
            self.backup.display(),
            config.data.display()
        );
        if let Some(folder) = &replaced {
            readable += &format!(" The data that was there is now in {}.", folder.display());
        }
        let replaced = replaced.map(|folder| folder.display().to_string());
        self.format.print(
            serde_json::json!({ "courses": courses, "replays": replays, "replaced": replaced }),
            &readable,
        )
    }
}
