//! The SQL for the two tables that hold the leaderboards: `rankings` and `removals`.

use super::{board::Leaderboard, entry::Entry};
use rusqlite::{Connection, Result, params};

/// Writes the entry and the removal of each of a board's unsaved holders, within the caller's transaction.
pub fn save(file: &Connection, board: &Leaderboard) -> Result<()> {
    let Leaderboard { game, scoring, level, .. } = board;
    for holder in &board.unsaved {
        if let Some(at) = board.removals.get(holder) {
            file.execute(
                "INSERT INTO removals VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET at = max(at, excluded.at)",
                params![game, scoring, level, holder, at],
            )?;
        }
        match board.entry(holder) {
            Some(Entry { name, named_at, score, tally, at, network, replay, .. }) => file.execute(
                "INSERT OR REPLACE INTO rankings VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                params![game, scoring, level, holder, name, named_at, score, tally, at, network, replay],
            ),
            None => file.execute(
                "DELETE FROM rankings WHERE game = ? AND scoring = ? AND level = ? AND holder = ?",
                params![game, scoring, level, holder],
            ),
        }?;
    }
    Ok(())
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
    let mut removals =
        file.prepare("SELECT holder, at FROM removals WHERE game = ? AND scoring = ? AND level = ?")?;
    let mut entries = file.prepare(
        "SELECT holder, name, named_at, score, tally, at, network, replay FROM rankings WHERE game = ? AND scoring = ? AND level = ?",
    )?;
    let boards = levels.query_map(params![game.game, game.scoring], |row| {
        let level: String = row.get(0)?;
        let key = params![game.game, game.scoring, level];
        let mut board = game.for_level(level.clone());
        board.removals = removals.query_map(key, |row| row.try_into())?.collect::<Result<_>>()?;
        for row in entries.query_map(key, |row| row.try_into())? {
            let (holder, name, named_at, score, tally, at, network, replay) = row?;
            board.enter(Entry { holder, name, named_at, score, tally, at, network, replay });
        }
        board.unsaved.clear();
        board.mark_unshared();
        Ok(board)
    })?;
    boards.collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::storage::{
        database::Database,
        leaderboards::board::{
            KEPT,
            tests::{board, entry},
        },
    };

    #[test]
    fn the_file_holds_what_the_boards_do_and_keeps_older_scorings() {
        let folder = tempfile::tempdir().unwrap();
        let timed = Leaderboard { sign: -1.0, ..board(3) };
        let mut boards = [board(1), board(2), timed.for_level("a".into()), timed.for_level("b".into())];
        let database = Database::open(folder.path()).unwrap();
        boards[0].enter(Entry {
            network: Some(9),
            replay: Some("f0".into()),
            ..entry("'); DROP TABLE rankings; -- 🐍", 7)
        });
        boards[3].enter(entry("1", 99));
        boards[3].enter(entry("2", 98));
        save(&database.file(), &boards[3]).unwrap();
        boards[3].remove("g-2", 5);
        for scores in [1..300, 300..700] {
            for score in scores {
                boards[1].enter(entry(score % 600, score));
                boards[2].enter(entry(score % 45, 700 - score));
            }
            for board in &mut boards {
                save(&database.file(), board).unwrap();
                board.mark_saved(&board.clone());
            }
        }
        let games = [board(1), board(2), timed];
        let (_, read) = Database::open_and_read(folder.path(), |file| read_all(file, &games)).unwrap();
        assert!(read.iter().map(|board| &board.entries).eq(boards.iter().map(|board| &board.entries)));
        assert_eq!(read[3].removals, [("g-2".into(), 5)].into());
        assert_eq!((read[2].entries[0].score, read[2].entries[29].score), (1.0, 30.0));
        let rows = database
            .file()
            .query_row("SELECT count(*) FROM rankings WHERE scoring = 2", [], |row| row.get(0));
        assert_eq!(rows, Ok(KEPT as u32));
    }
}
