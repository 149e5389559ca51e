//! Finds the pictures and sounds that a game's view names, so that the host's binary can embed them.

use anyhow::{Result, ensure};
use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

/// A page loads them all before its first frame, and holds them decoded.
const MAX_TOTAL_BYTES: u64 = 64 << 20;
/// A map is in `assets/` too, but is compiled into the rules.
const MAP_EXTENSIONS: [&str; 3] = ["tmx", "tsx", "tx"];

/// Writes the Rust expression that `assets!` includes: a list of each file's name and contents.
///
/// `image!` and `sample!` make each file one of the wasm's `sources`, and leave its name in the `wasm`. A file that a game
/// has merely included is a source too, but its name is not there.
pub fn write_list(sources: &[PathBuf], wasm: &Path, out: &Path) -> Result<()> {
    let wasm = fs::read(wasm)?;
    // A build script is not optimised, and there a search of text is far quicker than one of bytes.
    let text = String::from_utf8_lossy(&wasm);
    let is_named = |name: &String| text.contains(name);
    let (mut files, mut total_bytes) = (BTreeMap::new(), 0);
    for source in sources {
        let Some(name) = name_of(source).filter(is_named) else { continue };
        total_bytes += fs::metadata(source)?.len();
        let other = files.insert(name.clone(), source);
        ensure!(other.is_none_or(|other| other == source), "two crates have an assets/{name}; rename one");
    }
    ensure!(
        total_bytes <= MAX_TOTAL_BYTES,
        "the game's assets take {} MiB, and 64 is the most",
        total_bytes >> 20
    );
    let rows: String =
        files.iter().map(|(name, path)| format!("({name:?}, include_bytes!({path:?})),\n")).collect();
    Ok(fs::write(out, format!("&[\n{rows}]\n"))?)
}

/// Returns a file's path inside the `assets/` folder of its crate, if it is in one and is not a map.
fn name_of(source: &Path) -> Option<String> {
    let is_assets =
        |folder: &&Path| folder.ends_with("assets") && folder.with_file_name("Cargo.toml").exists();
    let inside = source.strip_prefix(source.ancestors().find(is_assets)?).ok()?;
    let is_map =
        inside.extension().is_some_and(|it| MAP_EXTENSIONS.iter().any(|map| it.eq_ignore_ascii_case(map)));
    (!is_map).then(|| inside.to_string_lossy().replace('\\', "/"))
}
