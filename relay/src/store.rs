//! The relay's SQLite file. A file that cannot be used as it is gets an error, and is left untouched.

use crate::rankings::{Board, Entry, TOP};
use anyhow::{Context, Result, bail, ensure};
use rusqlite::{Connection, ErrorCode, config::DbConfig, params};
use std::{fs, path::Path};

const FILE: &str = "warpback.sqlite";
/// "WARP", in the header field that SQLite keeps for this.
const APPLICATION_ID: i32 = 0x5741_5250;

/// The file's `user_version` is how many of these it has had. Add to the end, and never change one.
const MIGRATIONS: [&str; 1] = ["CREATE TABLE rankings (
    game TEXT NOT NULL,
    scoring INTEGER NOT NULL,
    name TEXT NOT NULL,
    score REAL NOT NULL,
    tally INTEGER NOT NULL,
    at INTEGER NOT NULL,
    PRIMARY KEY (game, scoring, name)
) STRICT"];

pub struct Store(Connection);

impl Store {
    /// Opens the file in `folder`, making both if need be, and reads each of `boards` from it.
    pub fn open(folder: &Path, boards: &mut [Board]) -> Result<Self> {
        fs::create_dir_all(folder)
            .with_context(|| format!("cannot use {} as the data folder", folder.display()))?;
        let path = folder.join(FILE);
        Self::check_and_read(&path, boards).map_err(|error| {
            let advice = match error.downcast_ref().and_then(rusqlite::Error::sqlite_error_code) {
                Some(ErrorCode::NotADatabase | ErrorCode::DatabaseCorrupt) => DAMAGED,
                Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen) => "it or its folder cannot be written to",
                _ => "",
            };
            let cause = if advice.is_empty() { error.to_string() } else { format!("{advice} ({error})") };
            anyhow::anyhow!("cannot use {}: {cause}; it was left as it is", path.display())
        })
    }

    /// Adds a board's entries, keeping each name's best and the top of those.
    pub fn save(&mut self, board: &Board) -> Result<()> {
        let transaction = self.0.transaction()?;
        for Entry { name, score, tally, at } in &board.entries {
            transaction.execute(
                "INSERT INTO rankings VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE
                 SET score = excluded.score, tally = excluded.tally, at = excluded.at WHERE excluded.score > score",
                params![board.game, board.scoring, name, score, tally, at],
            )?;
        }
        transaction.execute(
            &format!(
                "DELETE FROM rankings WHERE game = ?1 AND scoring = ?2 AND name NOT IN (SELECT name {BEST})"
            ),
            params![board.game, board.scoring, TOP as u32],
        )?;
        Ok(transaction.commit()?)
    }

    fn check_and_read(path: &Path, boards: &mut [Board]) -> Result<Self> {
        // SQLite takes a file of one byte for an empty one, and would write over it.
        match path.metadata().map(|file| file.len()) {
            Ok(0) => tracing::warn!("{} is empty, so the relay starts with no data", path.display()),
            Ok(1) => bail!(DAMAGED),
            _ => {}
        }
        let mut file = Connection::open(path)?;
        // Closing would fold a write-ahead log into a file that we may be about to refuse.
        file.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
        let number = |query: &str| file.query_row(query, [], |row| row.get::<_, i32>(0));
        let (application, version) = (number("PRAGMA application_id")?, number("PRAGMA user_version")?);
        let is_blank = (application, version, number("SELECT count(*) FROM sqlite_schema")?) == (0, 0, 0);
        ensure!(is_blank || application == APPLICATION_ID, "it is another program's database");
        let Some(pending) = usize::try_from(version).ok().and_then(|version| MIGRATIONS.get(version..))
        else {
            bail!(
                "it is from a newer release (format {version}, and this one reads {}); run that",
                MIGRATIONS.len()
            )
        };
        ensure!(
            file.query_row("PRAGMA integrity_check", [], |row| row.get::<_, String>(0))? == "ok",
            DAMAGED
        );

        let transaction = file.transaction()?;
        pending.iter().try_for_each(|migration| transaction.execute_batch(migration))?;
        for board in boards {
            let mut query =
                transaction.prepare(&format!("SELECT name, score, tally, at {BEST}")).context(DAMAGED)?;
            let entries = query.query_map(params![board.game, board.scoring, TOP as u32], |row| {
                Ok(Entry { name: row.get(0)?, score: row.get(1)?, tally: row.get(2)?, at: row.get(3)? })
            })?;
            board.entries = entries.collect::<Result<_, _>>().context(DAMAGED)?;
        }
        // This is also the proof that the file can be written, before anyone has a score to lose.
        transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
        transaction.pragma_update(None, "user_version", MIGRATIONS.len() as u32)?;
        if pending.is_empty() { transaction.rollback() } else { transaction.commit() }?;
        Ok(Self(file))
    }
}

const BEST: &str = "FROM rankings WHERE game = ?1 AND scoring = ?2 ORDER BY score DESC, at, rowid LIMIT ?3";
const DAMAGED: &str = "it is damaged: restore a backup, or move it away to start afresh";
