//! `warpback backup`

use super::{data_folder::DataFolder, report::Format};
use crate::{config::variable, storage::backup::back_up};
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
        let bytes = back_up(&config.data, &self.target, || {
            let Some(from) = self.courses.or(config.courses_folder()) else { return Ok(()) };
            courses = copy_files(&from, &self.target.join("courses"), |_| true)
                .with_context(|| format!("cannot copy {}", from.display()))?;
            Ok(())
        })?;
        self.format.print(
            serde_json::json!({ "bytes": bytes, "courses": courses }),
            &format!(
                "Copied the rankings and worlds ({bytes} bytes) and {courses} courses to {}.",
                self.target.display()
            ),
        )
    }
}

/// Copies each file of a folder whose new path `may_write` allows, and returns how many that was.
pub fn copy_files(from: &Path, to: &Path, may_write: fn(&Path) -> bool) -> io::Result<usize> {
    let mut files = fs::read_dir(from)?.collect::<io::Result<Vec<_>>>()?;
    files.retain(|file| file.path().is_file() && may_write(&to.join(file.file_name())));
    fs::create_dir_all(to)?;
    // Each file is read whole before it is written, because `fs::copy` of a file onto itself would empty it.
    files.iter().try_for_each(|file| fs::write(to.join(file.file_name()), fs::read(file.path())?))?;
    Ok(files.len())
}
