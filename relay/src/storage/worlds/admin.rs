//! What a host does with the stored worlds. All of it is safe while a relay runs on the same folder.

use super::{
    file,
    space::{Space, make_space},
    table::{self, WorldEntry},
    world::{MAX_WORLDS, Provenance, hash_key},
};
use crate::{
    games::GameEntry,
    room_names::{self, is_public},
    storage::database::Database,
    system::secret,
};
use anyhow::{Context, Result, anyhow, ensure};
use rusqlite::{Connection, TransactionBehavior::Immediate};
use std::{fs::File, io::Write, path::Path};

/// How a file is to be imported.
pub struct Import {
    /// The name that the world is to have, in place of the one in the file.
    pub name: Option<String>,
    pub has_new_key: bool,
    /// Whether it may take the place of a world of that name.
    pub replaces: bool,
}

pub struct Exported {
    pub bytes: usize,
    /// Whether the world has a guest list, for which the file's format has no place.
    pub has_guest_list: bool,
}

/// The worlds in one data folder.
pub struct WorldAdmin {
    database: Database,
    games: Vec<GameEntry>,
}

impl WorldAdmin {
    /// Opens a data folder. Unless it `may_make` one, as an import may, a folder with no data is an error.
    pub fn open(games: Vec<GameEntry>, folder: &Path, may_make: bool) -> Result<Self> {
        if !may_make {
            Database::expect_in(folder)?;
        }
        Ok(Self { database: Database::open(folder)?, games })
    }

    /// Lists the worlds, sorted by game and name.
    pub fn list(&self) -> Result<Vec<WorldEntry>> {
        Ok(table::list(&self.database.file())?)
    }

    /// Writes a world to a new file.
    pub fn export(&self, game: &str, name: &str, path: &Path) -> Result<Exported> {
        let (world, guests) = {
            let mut file = self.database.file();
            let file = file.transaction()?;
            let id = find(&file, game, name)?;
            (table::read(&file, id)?, table::guests(&file, id)?)
        };
        let bytes = world.encode();
        File::create_new(path)
            .and_then(|mut out| out.write_all(&bytes).and_then(|()| out.sync_all()))
            .with_context(|| format!("cannot write {}", path.display()))?;
        Ok(Exported { bytes: bytes.len(), has_guest_list: guests.is_some() })
    }

    /// Adds an exported world. Returns its name, and its owner's key if that is new.
    pub fn import(&self, path: &Path, how: Import) -> Result<(String, Option<String>)> {
        let checked = file::read(path).and_then(|world| {
            let game = self.games.iter().find(|game| game.name == world.game && game.has_worlds);
            let game = game.with_context(|| format!("this relay keeps no worlds of {:?}", world.game))?;
            (game.check_world)(&world.parts).map(|()| world).map_err(anyhow::Error::msg)
        });
        let mut world = checked.with_context(|| format!("cannot import {}", path.display()))?;
        world.name = clean(how.name.as_ref().unwrap_or(&world.name))?;
        let is_owned = !is_public(&world.name);
        let new_key = (is_owned && (how.has_new_key || world.owner.is_none())).then(secret);
        world.owner = new_key.as_deref().map(hash_key).or(world.owner).filter(|_| is_owned);
        world.is_locked &= is_owned;

        let mut file = self.database.file();
        let file = file.transaction_with_behavior(Immediate)?;
        if let Some(id) = table::find(&file, &world.game, &world.name)? {
            ensure!(
                how.replaces,
                "there is a world called {:?} already; add --replace, or give this one another --name",
                world.name
            );
            table::adopt(&file, table::replace(&file, id, &world.parts)?, &world)?;
        } else {
            ensure!(
                !is_owned || make_space(&file, None, |_| false)? == Space::Found,
                "there are {MAX_WORLDS} worlds already, which is the limit; delete one"
            );
            table::keep_for_good(&file, table::insert(&file, &world, Provenance::Imported, None)?, None)?;
        }
        file.commit()?;
        Ok((world.name, new_key))
    }

    /// Deletes a world for good.
    pub fn delete(&self, game: &str, name: &str) -> Result<()> {
        self.database.delete_with(|file| Ok(table::delete(file, find(file, game, name)?)?))
    }
}

fn clean(name: &str) -> Result<String> {
    room_names::clean(name).map_err(|fault| anyhow!(fault.1))
}

fn find(file: &Connection, game: &str, name: &str) -> Result<i64> {
    table::find(file, game, &clean(name)?)?
        .with_context(|| format!("there is no {game} world called {name:?}"))
}
