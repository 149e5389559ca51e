//! `warpback course` checks that a file can be raced, and can draw what the importer made of it.

use anyhow::{Context, Result, anyhow};
use serde_json::json;
use std::{
    fs::{self, File},
    io::Read,
    path::{Path, PathBuf},
};
use warpback_core::math::Vec2;
use warpback_course::{MAX_FILE_BYTES, Refusal, import, import_at, save};
use warpback_relay::driver::{Format, table};

#[derive(clap::Args)]
pub struct CourseCommand {
    /// A drawing of a loop (PNG, JPEG, WebP, GIF, BMP or SVG), a grid of text, or a CSV of a centre line
    file: PathBuf,
    /// Write a picture of the borders, centre line, start and direction, or of what is wrong
    #[arg(long, value_name = "PNG")]
    preview: Option<PathBuf>,
    /// A point on the road, for a drawing that has more than one loop
    #[arg(long, value_name = "X,Y", value_parser = point, allow_hyphen_values = true)]
    road: Option<Vec2>,
    /// Save the course as a plain PNG that keeps its id, and needs no --road
    #[arg(long, value_name = "PNG")]
    save: Option<PathBuf>,
    #[command(flatten)]
    format: Format,
}

impl CourseCommand {
    pub fn run(self) -> Result<()> {
        let imported = import_at(&read(&self.file)?, self.road);
        if let Some(path) = &self.preview {
            let preview = match &imported {
                Ok(course) => Some(course.preview()),
                Err(refusal) => refusal.preview(),
            };
            if let Some(png) = preview {
                self.write("preview", path, &png)?;
            }
        }
        let imported = imported
            .map_err(with_choices)
            .with_context(|| format!("{} is no course", self.file.display()))?;
        if let Some(path) = &self.save
            && let Some(png) = save(&imported.source)
        {
            self.write("saved file", path, &png)?;
        }
        let length = imported.lap_length();
        let metres = imported.course.length();
        let (width, at) = imported.narrowest();
        let seconds = imported.bot_lap_seconds;
        let rounded = |value: f32| (f64::from(value) * 100.0).round() / 100.0;
        let object = json!({
            "id": imported.id(),
            "lap_length": rounded(length),
            "lap_metres": rounded(metres),
            "narrowest": { "width": rounded(width), "x": at.x as i32, "y": at.y as i32 },
            "bot_lap_seconds": rounded(seconds),
        });
        let rows = [
            ("Lap", format!("{length:.0} cells, raced as {metres:.0} m")),
            ("Narrowest", format!("{width:.0} cells, near {}", imported.place_name(at))),
            ("A bot's lap", format!("{seconds:.2} s")),
            ("Id", imported.id()),
        ];
        self.format.print(object, &table("The course can be raced.", &rows))
    }

    fn write(&self, what: &str, path: &Path, png: &[u8]) -> Result<()> {
        let is_same =
            path.canonicalize().is_ok_and(|path| self.file.canonicalize().is_ok_and(|file| file == path));
        anyhow::ensure!(!is_same, "the {what} would replace the course; give it another name");
        fs::write(path, png).with_context(|| format!("cannot write {}", path.display()))
    }
}

fn point(text: &str) -> Result<Vec2, &'static str> {
    let number = |part: &str| part.trim().parse().ok().filter(|number: &f32| number.is_finite());
    let point = text.split_once(',').and_then(|(x, y)| Some(Vec2::new(number(x)?, number(y)?)));
    point.ok_or("write two numbers with a comma between them, such as 120,80")
}

/// Adds to a refusal the flags that would settle it, if there are any.
fn with_choices(refusal: Refusal) -> anyhow::Error {
    let flag = |at: &Vec2| {
        let at = (at * 100.0).round() / 100.0;
        format!("--road {},{}", at.x, at.y)
    };
    match refusal.choices().iter().map(flag).collect::<Vec<_>>().join(" or ") {
        flags if flags.is_empty() => refusal.into(),
        flags => anyhow!("{refusal}; choose with {flags}"),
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
