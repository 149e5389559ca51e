//! The relay's SQLite file. A file that cannot be used as it is gets an error, and is left untouched.

use crate::{
    lock,
    storage::leaderboards::{Entry, Leaderboard, TOP},
};
use anyhow::{Context, Result, bail, ensure};
use rusqlite::{Connection, ErrorCode, TransactionBehavior, config::DbConfig, params};
use std::{
    fs,
    path::Path,
    sync::{Arc, Mutex, MutexGuard},
    time::SystemTime,
};

pub const FILE: &str = "warpback.sqlite";
/// "WARP", in the header field that SQLite keeps for this.
const APPLICATION_ID: i32 = 0x5741_5250;

/// The file's `user_version` is how many of these it has had. Add to the end, and never change one.
const MIGRATIONS: [&str; 3] = [
    "CREATE TABLE rankings (
    game TEXT NOT NULL,
    scoring INTEGER NOT NULL,
    level TEXT NOT NULL,
    name TEXT NOT NULL,
    score REAL NOT NULL,
    tally INTEGER NOT NULL,
    at INTEGER NOT NULL,
    PRIMARY KEY (game, scoring, level, name)
) STRICT",
    "CREATE TABLE worlds (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    game TEXT NOT NULL,
    name TEXT NOT NULL,
    owner BLOB,
    locked INTEGER NOT NULL,
    changed_at INTEGER,
    UNIQUE (game, name)
) STRICT;
CREATE TABLE world_parts (
    world INTEGER NOT NULL,
    part INTEGER NOT NULL,
    bytes BLOB NOT NULL,
    PRIMARY KEY (world, part)
) STRICT",
    "CREATE TABLE folder (id TEXT NOT NULL) STRICT;
INSERT INTO folder VALUES (lower(hex(randomblob(16))));
ALTER TABLE worlds ADD COLUMN claim INTEGER NOT NULL DEFAULT 0;
CREATE TABLE other_folders (id TEXT PRIMARY KEY, edition INTEGER NOT NULL) STRICT;
CREATE TABLE other_worlds (
    folder TEXT NOT NULL,
    game TEXT NOT NULL,
    name TEXT NOT NULL,
    claim INTEGER NOT NULL,
    PRIMARY KEY (folder, game, name)
) STRICT;
CREATE TABLE removals (
    game TEXT NOT NULL,
    scoring INTEGER NOT NULL,
    level TEXT NOT NULL,
    name TEXT NOT NULL,
    at INTEGER NOT NULL,
    PRIMARY KEY (game, scoring, level, name)
) STRICT",
];

#[derive(Clone)]
pub struct Database(Arc<Mutex<Connection>>);

pub fn unix_time() -> i64 {
    unix_ms() / 1000
}

pub fn unix_ms() -> i64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as i64
}

impl Database {
    /// Opens the file in `folder`, making both if need be, and replaces each game's board with those that it holds.
    pub fn open(folder: &Path, boards: &mut Vec<Leaderboard>) -> Result<Self> {
        fs::create_dir_all(folder)
            .with_context(|| format!("cannot use {} as the data folder", folder.display()))?;
        let path = folder.join(FILE);
        connect(&path).and_then(|file| Self::check_and_read(file, boards)).map_err(|error| {
            let advice = match error.downcast_ref().and_then(rusqlite::Error::sqlite_error_code) {
                Some(ErrorCode::NotADatabase | ErrorCode::DatabaseCorrupt) => DAMAGED,
                Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen) => "it or its folder cannot be written to",
                _ => "",
            };
            let cause = if advice.is_empty() { error.to_string() } else { format!("{advice} ({error})") };
            anyhow::anyhow!("cannot use {}: {cause}; it was left as it is", path.display())
        })
    }

    /// So that a mistyped folder is not taken for an empty one.
    pub fn expect_in(folder: &Path) -> Result<()> {
        ensure!(folder.join(FILE).exists(), "there is no relay's data in {}", folder.display());
        Ok(())
    }

    pub fn file(&self) -> MutexGuard<'_, Connection> {
        lock(&self.0)
    }

    /// Changes when another process writes to the file.
    pub fn edition(&self) -> Result<i64> {
        Ok(self.file().query_row("PRAGMA data_version", [], |row| row.get(0))?)
    }

    /// Every board that the file holds of these games.
    pub fn boards(&self, games: &[Leaderboard]) -> Result<Vec<Leaderboard>> {
        Ok(read_boards(&self.file(), games)?)
    }

    /// Adds a board's unsaved removals and entries, keeping each name's best and the top of those.
    pub fn save(&self, board: &Leaderboard) -> Result<()> {
        let mut file = self.file();
        let transaction = file.transaction()?;
        for (name, at) in board.removals.iter().filter(|(name, _)| board.unsaved.contains(*name)) {
            for statement in [
                "INSERT INTO removals VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET at = max(at, excluded.at)",
                "DELETE FROM rankings WHERE game = ? AND scoring = ? AND level = ? AND name = ? AND at <= ?",
            ] {
                transaction.execute(statement, params![board.game, board.scoring, board.level, name, at])?;
            }
        }
        for Entry { name, score, tally, at } in board.unsaved() {
            transaction.execute(
                "INSERT INTO rankings VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE
                 SET score = excluded.score, tally = excluded.tally, at = excluded.at
                 WHERE ((score - excluded.score) * ?, excluded.at, excluded.tally) < (0, at, tally)",
                params![board.game, board.scoring, board.level, name, score, tally, at, board.sign],
            )?;
        }
        transaction.execute(
            &format!(
                "DELETE FROM rankings WHERE game = ?1 AND scoring = ?2 AND level = ?3 AND name NOT IN (SELECT name {BEST})"
            ),
            params![board.game, board.scoring, board.level, board.sign, TOP as u32],
        )?;
        Ok(transaction.commit()?)
    }

    fn check_and_read(mut file: Connection, boards: &mut Vec<Leaderboard>) -> Result<Self> {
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

        let transaction = file.transaction_with_behavior(TransactionBehavior::Immediate)?;
        pending.iter().try_for_each(|migration| transaction.execute_batch(migration))?;
        transaction
            .prepare("SELECT 1 FROM worlds, world_parts, folder, other_folders, other_worlds")
            .context(DAMAGED)?;
        *boards = read_boards(&transaction, boards).context(DAMAGED)?;
        // This is also the proof that the file can be written, before anyone has a score to lose.
        transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
        transaction.pragma_update(None, "user_version", MIGRATIONS.len() as u32)?;
        if pending.is_empty() { transaction.rollback() } else { transaction.commit() }?;
        Ok(Self(Arc::new(Mutex::new(file))))
    }
}

fn read_boards(file: &Connection, games: &[Leaderboard]) -> rusqlite::Result<Vec<Leaderboard>> {
    Ok(games.iter().map(|game| read_game(file, game)).collect::<Result<Vec<_>, _>>()?.concat())
}

fn read_game(file: &Connection, game: &Leaderboard) -> rusqlite::Result<Vec<Leaderboard>> {
    let mut levels = file.prepare(
        "SELECT level FROM rankings WHERE game = ?1 AND scoring = ?2
         UNION SELECT level FROM removals WHERE game = ?1 AND scoring = ?2 ORDER BY level",
    )?;
    let mut removed =
        file.prepare("SELECT name, at FROM removals WHERE game = ? AND scoring = ? AND level = ?")?;
    let mut best = file.prepare(&format!("SELECT name, score, tally, at {BEST}"))?;
    let boards = levels.query_map(params![game.game, game.scoring], |row| {
        let mut board = game.on(row.get(0)?);
        let entries = best
            .query_map(params![game.game, game.scoring, board.level, game.sign, TOP as u32], |row| {
                Ok(Entry { name: row.get(0)?, score: row.get(1)?, tally: row.get(2)?, at: row.get(3)? })
            })?;
        board.entries = entries.collect::<Result<_, _>>()?;
        let removals =
            removed.query_map(params![game.game, game.scoring, board.level], |row| row.try_into())?;
        board.removals = removals.collect::<Result<_, _>>()?;
        board.entries.retain(|entry| board.removals.get(&entry.name).is_none_or(|at| entry.at > *at));
        Ok(board)
    })?;
    boards.collect()
}

fn connect(path: &Path) -> Result<Connection> {
    // SQLite takes a file of one byte for an empty one, and would write over it.
    match path.metadata().map(|file| file.len()) {
        Ok(0) => tracing::warn!("{} is empty, so the relay starts with no data", path.display()),
        Ok(1) => bail!(DAMAGED),
        _ => {}
    }
    let file = Connection::open(path)?;
    // Closing would fold a write-ahead log into a file that we may be about to refuse.
    file.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    Ok(file)
}

const BEST: &str = "FROM rankings WHERE game = ?1 AND scoring = ?2 AND level = ?3 ORDER BY score * ?4 DESC, at, name LIMIT ?5";
const DAMAGED: &str = "it is damaged: restore a backup, or move it away to start afresh";
