//! The static site: `www/`, each game's files under content-hashed names, and `site.json` to tie them together.

use crate::{Assets, hosted::Hosted};
use anyhow::{Context, ensure};
use bytes::Bytes;
use include_dir::{Dir, DirEntry, include_dir};
use serde_json::{Value, json};
use std::{collections::BTreeMap, fs, path::Path};
use warpback_core::driver::Plan;

static WWW: Dir = include_dir!("$CARGO_MANIFEST_DIR/../www");

/// The version of `www/wasm.d.ts`. A page loads another relay's games only if this is the same.
const ABI: u32 = 1;
pub const HASHED_FOLDER: &str = "assets/";

pub struct Site {
    files: BTreeMap<String, Bytes>,
}

impl Site {
    pub fn new(games: &[Hosted], relay: Option<&str>) -> Self {
        let mut site = Self { files: BTreeMap::new() };
        site.add_folder(&WWW);
        let games: Vec<_> = games.iter().map(|game| site.add_game(game)).collect();
        let manifest = json!({ "abi": ABI, "relay": relay, "games": games });
        site.files.insert("site.json".into(), manifest.to_string().into());
        site
    }

    pub fn get(&self, path: &str) -> Option<Bytes> {
        self.files.get(path).cloned()
    }

    pub fn write(&self, folder: &Path) -> anyhow::Result<usize> {
        for (name, contents) in &self.files {
            let path = folder.join(name);
            fs::create_dir_all(path.parent().unwrap_or(folder))
                .and_then(|()| fs::write(&path, contents))
                .with_context(|| format!("cannot write {}", path.display()))?;
        }
        Ok(self.files.len())
    }

    fn add_folder(&mut self, folder: &'static Dir) {
        for entry in folder.entries() {
            let path = entry.path().to_string_lossy().into_owned();
            match entry {
                DirEntry::Dir(inner) => self.add_folder(inner),
                DirEntry::File(_) if path.ends_with(".d.ts") => {}
                DirEntry::File(file) => drop(self.files.insert(path, file.contents().into())),
            }
        }
    }

    /// Returns its line of the manifest.
    fn add_game(&mut self, game: &Hosted) -> Value {
        let mut entry = self.add_assets(game.name, game.assets);
        (entry["name"], entry["rules"]) = (game.name.into(), game.rules.into());
        entry["ranked"] = game.scoring.is_some().into();
        entry["turns"] = game.takes_turns.into();
        entry["seats"] = json!([game.seats.least(), game.seats.grant(None), game.seats.most()]);
        if let Some(poster) = &game.poster {
            entry["poster"] = self.add_hashed(game.name, "jpg", poster.jpeg).into();
            poster.words.iter().for_each(|[lang, title, line]| entry["words"][lang] = json!([title, line]));
        }
        if let Some(levels) = &game.levels {
            let listing = |plan: &Plan| json!({ "name": plan.name, "source": self.add_hashed(game.name, "level", &plan.source) });
            entry["levels"] = levels.listed.iter().map(listing).collect();
            entry["importer"] = game.importer.map(|assets| self.add_assets("import", assets)).into();
        }
        entry
    }

    fn add_assets(&mut self, name: &str, Assets { script, wasm }: Assets) -> Value {
        json!({ "script": self.add_hashed(name, "js", script), "wasm": self.add_hashed(name, "wasm", wasm) })
    }

    fn add_hashed(&mut self, name: &str, extension: &str, contents: &[u8]) -> String {
        let hash = sha1_smol::Sha1::from(contents).digest().to_string();
        let path = format!("{HASHED_FOLDER}{name}-{}.{extension}", &hash[..12]);
        self.files.insert(path.clone(), Bytes::copy_from_slice(contents));
        path
    }
}

/// Checks a relay's address, and ends it with the slash that keeps its prefix when a page resolves `ws`.
pub fn relay_address(text: &str) -> anyhow::Result<String> {
    let uri = text.trim().parse::<hyper::Uri>().ok();
    ensure!(
        uri.is_some_and(|uri| matches!(uri.scheme_str(), Some("http" | "https")) && uri.query().is_none()),
        "{text:?} is not a relay's address: give its http address, such as https://games.example/"
    );
    Ok(format!("{}/", text.trim().trim_end_matches('/')))
}
