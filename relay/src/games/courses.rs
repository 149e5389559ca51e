//! Reads the host's folder of courses.

use super::{GameEntry, levels::named_level};
use anyhow::{Context, Result, anyhow};
use std::{
    fs,
    path::{Path, PathBuf},
};

const MAX_IN_FOLDER: usize = 100;

/// Lists each file in a folder as a level of the first game that has an importer, under the file's name, in place of
/// those of the last call. Returns a warning for each file that is not a course. It is left out, unless a course of
/// that name was listed before, which then stays.
pub fn list_courses<'a>(
    mut games: impl Iterator<Item = &'a GameEntry>,
    folder: &Path,
) -> Result<Vec<String>> {
    let (levels, importer) = games
        .find_map(|game| game.levels.as_ref().zip(game.importer))
        .with_context(|| format!("no game here reads courses, so {} has no use", folder.display()))?;
    let entries = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> =
        entries.with_context(|| format!("cannot read the courses in {}", folder.display()))?;
    paths.retain(|path| path.is_file() && !is_hidden(path));
    paths.sort();

    let before = levels.listed();
    let (mut courses, mut warnings) = (Vec::new(), Vec::new());
    for (index, path) in paths.iter().enumerate() {
        let mut course = named_level(&path.file_stem().unwrap_or_default().to_string_lossy(), Vec::new());
        let source = if index < MAX_IN_FOLDER {
            (importer.read)(path)
        } else {
            Err(anyhow!("a folder may hold {MAX_IN_FOLDER} courses"))
        };
        match (source, before[levels.built_in..].iter().find(|old| old.name == course.name)) {
            (Ok(source), _) => {
                course.source = source;
                courses.push(course);
            }
            (Err(error), Some(old)) if index < MAX_IN_FOLDER => {
                warnings.push(format!("{} stays as it was: {error:#}", path.display()));
                courses.push(old.clone());
            }
            (Err(error), _) => warnings.push(format!("{} is left out: {error:#}", path.display())),
        }
    }
    levels.set_courses(courses);
    Ok(warnings)
}

fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}
