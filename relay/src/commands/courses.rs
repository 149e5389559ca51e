//! Reads the host's folder of courses.

use crate::games::GameEntry;
use anyhow::{Context, Result, anyhow};
use std::{
    fs,
    path::{Path, PathBuf},
};

const MAX_IN_FOLDER: usize = 100;

/// Lists each file in a folder as a level of the first game that has an importer, under the file's name. A file that is
/// not a course gets a warning, and is left out.
pub fn add_folder<'a>(mut games: impl Iterator<Item = &'a mut GameEntry>, folder: &Path) -> Result<()> {
    let (levels, importer) = games
        .find_map(|game| game.levels.as_mut().zip(game.importer))
        .with_context(|| format!("no game here reads courses, so {} has no use", folder.display()))?;
    let entries = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> =
        entries.with_context(|| format!("cannot read the courses in {}", folder.display()))?;
    paths.retain(|path| path.is_file() && !is_hidden(path));
    paths.sort();
    for (index, path) in paths.iter().enumerate() {
        let source = if index < MAX_IN_FOLDER {
            (importer.read)(path)
        } else {
            Err(anyhow!("a folder may hold {MAX_IN_FOLDER} courses"))
        };
        match source {
            Ok(source) => levels.list(&path.file_stem().unwrap_or_default().to_string_lossy(), source),
            Err(error) => eprintln!("warning: {} is left out: {error:#}", path.display()),
        }
    }
    Ok(())
}

fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}
