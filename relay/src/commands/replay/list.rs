//! `warpback replay list`

use super::printable;
use crate::{
    commands::report::Format,
    storage::{
        expect_data_in,
        replays::{self, FOLDER, ReplayName},
    },
};
use anyhow::{Context, Result};
use serde::Serialize;
use std::{
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};
use unicode_normalization::UnicodeNormalization;
use warpback_core::driver::ReplayFile;

#[derive(Serialize)]
struct Line {
    id: String,
    game: String,
    at: u64,
    names: Vec<String>,
    file: PathBuf,
}

pub fn run(data: &Path, wanted: Option<&str>, limit: usize, format: &Format) -> Result<()> {
    expect_data_in(data)?;
    let folder = data.join(FOLDER);
    let names = replays::list(&folder).with_context(|| format!("cannot read {}", folder.display()))?;
    let has_player = |line: &Line| {
        wanted.is_none_or(|wanted| line.names.iter().any(|name| fold(name) == fold(wanted.trim())))
    };
    // A running relay may delete a file after it has been listed.
    let lines = names.into_iter().filter_map(|(id, name)| describe(&folder, id, name));
    let lines: Vec<_> = lines.filter(has_player).take(limit).collect();
    let mut readable = format!("Replays: {}", lines.len());
    for Line { id, game, at, names, .. } in &lines {
        let time = SystemTime::UNIX_EPOCH + Duration::from_secs((*at).min(u32::MAX.into()));
        let time = humantime::format_rfc3339_seconds(time);
        readable += &format!("\n{id}  {time}  {:<8}  {}", printable(game), printable(&names.join(", ")));
    }
    format.print(serde_json::json!({ "replays": lines }), &readable)
}

fn describe(folder: &Path, id: String, name: ReplayName) -> Option<Line> {
    let file = folder.join(name.file_name());
    let header = ReplayFile::decode(&name.read(folder, &id).ok()?).ok()?.header;
    let names = header.cast.into_iter().map(|credit| credit.name).collect();
    Some(Line { id, game: header.provenance.game, at: name.at, names, file })
}

fn fold(name: &str) -> String {
    name.nfkc().flat_map(char::to_lowercase).collect()
}
