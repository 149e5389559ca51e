//! The SQL for the two tables that hold the rooms: `rooms` and `room_segments`.
//!
//! Each checkpoint is a new row with a new number, which orphans the segments of the one before. So both tables are only
//! appended to, and a commit touches few pages however many rooms there are. [`sweep`] removes the orphans.

use super::{KeptRoom, Label, Lineage, PARKING};
use crate::{limits::Network, system::unix_seconds};
use rusqlite::{Connection, Result, params};
use std::collections::BTreeMap;
use warpback_core::driver::StoredRoom;

pub fn put(file: &Connection, label: &Label, records: &StoredRoom) -> Result<()> {
    let Label { game, name, lineage, world, opener, failed_resumes, is_parked, saved_at } = label;
    file.prepare_cached("INSERT OR REPLACE INTO rooms VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")?
        .execute(params![
            lineage.id,
            lineage.epoch,
            game,
            name,
            world,
            failed_resumes,
            is_parked,
            saved_at,
            records.outline,
            records.state,
            opener.map(|network| network.0)
        ])?;
    append(file, lineage.id, &records.segments)
}

pub fn append(file: &Connection, lineage: i64, segments: &[Vec<u8>]) -> Result<()> {
    let mut append =
        file.prepare_cached("INSERT INTO room_segments SELECT NULL, number, ? FROM rooms WHERE lineage = ?")?;
    segments.iter().try_for_each(|segment| append.execute(params![segment, lineage]).map(drop))
}

pub fn delete(file: &Connection, lineage: i64) -> Result<()> {
    file.prepare_cached("DELETE FROM rooms WHERE lineage = ?")?.execute([lineage]).map(drop)
}

pub fn sweep(file: &Connection) -> Result<()> {
    file.execute("DELETE FROM room_segments WHERE room NOT IN (SELECT number FROM rooms)", []).map(drop)
}

/// Reads the rooms of these games, newest first, as a relay does when it starts. Each live one counts as having failed
/// to resume until its next checkpoint says otherwise, because a relay that dies of it can record nothing.
pub fn take_up(file: &Connection, games: &[&str]) -> Result<Vec<KeptRoom>> {
    let mut rooms = read_all(file)?;
    let expired_before = unix_seconds() - PARKING.as_secs() as i64;
    let is_wanted = |label: &Label| games.contains(&label.game.as_str());
    for KeptRoom { label, .. } in &rooms {
        if label.saved_at < expired_before && !is_wanted(label) {
            delete(file, label.lineage.id)?;
        } else if is_wanted(label) && !label.is_parked {
            file.prepare_cached("UPDATE rooms SET failed_resumes = failed_resumes + 1 WHERE lineage = ?")?
                .execute([label.lineage.id])?;
        }
    }
    rooms.retain(|room| is_wanted(&room.label));
    Ok(rooms)
}

fn read_all(file: &Connection) -> Result<Vec<KeptRoom>> {
    let mut query = file.prepare(
        "SELECT number, lineage, epoch, game, name, world, failed_resumes, is_parked, saved_at, outline, state, opener FROM rooms",
    )?;
    let rows = query.query_map([], |row| {
        let (
            number,
            id,
            epoch,
            game,
            name,
            world,
            failed_resumes,
            is_parked,
            saved_at,
            outline,
            state,
            opener,
        ) = row.try_into()?;
        let opener = Option::map(opener, Network);
        let label = Label {
            game,
            name,
            lineage: Lineage { id, epoch },
            world,
            opener,
            failed_resumes,
            is_parked,
            saved_at,
        };
        Ok((number, KeptRoom { label, records: StoredRoom { outline, state, segments: Vec::new() } }))
    })?;
    let mut rooms: BTreeMap<i64, KeptRoom> = rows.collect::<Result<_>>()?;
    let mut query = file.prepare("SELECT room, bytes FROM room_segments ORDER BY number")?;
    for row in query.query_map([], |row| row.try_into())? {
        let (number, segment): (i64, Vec<u8>) = row?;
        if let Some(room) = rooms.get_mut(&number) {
            room.records.segments.push(segment);
        }
    }
    Ok(rooms.into_values().rev().collect())
}
