//! The SQL for the two tables that hold the leaderboards: `rankings` and `removals`.

use super::board::{Entry, Leaderboard, TOP};
use rusqlite::{Connection, Result, params};

/// Selects one board's top entries. The parameters are its game, scoring version, level, sign and length.
const BEST: &str = "FROM rankings WHERE game = ?1 AND scoring = ?2 AND level = ?3 ORDER BY score * ?4 DESC, at, name LIMIT ?5";

/// Writes a board's unsaved removals and entries. The file keeps each name's best run, and only the top of those.
pub fn save(file: &mut Connection, board: &Leaderboard) -> Result<()> {
    let transaction = file.transaction()?;
    for (name, at) in board.removals.iter().filter(|(name, _)| board.unsaved.contains(*name)) {
        for statement in [
            "INSERT INTO removals VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET at = max(at, excluded.at)",
            "DELETE FROM rankings WHERE game = ? AND scoring = ? AND level = ? AND name = ? AND at <= ?",
        ] {
            transaction.execute(statement, params![board.game, board.scoring, board.level, name, at])?;
        }
    }
    for Entry { name, score, tally, at } in board.unsaved_entries() {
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
    transaction.commit()
}

/// Reads the stored boards of several games, each of which is given as an empty board.
pub fn read_all(file: &Connection, games: &[Leaderboard]) -> Result<Vec<Leaderboard>> {
    let mut boards = Vec::new();
    for game in games {
        boards.extend(read(file, game)?);
    }
    Ok(boards)
}

/// Reads one game's stored boards, one for each level. The game is given as an empty board.
pub fn read(file: &Connection, game: &Leaderboard) -> Result<Vec<Leaderboard>> {
    let mut levels = file.prepare(
        "SELECT level FROM rankings WHERE game = ?1 AND scoring = ?2
         UNION SELECT level FROM removals WHERE game = ?1 AND scoring = ?2 ORDER BY level",
    )?;
    let mut removed =
        file.prepare("SELECT name, at FROM removals WHERE game = ? AND scoring = ? AND level = ?")?;
    let mut best = file.prepare(&format!("SELECT name, score, tally, at {BEST}"))?;
    let boards = levels.query_map(params![game.game, game.scoring], |row| {
        let mut board = game.for_level(row.get(0)?);
        let entries = best
            .query_map(params![game.game, game.scoring, board.level, game.sign, TOP as u32], |row| {
                Ok(Entry { name: row.get(0)?, score: row.get(1)?, tally: row.get(2)?, at: row.get(3)? })
            })?;
        board.entries = entries.collect::<Result<_>>()?;
        let removals =
            removed.query_map(params![game.game, game.scoring, board.level], |row| row.try_into())?;
        board.removals = removals.collect::<Result<_>>()?;
        board.entries.retain(|entry| board.removals.get(&entry.name).is_none_or(|at| entry.at > *at));
        Ok(board)
    })?;
    boards.collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::storage::{
        database::Database,
        leaderboards::board::tests::{board, entry},
    };

    #[test]
    fn the_file_holds_what_the_boards_do_and_keeps_older_scorings() {
        let folder = tempfile::tempdir().unwrap();
        let timed = Leaderboard { sign: -1.0, ..board(3) };
        let mut boards = [board(1), board(2), timed.for_level("a".into()), timed.for_level("b".into())];
        let database = Database::open(folder.path()).unwrap();
        boards[0].enter(entry("'); DROP TABLE rankings; -- 🐍", 7));
        boards[3].enter(entry("1", 99));
        boards[3].enter(entry("2", 98));
        save(&mut database.file(), &boards[3]).unwrap();
        boards[3].remove("2", 5);
        for score in 1..=50 {
            boards[1].enter(entry(score % 45, score));
            boards[2].enter(entry(score % 45, 60 - score));
            for board in &boards {
                save(&mut database.file(), board).unwrap();
            }
        }
        let games = [board(1), board(2), timed];
        let (_, read) = Database::open_and_read(folder.path(), |file| read_all(file, &games)).unwrap();
        assert!(read.iter().map(|board| &board.entries).eq(boards.iter().map(|board| &board.entries)));
        assert_eq!(read[3].removals, [("2".into(), 5)].into());
        assert_eq!((read[2].entries[0].score, read[2].entries[29].score), (10.0, 39.0));
    }
}
