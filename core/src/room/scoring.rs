//! Turns the seats' standings into runs for the leaderboard, and into the results of matches.

use super::{Room, RoomEvents};
use crate::{
    api::{Game, GameState, Seat, Standing},
    session::{LapsedRun, PlayerResult, RunResult, SeatHolder},
};

/// Runs and matches past this many are dropped. Only a driver that never takes the room's events gets this far.
const MAX_UNTAKEN: usize = 4096;

impl<G: Game> Room<G> {
    /// Ends every run as it stands, for a room that is about to close. A match that is under way has no result.
    pub fn finish_all(&mut self) {
        self.score_runs(true);
    }

    pub(super) fn score_batch(&mut self) {
        self.score_runs(false);
        if !G::RESULT_PER_RUN {
            self.score_match();
        }
        self.events.runs.truncate(MAX_UNTAKEN);
        self.events.matches.truncate(MAX_UNTAKEN);
        self.events.lapsed.truncate(MAX_UNTAKEN);
    }

    /// Ends the run of someone whose seat has just been freed, before the rules hear that they have left.
    pub(super) fn score_leaver(&mut self, seat: Seat, holder: &mut SeatHolder) {
        let state = self.simulation.state();
        score_run(state, seat, holder, true, &mut self.events);
        if let Some(standing) = state.game.standing(seat).filter(|_| !holder.is_gone()) {
            self.events.lapsed.push(LapsedRun { tokens: holder.tokens, standing });
        }
        if holder.is_in_match
            && let Some(standing) = state.game.standing(seat)
        {
            self.session.leavers.add(result_of(state, holder, standing, !standing.finished));
            // Otherwise they would be listed in the next match, which may begin in this very batch.
            if !self.session.seating.holders().any(|(_, other)| other.is_in_match) {
                self.finish_match();
            }
        }
    }

    fn score_runs(&mut self, is_cut_short: bool) {
        let state = self.simulation.state();
        for (seat, holder) in self.session.seating.holders_mut() {
            // A seat whose join is still queued has no input, and holds a bot's standing.
            let Some(input) = state.input(seat) else { continue };
            score_run(state, seat, holder, is_cut_short, &mut self.events);
            if input != G::Input::default() {
                holder.run.note_input();
            }
        }
    }

    /// Someone is in a match from the moment that they have an unfinished standing. The match is over when all who are
    /// in it have finished, unless the game says otherwise.
    fn score_match(&mut self) {
        let state = self.simulation.state();
        let verdict = state.game.is_match_over();
        let (mut has_players, mut have_all_finished) = (false, true);
        for (seat, holder) in self.session.seating.holders_mut() {
            let Some(standing) = state.input(seat).and(state.game.standing(seat)) else { continue };
            holder.is_in_match |= !standing.finished && verdict != Some(true);
            has_players |= holder.is_in_match;
            have_all_finished &= !holder.is_in_match || standing.finished;
        }
        if !has_players || verdict.unwrap_or(have_all_finished) {
            self.finish_match();
        }
    }

    /// A match that has lost its last player while the game says that it goes on has no result.
    fn finish_match(&mut self) {
        let state = self.simulation.state();
        let mut seated = Vec::new();
        for (seat, holder) in self.session.seating.holders_mut() {
            if std::mem::take(&mut holder.is_in_match)
                && let Some(standing) = state.game.standing(seat)
            {
                seated.push(result_of(state, holder, standing, false));
            }
        }
        let last_place = || standings(state).count() as u32;
        let result = self.session.leavers.finish(seated, last_place);
        self.events.matches.extend(result.filter(|_| state.game.is_match_over() != Some(false)));
    }
}

fn score_run<G: Game>(
    state: &GameState<G>,
    seat: Seat,
    holder: &mut SeatHolder,
    is_cut_short: bool,
    events: &mut RoomEvents,
) {
    let standing = state.game.standing(seat);
    let place = || standing.map_or(0, |standing| place_of(state, standing));
    report_run::<G>(holder, standing, is_cut_short, place, events);
}

/// Takes a person's latest standing, and adds to the `events` if it is due to be ranked or reported.
pub(super) fn report_run<G: Game>(
    holder: &mut SeatHolder,
    standing: Option<Standing>,
    is_cut_short: bool,
    place: impl FnOnce() -> u32,
    events: &mut RoomEvents,
) {
    let progress = holder.run.update(standing, is_cut_short);
    let Some(standing) = standing else { return };
    let is_due = if G::RANKS_TIMES { progress.has_new_best_time } else { progress.has_ended };
    if is_due && holder.run.is_ranked() {
        let SeatHolder { identity, name, .. } = holder;
        events.runs.push(RunResult {
            player: identity.player,
            name: name.for_leaderboard().into(),
            source: identity.source,
            standing,
        });
    }
    if G::RESULT_PER_RUN && progress.has_ended {
        events.matches.push(vec![PlayerResult::new(holder, standing, place(), !standing.finished)]);
    }
}

fn result_of<G: Game>(
    state: &GameState<G>,
    holder: &SeatHolder,
    standing: Standing,
    has_left: bool,
) -> PlayerResult {
    PlayerResult::new(holder, standing, place_of(state, standing), has_left)
}

/// A person's place is the game's own rank if it gives one, and otherwise follows the scores.
fn place_of<G: Game>(state: &GameState<G>, standing: Standing) -> u32 {
    let by_score = || 1 + standings(state).filter(|other| other.score > standing.score).count() as u32;
    standing.rank.unwrap_or_else(by_score)
}

fn standings<G: Game>(state: &GameState<G>) -> impl Iterator<Item = Standing> {
    state.seats().filter_map(|seat| state.game.standing(seat))
}
