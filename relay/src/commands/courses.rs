//! The host's folder of courses.

use crate::Arcade;
use anyhow::{Context, Result, anyhow};
use std::{
    fs,
    path::{Path, PathBuf},
};

const MAX_IN_FOLDER: usize = 100;

/// Turns a file into a level's source.
pub type ReadLevel = fn(&Path) -> Result<Vec<u8>>;

/// Applies the settings that choose the games, their courses and the title.
pub fn configure(
    mut arcade: Arcade,
    config: &mut crate::config::Config,
) -> Result<Vec<crate::games::entry::GameEntry>> {
    if let Some(folder) = &config.courses {
        add_folder(&mut arcade, folder)?;
    }
    if let Some(names) = &config.games {
        let rank =
            |game: &crate::games::entry::GameEntry| names.iter().position(|name| name.as_str() == game.name);
        arcade.games.retain(|game| rank(game).is_some());
        arcade.games.sort_by_key(rank);
    }
    config.fall_back_to_title(arcade.title);
    Ok(arcade.games)
}

/// Lists each course in a folder, under its file's name. A file that is none gets a warning.
pub fn add_folder(arcade: &mut Arcade, folder: &Path) -> Result<()> {
    let mut takers = arcade.games.iter_mut().filter_map(|game| game.levels.as_mut().zip(game.importer));
    let (levels, (_, read)) = takers
        .next()
        .with_context(|| format!("no game here reads courses, so {} has no use", folder.display()))?;
    let entries = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> =
        entries.with_context(|| format!("cannot read the courses in {}", folder.display()))?;
    let is_hidden =
        |path: &PathBuf| path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    paths.retain(|path| path.is_file() && !is_hidden(path));
    paths.sort();
    for (path, count) in paths.iter().zip(1..) {
        let too_many = || Err(anyhow!("a folder may hold {MAX_IN_FOLDER} courses"));
        match if count <= MAX_IN_FOLDER { read(path) } else { too_many() } {
            Ok(source) => levels.list(&path.file_stem().unwrap_or_default().to_string_lossy(), source),
            Err(error) => eprintln!("warning: {} is left out: {error:#}", path.display()),
        }
    }
    Ok(())
}
