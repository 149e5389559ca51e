//! What a host does with the stored worlds. All of it is safe while a relay runs on the same folder.

use super::{
    file,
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

    /// Writes a world to a new file, and returns its size.
    pub fn export(&self, game: &str, name: &str, path: &Path) -> Result<usize> {
        let world = {
            let mut file = self.database.file();
            let file = file.transaction()?;
            table::read(&file, find(&file, game, name)?)?
        };
        let bytes = world.encode();
        File::create_new(path)
            .and_then(|mut out| out.write_all(&bytes).and_then(|()| out.sync_all()))
            .with_context(|| format!("cannot write {}", path.display()))?;
        Ok(bytes.len())
    }

    /// Adds an exported world. Returns its name, and its owner's key if that is new, as it is with `rekey`.
    pub fn import(&self, path: &Path, name: Option<&str>, rekey: bool) -> Result<(String, Option<String>)> {
        let checked = file::read(path).and_then(|world| {
            let game = self.games.iter().find(|game| game.name == world.game && game.has_worlds);
            let game = game.with_context(|| format!("this relay keeps no worlds of {:?}", world.game))?;
            (game.check_world)(&world.parts).map(|()| world).map_err(anyhow::Error::msg)
        });
        let mut world = checked.with_context(|| format!("cannot import {}", path.display()))?;
        world.name = clean(name.unwrap_or(&world.name))?;
        let is_owned = !is_public(&world.name);
        let new_key = (is_owned && (rekey || world.owner.is_none())).then(secret);
        world.owner = new_key.as_deref().map(hash_key).or(world.owner).filter(|_| is_owned);
        world.is_locked &= is_owned;

        let mut file = self.database.file();
        let file = file.transaction_with_behavior(Immediate)?;
        ensure!(
            table::find(&file, &world.game, &world.name)?.is_none(),
            "there is a world called {:?} already; delete it, or give this one another --name",
            world.name
        );
        ensure!(
            !is_owned || table::make_space(&file, |_| false)?,
            "there are {MAX_WORLDS} worlds already, which is the limit; delete one"
        );
        table::change(&file, table::insert(&file, &world, Provenance::Imported)?, &[], None)?;
        file.commit()?;
        Ok((world.name, new_key))
    }

    /// Deletes a world for good.
    pub fn delete(&self, game: &str, name: &str) -> Result<()> {
        let mut file = self.database.file();
        let file = file.transaction_with_behavior(Immediate)?;
        table::delete(&file, find(&file, game, name)?)?;
        Ok(file.commit()?)
    }
}

fn clean(name: &str) -> Result<String> {
    room_names::clean(name).map_err(|fault| anyhow!(fault.1))
}

fn find(file: &Connection, game: &str, name: &str) -> Result<i64> {
    table::find(file, game, &clean(name)?)?
        .with_context(|| format!("there is no {game} world called {name:?}"))
}
