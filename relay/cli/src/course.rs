//! `warpback course`, and the host's folder of courses.

use crate::report::{Format, table};
use anyhow::{Context, Result};
use serde_json::json;
use std::{
    fs::{self, File},
    io::Read,
    path::{Path, PathBuf},
};
use warpback_course::{Imported, MAX_FILE_BYTES, import};
use warpback_games::race::Race;
use warpback_relay::Arcade;

const MAX_IN_FOLDER: usize = 100;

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
            let picture =
                imported.as_ref().map_or_else(|refusal| refusal.preview(), |course| Some(course.preview()));
            picture
                .map(|png| fs::write(path, png))
                .transpose()
                .with_context(|| format!("cannot write {}", path.display()))?;
        }
        let imported = imported.with_context(|| format!("{} is no course", self.file.display()))?;
        let (length, (width, at), seconds) =
            (imported.lap_length(), imported.narrowest(), imported.bot_lap_seconds);
        let (metres, rounded) =
            (imported.course.length(), |value: f32| (f64::from(value) * 100.0).round() / 100.0);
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

/// Reads no more than it takes to know that a file is too large.
fn read(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes))
        .with_context(|| format!("cannot read {}", path.display()))?;
    Ok(bytes)
}

/// Lists each course in a folder, under its file's name. A file that is none gets a warning.
pub fn add_folder(mut arcade: Arcade, folder: &Path) -> Result<Arcade> {
    let entries = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> =
        entries.with_context(|| format!("cannot read the courses in {}", folder.display()))?;
    let is_hidden =
        |path: &PathBuf| path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    paths.retain(|path| path.is_file() && !is_hidden(path));
    paths.sort();
    for (path, count) in paths.iter().zip(1..) {
        let load = || -> Result<Imported> {
            anyhow::ensure!(count <= MAX_IN_FOLDER, "a folder may hold {MAX_IN_FOLDER} courses");
            Ok(import(&read(path)?)?)
        };
        match load() {
            Ok(course) => {
                arcade = arcade
                    .level::<Race>(&path.file_stem().unwrap_or_default().to_string_lossy(), course.source)
            }
            Err(error) => eprintln!("warning: {} is left out: {error:#}", path.display()),
        }
    }
    Ok(arcade)
}
