//! Each game's files under content-hashed names, and the manifest that ties them together.

use super::{Files, HASHED_FOLDER, hash};
use crate::{Assets, Config, games::entry::GameEntry};
use bytes::Bytes;
use serde_json::{Value, json};
use warpback_core::driver::LevelSpec;

/// The version of `www/wasm.d.ts`. See [`manifest`](super::manifest) for how pages of other versions are served.
pub const ABI: u32 = 2;

pub struct Catalogue {
    pub files: Files,
    /// `Site` in `www/wasm.d.ts`.
    pub manifest: Value,
}

impl Catalogue {
    pub fn new(games: &[GameEntry], relay: Option<&str>, config: &Config) -> Self {
        let mut catalogue = Self { files: Files::new(), manifest: Value::Null };
        let games: Vec<_> = games.iter().map(|game| catalogue.add_game(game)).collect();
        catalogue.manifest = json!({ "abi": ABI, "title": config.title(), "relay": relay, "games": games });
        catalogue
    }

    /// The path of the picture for link previews.
    pub fn picture(&self) -> Option<&str> {
        self.manifest["games"][0]["poster"].as_str()
    }

    /// Returns its line of the manifest.
    fn add_game(&mut self, game: &GameEntry) -> Value {
        let mut entry = self.add_assets(game.name, game.assets);
        (entry["name"], entry["rules"]) = (game.name.into(), game.rules.into());
        entry["ranked"] = game.scoring.is_some().into();
        entry["timed"] = game.ranks_times.into();
        entry["turns"] = game.mode.is_turn_based.into();
        entry["seats"] = json!([game.seats.least(), game.seats.grant(None), game.seats.most()]);
        if let Some(poster) = &game.poster {
            entry["poster"] = self.add(game.name, "jpg", poster.jpeg.into()).into();
            poster.words.iter().for_each(|[lang, title, line]| entry["words"][lang] = json!([title, line]));
        }
        if let Some(levels) = &game.levels {
            let listing = |spec: &LevelSpec| json!({ "name": spec.name, "source": self.add(game.name, "level", spec.source.clone().into()) });
            entry["levels"] = levels.listed.iter().map(listing).collect();
            entry["reverses"] = levels.reverses.into();
            entry["importer"] = game.importer.map(|(assets, _)| self.add_assets("import", assets)).into();
        }
        entry
    }

    fn add_assets(&mut self, name: &str, Assets { script, wasm }: Assets) -> Value {
        // A script holds on to its wasm, and a page imports each address once. So other wasm needs another script.
        let script = format!("{}\n//{}\n", String::from_utf8_lossy(script), hash(wasm));
        let script = self.add(name, "js", script.into());
        json!({ "script": script, "wasm": self.add(name, "wasm", wasm.into()), "bytes": wasm.len() })
    }

    fn add(&mut self, name: &str, extension: &str, contents: Bytes) -> String {
        let path = format!("{HASHED_FOLDER}{name}-{}.{extension}", hash(&contents));
        self.files.insert(path.clone(), contents);
        path
    }
}
