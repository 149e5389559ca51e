//! What the host and the moderators have decided, what players have reported, and the log of who did what.

mod collection;
mod log;
mod reports;
mod sanctions;

pub use log::{Action, Actor, LogEntry};
pub use reports::{QuotedLine, Report};
pub use sanctions::{HOST, Kind, SANCTIONS_KEY, Sanction, Sanctions, Target};

use crate::system::{random, unix_seconds};
use collection::{Changes, Collection};
use rusqlite::{Connection, Result};
use std::{cmp::Reverse, time::SystemTime};

/// The oldest entry gives way past this.
const MAX_LOG_ENTRIES: usize = 5000;
/// Anyone can own a world, and must not be able to push the rest of the log out by restoring it again and again.
const MAX_PLAYERS_RESTORES: usize = 100;
/// Past this, the oldest report from the network that has made the most gives way.
const MAX_REPORTS: usize = 500;
/// A report holds an address and chat, so it is not kept for good.
const REPORT_SECONDS: i64 = 30 * 24 * 3600;
/// The log holds addresses too.
const LOG_SECONDS: i64 = 90 * 24 * 3600;

/// It is all in memory, so a ban holds even while the disk is full. The writer stores the changes.
pub struct Moderation {
    pub sanctions: Sanctions,
    reports: Collection<Report>,
    log: Collection<LogEntry>,
}

/// The changes that one write has taken, in the order of the fields of [`Moderation`].
pub struct ModerationChanges([Changes; 3]);

impl Moderation {
    pub(super) fn read(file: &Connection) -> Result<Self> {
        Ok(Self {
            sanctions: Sanctions::new(Collection::read(file, "sanction")?),
            reports: Collection::read(file, "report")?,
            log: Collection::read(file, "log")?,
        })
    }

    /// Adds a report, in place of an earlier one by the same reporter about the same player.
    pub fn report(&self, report: Report) {
        self.reports.retain(|old| (&old.reporter, &old.player) != (&report.reporter, &report.player));
        self.reports.put(&report.id.clone(), report);
        if self.reports.len() > MAX_REPORTS {
            let reports = self.reports();
            let count_of = |network| reports.iter().filter(|report| report.network == network).count();
            if let Some(oldest) = reports.iter().min_by_key(|report| Reverse(count_of(report.network))) {
                self.reports.remove(&oldest.id);
            }
        }
    }

    pub fn reports(&self) -> Vec<Report> {
        self.reports.filter(|_| true)
    }

    pub fn dismiss(&self, id: &str) -> Option<Report> {
        self.reports.remove(id)
    }

    /// Records an action, here and in the relay's own log.
    pub fn log(&self, entry: LogEntry) {
        entry.trace();
        self.log.put(&new_id(), entry);
        self.log.keep_newest(MAX_PLAYERS_RESTORES, |entry| {
            matches!(entry.action, Action::Restore) && entry.actor.by != HOST
        });
        self.log.keep_newest(MAX_LOG_ENTRIES, |_| true);
    }

    /// Returns the last entries of the log, the newest first.
    pub fn last_actions(&self, count: usize) -> Vec<LogEntry> {
        self.log.filter(|_| true).into_iter().rev().take(count).collect()
    }

    pub(super) fn remove_expired(&self) {
        let now = unix_seconds();
        // The registry's record is written again too, since it holds addresses.
        if self.sanctions.entries.retain(|sanction| sanction.until > now) > 0 {
            self.sanctions.mark_unshared();
        }
        self.log.retain(|entry| now - entry.at < LOG_SECONDS);
        self.reports.retain(|report| now - report.at < REPORT_SECONDS);
    }

    pub(super) fn take_changes(&self) -> ModerationChanges {
        ModerationChanges([
            self.sanctions.entries.take_changes(),
            self.reports.take_changes(),
            self.log.take_changes(),
        ])
    }

    /// Takes back changes that could not be written.
    pub(super) fn put_back(&self, ModerationChanges([sanctions, reports, log]): ModerationChanges) {
        self.sanctions.entries.put_back(sanctions);
        self.reports.put_back(reports);
        self.log.put_back(log);
    }
}

impl ModerationChanges {
    pub fn is_empty(&self) -> bool {
        self.0.iter().all(Changes::is_empty)
    }

    pub fn write(&self, file: &Connection) -> Result<()> {
        self.0.iter().try_for_each(|changes| changes.write(file))
    }
}

/// Returns an id that no other relay will make, and that sorts by time.
pub fn new_id() -> String {
    let micros = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros();
    format!("{micros:014x}{:06x}", random() >> 40)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{identity::Scope, limits::Network, storage::database::Database};

    #[test]
    fn one_visitor_can_push_neither_the_others_reports_nor_the_hosts_actions_out() {
        let folder = tempfile::tempdir().unwrap();
        let (_, moderation) = Database::open_and_read(folder.path(), Moderation::read).unwrap();
        let from = [192, 0, 2, 1].into();
        for number in 0..=MAX_REPORTS + 5 {
            let (game, room, player, name, reason, reporter_name, chat) = Default::default();
            let (id, reporter, network) =
                (format!("{number:04}"), number.to_string(), Some(Network(number.min(1) as u32)));
            moderation.report(Report {
                id,
                at: 0,
                game,
                room,
                player,
                name,
                address: from,
                reason,
                reporter,
                reporter_name,
                network,
                chat,
            });
            let actor = Actor { by: if number == 0 { HOST } else { "owner" }.into(), by_name: None, from };
            moderation.log(LogEntry::new(&actor, Action::Restore, &Scope::default()));
        }
        let (reports, actions) = (moderation.reports(), moderation.last_actions(usize::MAX));
        assert_eq!(
            (reports.len(), reports[0].id.as_str(), reports[1].id.as_str()),
            (MAX_REPORTS, "0000", "0007")
        );
        assert_eq!(actions.len(), MAX_PLAYERS_RESTORES + 1);
        assert!(actions.iter().any(|entry| entry.actor.by == HOST));
    }
}
