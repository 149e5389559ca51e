//! `warpback backup`

use super::{data_folder::DataFolder, report::Format};
use crate::{
    config::variable,
    storage::{
        backup::back_up,
        replays::{self, FOLDER},
    },
};
use anyhow::Context;
use std::{
    fs, io,
    path::{Path, PathBuf},
};

#[derive(clap::Args)]
pub struct Backup {
    /// The folder to make; a relay can use it as its data folder
    target: PathBuf,
    #[command(flatten)]
    data: DataFolder,
    /// The relay's folder of race courses, if that is not in its data folder
    #[arg(long, value_name = "DIR", env = variable("WARPBACK_COURSES"))]
    courses: Option<PathBuf>,
    #[command(flatten)]
    format: Format,
}

impl Backup {
    pub fn run(self) -> anyhow::Result<()> {
        let config = self.data.config()?;
        let mut courses = 0;
        let mut replays = 0;
        let bytes = back_up(&config.data, &self.target, || {
            replays = copy_replays(&config.data, &self.target)?;
            let Some(from) = self.courses.or(config.courses_folder()) else { return Ok(()) };
            courses = copy_files(&from, &self.target.join("courses"), |_| true)
                .with_context(|| format!("cannot copy {}", from.display()))?;
            Ok(())
        })?;
        // A record may have been set while those were being copied.
        replays += copy_replays(&config.data, &self.target)?;
        self.format.print(
            serde_json::json!({ "bytes": bytes, "courses": courses, "replays": replays }),
            &format!(
                "Copied the rankings and worlds ({bytes} bytes), {replays} replays and {courses} courses to {}.",
                self.target.display()
            ),
        )
    }
}

/// Copies the replays and builds that one data folder has and another lacks, and returns how many replays that was.
pub fn copy_replays(from: &Path, to: &Path) -> anyhow::Result<usize> {
    let (from, to) = (from.join(FOLDER), to.join(FOLDER));
    let copy = || -> io::Result<usize> {
        let before = replays::list(&to)?.len();
        if from.exists() {
            // The file that the relay is writing has no extension.
            copy_files(&from, &to, |path| path.extension().is_some() && !path.exists())?;
        }
        Ok(replays::list(&to)?.len() - before)
    };
    copy().with_context(|| format!("cannot copy {} to {}", from.display(), to.display()))
}

const UNFINISHED: &str = ".copying";

/// Copies each file of a folder whose new path `may_write` allows, and returns how many that was.
pub fn copy_files(from: &Path, to: &Path, may_write: fn(&Path) -> bool) -> io::Result<usize> {
    let mut files = fs::read_dir(from)?.collect::<io::Result<Vec<_>>>()?;
    files.retain(|file| {
        file.path().is_file() && file.file_name() != UNFINISHED && may_write(&to.join(file.file_name()))
    });
    fs::create_dir_all(to)?;
    // A file gets its name only once it is whole, since a second try passes over the names that are there.
    let unfinished = to.join(UNFINISHED);
    for file in &files {
        match fs::copy(file.path(), &unfinished) {
            // A running relay deletes old replays.
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            copied => copied.and_then(|_| fs::rename(&unfinished, to.join(file.file_name())))?,
        }
    }
    Ok(files.len())
}
