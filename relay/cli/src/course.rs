//! `warpback course` checks that a file can be raced, and can draw what the importer made of it.

use anyhow::{Context, Result};
use serde_json::json;
use std::{
    fs::{self, File},
    io::Read,
    path::{Path, PathBuf},
};
use warpback_course::{MAX_FILE_BYTES, import};
use warpback_relay::driver::{Format, table};

#[derive(clap::Args)]
pub struct CourseCommand {
    /// A PNG or JPEG in which black is road, or text or CSV with 1 for road and 0 for the rest
    file: PathBuf,
    /// Write a picture of the borders, centre line, start and direction, or of what is wrong
    #[arg(long, value_name = "PNG")]
    preview: Option<PathBuf>,
    #[command(flatten)]
    format: Format,
}

impl CourseCommand {
    pub fn run(self) -> Result<()> {
        let imported = import(&read(&self.file)?);
        if let Some(path) = &self.preview {
            let is_same =
                path.canonicalize().is_ok_and(|path| self.file.canonicalize().is_ok_and(|file| file == path));
            anyhow::ensure!(!is_same, "the preview would replace the course; give it another name");
            let preview = match &imported {
                Ok(course) => Some(course.preview()),
                Err(refusal) => refusal.preview(),
            };
            if let Some(png) = preview {
                fs::write(path, png).with_context(|| format!("cannot write {}", path.display()))?;
            }
        }
        let imported = imported.with_context(|| format!("{} is no course", self.file.display()))?;
        let length = imported.lap_length();
        let metres = imported.course.length();
        let (width, at) = imported.narrowest();
        let seconds = imported.bot_lap_seconds;
        let rounded = |value: f32| (f64::from(value) * 100.0).round() / 100.0;
        let object = json!({
            "lap_length": rounded(length),
            "lap_metres": rounded(metres),
            "narrowest": { "width": rounded(width), "x": at.x as u32, "y": at.y as u32 },
            "bot_lap_seconds": rounded(seconds),
        });
        let rows = [
            ("Lap", format!("{length:.0} cells, raced as {metres:.0} m")),
            ("Narrowest", format!("{width:.0} cells, near {}", imported.place_name(at))),
            ("A bot's lap", format!("{seconds:.2} s")),
        ];
        self.format.print(object, &table("The course can be raced.", &rows))
    }
}

/// Reads a file up to one byte past the size limit, which is enough for the importer to refuse one that is too large.
fn read(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes))
        .with_context(|| format!("cannot read {}", path.display()))?;
    Ok(bytes)
}

/// Imports a file from the host's folder of courses, and returns the level's source.
pub fn read_source(path: &Path) -> Result<Vec<u8>> {
    Ok(import(&read(path)?)?.source)
}
