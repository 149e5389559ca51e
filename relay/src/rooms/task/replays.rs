//! Keeps the replays of a room's runs and records, tells their players of them, and reports a crash.

use super::{context::RoomContext, running::RoomTask};
use crate::{rooms::orders::PageNotice, storage::replays::leave_crash_report};
use std::{
    collections::BTreeMap,
    panic::{AssertUnwindSafe, catch_unwind},
};
use warpback_core::{
    Game, Level, Seat,
    driver::{Claim, Clip, ConnectionId, PlayerId, ReplayFile, RunResult, has_replays},
};

/// The runs that have ended in one wake-up, each with the id of the replay that shows it.
#[derive(Default)]
pub struct Endings(Vec<(Clip, String)>);

impl Endings {
    /// Returns the replay in which the last of these players' runs ended.
    pub fn of_match(&self, players: &[PlayerId]) -> Option<String> {
        self.0.iter().rfind(|(clip, _)| players.contains(&clip.player)).map(|(_, id)| id.clone())
    }
}

fn is_of(&Clip { player, claim, .. }: &Clip, run: &RunResult) -> bool {
    player == run.player && claim == Claim::new(claim.seat, claim.tick, run.standing)
}

impl<G: Game> RoomTask<'_, G> {
    /// Keeps a replay of each run that has ended, and gives one to each of the `runs` that will raise its player's entry.
    pub(super) fn keep_replays(
        &mut self,
        endings: &[Clip],
        ranked: &[Clip],
        runs: &mut [RunResult],
    ) -> Endings {
        let (relay, mut kept) = (&self.context.relay, Endings::default());
        if endings.is_empty() && ranked.is_empty() || !relay.storage.replays.are_wanted() {
            return kept;
        }
        let (game, level) = (&relay.games[self.key.game], self.room.level().map(Level::spec));
        let mut records = Vec::new();
        for run in runs.iter_mut().filter(|run| relay.storage.leaderboards.would_raise(game, level, run)) {
            if let Some(&clip) = ranked.iter().find(|clip| is_of(clip, run)) {
                run.replay = self.keep(&[clip], true);
                records.extend(run.replay.clone().map(|id| (clip, id)));
            }
        }
        // Those who finish one match together share a replay.
        for clips in endings.chunk_by(|a, b| !G::RESULT_PER_RUN && a.claim.tick == b.claim.tick) {
            let record = records.iter().find(|(record, _)| clips == [*record]);
            if let Some(id) = record.map(|(_, id)| id.clone()).or_else(|| self.keep(clips, false)) {
                kept.0.extend(clips.iter().map(|clip| (*clip, id.clone())));
            }
        }
        for (clip, replay) in &kept.0 {
            self.last_replays.insert(clip.claim.seat, (clip.player, replay.clone()));
            let connection = self.room.seated().find(|(_, seat)| *seat == clip.claim.seat);
            connection.into_iter().for_each(|(id, _)| self.tell_of_replay(id));
        }
        kept
    }

    /// Keeps a replay of each run that a leaderboard would show as it stands, for a room that is being put away. If
    /// other rules take the room up, they rank those runs, but cannot read their play.
    pub(super) fn keep_unfinished_replays(&self) -> BTreeMap<Seat, String> {
        let relay = &self.context.relay;
        if !has_replays::<G>() || !self.is_ranked() || !relay.storage.replays.are_wanted() {
            return BTreeMap::new();
        }
        let (game, level) = (&relay.games[self.key.game], self.room.level().map(Level::spec));
        let runs = self.room.unfinished_runs().into_iter();
        let shown = runs.filter(|(run, _)| relay.storage.leaderboards.would_show(game, level, run));
        shown.filter_map(|(_, clip)| Some((clip.claim.seat, self.keep(&[clip], true)?))).collect()
    }

    fn keep(&self, clips: &[Clip], is_ranked: bool) -> Option<String> {
        let relay = &self.context.relay;
        let file = self.room.replay(clips, relay.games[self.key.game].provenance())?;
        relay.storage.replays.add(&file, is_ranked)
    }

    /// Tells a player whose run is over which replay it has. A page that has been reloaded is told again.
    pub(super) fn tell_of_replay(&mut self, id: ConnectionId) {
        let Some(person) = self.room.person(id) else { return };
        let is_finished = |seat: &_| self.room.state().game.standing(*seat).is_some_and(|it| it.finished);
        let last = person.seat.and_then(|seat| self.last_replays.get(&seat).filter(|_| is_finished(&seat)));
        if let Some((_, replay)) = last.filter(|(player, _)| *player == person.identity.player) {
            self.room.send_service(id, PageNotice::Replay { id: replay }.encode(), self.clock.now());
        }
    }

    /// Returns the report of a room whose rules have just panicked.
    pub fn crash_report(&self) -> Option<ReplayFile> {
        let provenance = self.context.relay.games[self.key.game].provenance();
        // Encoding the last checkpoint calls the game's own `Serialize`.
        catch_unwind(AssertUnwindSafe(|| self.room.crash_report(&self.saver, provenance))).ok()?
    }
}

/// Leaves a report in the data folder, and has the log say where.
pub async fn report_crash<G: Game>(context: &RoomContext, report: Option<ReplayFile>) {
    let Some(report) = report else {
        return tracing::error!(
            game = G::NAME,
            "the room has left no crash report: a long match needs Things::CHECKPOINTS for that"
        );
    };
    let data = context.relay.storage.folder.clone();
    let written = tokio::task::spawn_blocking(move || leave_crash_report(&data, &report)).await;
    match written.map_err(std::io::Error::other).flatten() {
        Ok(path) => tracing::error!(
            game = G::NAME,
            "the room's checkpoint and journal are in {}; Rehearsal::from_replay runs them",
            path.display()
        ),
        Err(error) => tracing::error!(game = G::NAME, "cannot leave the room's crash report: {error}"),
    }
}
