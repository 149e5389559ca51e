//! `warpback worlds`

use super::{data_folder::DataFolder, program::Program, report::Format};
use crate::storage::worlds::{Exported, Import, WorldAdmin, WorldEntry};
use anyhow::Context;
use serde_json::json;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Worlds {
    #[command(subcommand)]
    action: Action,
    #[command(flatten)]
    data: DataFolder,
    #[command(flatten)]
    format: Format,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Show every stored world
    List,
    /// Copy a world to a new file
    Export {
        #[command(flatten)]
        world: Named,
        /// The file to make
        file: PathBuf,
    },
    /// Add an exported world; its owner's key still opens it
    Import {
        /// What export wrote
        file: PathBuf,
        /// Another name for it
        #[arg(long)]
        name: Option<String>,
        /// Print a new owner's key, which replaces the old
        #[arg(long)]
        new_key: bool,
        /// Put it in the place of the world of that name, which stays in the history; people may be in it
        #[arg(long)]
        replace: bool,
    },
    /// Remove a world for good; anyone in it is told so
    Delete(Named),
}

#[derive(clap::Args)]
struct Named {
    /// The world's name, which is its room's
    name: String,
    /// The game that it belongs to [default: the first whose worlds last]
    #[arg(long)]
    game: Option<String>,
}

impl Worlds {
    pub fn run(self, program: Program) -> anyhow::Result<()> {
        let games = program.into_entries();
        let default_game =
            games.iter().find(|game| game.has_worlds).context("no game here has worlds that last")?.name;
        let admin = WorldAdmin::open(
            games,
            self.data.config()?.data.as_path(),
            matches!(self.action, Action::Import { .. }),
        )?;
        let (object, readable) = match self.action {
            Action::List => {
                let worlds = admin.list()?;
                let lines: Vec<_> = worlds.iter().map(line).collect();
                let readable =
                    if lines.is_empty() { "There are no worlds.".into() } else { lines.join("\n") };
                (json!({ "worlds": worlds }), readable)
            }
            Action::Export { world: Named { name, game }, file } => {
                let Exported { bytes, has_guest_list } =
                    admin.export(game.as_deref().unwrap_or(default_game), &name, &file)?;
                if has_guest_list {
                    eprintln!(
                        "warning: the file does not have the world's guest list; to keep it, make the room \
                         through the admin API, and then import with --replace"
                    );
                }
                (json!({ "bytes": bytes }), format!("Wrote {name:?} to {} ({bytes} bytes).", file.display()))
            }
            Action::Import { file, name, new_key, replace } => {
                let (name, key) =
                    admin.import(&file, Import { name, has_new_key: new_key, replaces: replace })?;
                let key_notice =
                    key.as_ref().map_or(String::new(), |key| format!(" Its owner's key is {key}"));
                (json!({ "name": name, "key": key }), format!("Imported {name:?}.{key_notice}"))
            }
            Action::Delete(Named { name, game }) => {
                admin.delete(game.as_deref().unwrap_or(default_game), &name)?;
                (json!({ "deleted": name }), format!("Deleted {name:?}."))
            }
        };
        self.format.print(object, &readable)
    }
}

fn line(WorldEntry { game, name, read_only, bytes, changed, .. }: &WorldEntry) -> String {
    let access = if *read_only { "read-only" } else { "open" };
    let changed = changed.as_ref().map_or("never changed".into(), |time| format!("changed {time} UTC"));
    format!("{game}  {bytes:>9} bytes  {access:<9}  {changed:<31}  {name}")
}
