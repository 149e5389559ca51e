//! The race's state machine: the starting grid, the countdown, laps, ranks, the results and the next race.

use super::{Car, Course, Driver, Entry, Event, Phase, Race, bot::Bot, tuning::*};
use warpback_core::{Lobby, Seat, Tick};

/// The stations from one slot of the starting grid to the next.
const GRID_STATIONS: i32 = 2;

/// Where a slot of the starting grid is: its station, and its metres to the right of the centre line. Slot 0 is pole
/// position.
pub fn grid_slot(course: &Course, slot: usize) -> (i32, f32) {
    let progress = -2 - GRID_STATIONS * slot as i32;
    (progress, course.station(progress).width.min(16.0) * if slot.is_multiple_of(2) { -0.2 } else { 0.2 })
}

impl Race {
    /// A seat's rank in the race, from 1. Cars that have finished come first, by time, and then the others by how far
    /// they have come. Those who have retired come last.
    pub fn position(&self, seat: Seat) -> Option<u32> {
        let course = self.course()?;
        let merit = |(entry, seat): (&Entry, u16)| {
            let car = entry.car.as_ref()?;
            let metres = course.metres(car.progress, car.position);
            let finish_time = entry.time.unwrap_or(u32::MAX);
            Some((entry.has_retired, finish_time, if entry.time.is_some() { 0.0 } else { -metres }, seat))
        };
        let own = merit((self.entries.get(seat.index())?, seat.0))?;
        Some(1 + self.entries.iter().zip(0..).filter_map(merit).filter(|other| *other < own).count() as u32)
    }

    /// Moves on to the next phase if the current one is over.
    pub(super) fn advance_phase(&mut self, course: &Course, tick: &mut Tick<Self>) {
        let now = tick.number();
        let people = || self.entries.iter().filter(|entry| entry.driver == Driver::Person);
        let is_asked = tick.seats().any(|seat| tick.input(seat).is_some_and(|it| it.gas));
        let is_awaited = self.entries.iter().any(|entry| entry.driver == Driver::Waiting);
        let is_for_bots = people().next().is_none();
        let has_lobby = self.lobby.is_some();
        match self.phase {
            _ if self.lobby.as_ref().is_some_and(Lobby::is_starting) => self.start_next_race(course, now),
            Phase::Opening => self.line_up(course, Phase::Grid),
            Phase::Racing | Phase::Results if is_awaited && is_for_bots => self.line_up(course, Phase::Grid),
            Phase::Grid | Phase::Results if has_lobby && !is_for_bots => {}
            Phase::Grid if is_asked || is_for_bots => self.enter(Phase::Countdown, now, COUNTDOWN_TICKS),
            Phase::Countdown if now >= self.ends_at => {
                self.enter(Phase::Racing, now, self.time_limit(LONGEST_RACE_TICKS));
                self.started_at = now;
                self.late_starts_until = now.saturating_add(LATE_START_TICKS);
                self.entries.iter_mut().for_each(|entry| entry.lap_began = now);
            }
            Phase::Racing => {
                let has_finished = |entry: &Entry| entry.time.is_some() || entry.car.is_none();
                let have_finished = if is_for_bots {
                    self.entries.iter().all(has_finished)
                } else {
                    people().all(has_finished)
                };
                if have_finished || now >= self.ends_at {
                    self.enter(Phase::Results, now, RESULTS_TICKS);
                    for entry in self.entries.iter_mut().filter(|entry| entry.driver == Driver::Person) {
                        entry.has_retired = entry.time.is_none();
                    }
                }
            }
            Phase::Results if !is_for_bots && people().all(|entry| entry.is_ready) => {
                self.start_next_race(course, now);
            }
            Phase::Results if now >= self.ends_at => self.line_up(course, Phase::Grid),
            _ => {}
        }
        if let (Some(lobby), Phase::Grid | Phase::Results) = (&mut self.lobby, self.phase) {
            lobby.end_match();
        }
    }

    /// Gives a car to a newcomer who has no bot's car to take over, in the first slot of the grid that is free.
    pub(super) fn add_to_grid(&mut self, seat: Seat) {
        let Some(course) = &self.course else { return };
        let mut slots = (0..self.entries.len()).map(|slot| grid_slot(course, slot));
        let free = slots.find(|(progress, _)| self.cars().all(|car| car.progress != *progress));
        self.entries[seat].car =
            free.map(|(progress, across)| Car::at(course, progress, across, self.dice.below(u32::MAX)));
    }

    /// Puts a newcomer on the grid of a race that has just begun. They do not take over the bot's car where it is,
    /// because a lap that a bot has partly driven must not be ranked as theirs.
    pub(super) fn start_late(&mut self, seat: Seat) {
        let Some(course) = &self.course else { return };
        let (progress, across) = grid_slot(course, seat.index());
        let mut car = Car::at(course, progress, across, self.dice.below(u32::MAX));
        car.shelter = SHELTER_TICKS;
        let entry = &mut self.entries[seat];
        entry.driver = Driver::Person;
        entry.car = Some(car);
        entry.lap_began = self.now;
        let latest = self.started_at.saturating_add(LATEST_START_TICKS);
        self.late_starts_until = self.now.saturating_add(LATE_START_TICKS).min(latest);
    }

    /// Counts a lap when the car's progress first reaches the next whole number of laps. So reversing over the line
    /// and crossing it again gains nothing.
    pub(super) fn count_lap(&mut self, seat: Seat, course: &Course, tick: &mut Tick<Self>) {
        let (now, entry) = (tick.number(), &mut self.entries[seat]);
        let goal = (i32::from(entry.laps) + 1) * course.stations().len() as i32;
        if entry.laps >= self.laps
            || entry.has_retired
            || entry.car.as_ref().is_none_or(|car| car.progress < goal)
        {
            return;
        }
        let ticks = now.wrapping_sub(std::mem::replace(&mut entry.lap_began, now));
        let is_best = entry.best_lap.is_none_or(|best| ticks < best);
        entry.laps += 1;
        entry.best_lap = if is_best { Some(ticks) } else { entry.best_lap };
        tick.announce(Event::Lapped { seat, ticks, is_best });
        if entry.laps == self.laps {
            entry.time = Some(now.wrapping_sub(self.started_at));
            let grace = if entry.driver == Driver::Person { GRACE_TICKS } else { BOT_GRACE_TICKS };
            if self.phase == Phase::Racing {
                self.ends_at = self.ends_at.min(now.saturating_add(self.time_limit(grace)));
            }
            self.award(seat);
        }
    }

    /// Stretches a time limit for a long race, in which the field spreads further.
    fn time_limit(&self, usual_ticks: u32) -> u32 {
        usual_ticks * u32::from(self.laps.max(USUAL_LAPS)) / u32::from(USUAL_LAPS)
    }

    fn start_next_race(&mut self, course: &Course, now: u32) {
        self.line_up(course, Phase::Countdown);
        self.enter(Phase::Countdown, now, COUNTDOWN_TICKS);
    }

    fn enter(&mut self, phase: Phase, now: u32, ticks: u32) {
        (self.phase, self.ends_at) = (phase, now.saturating_add(ticks));
    }

    /// Gives a seat one point for finishing, and one for each car that it beat.
    fn award(&mut self, seat: Seat) {
        let points = self.position(seat).map_or(0, |position| 1 + self.cars().count() as u32 - position);
        let entry = &mut self.entries[seat];
        entry.points = entry.points.saturating_add(points);
    }

    /// Puts every car on the grid for a new race. Whoever has the most points starts last, and people start behind
    /// bots that have as many.
    fn line_up(&mut self, course: &Course, phase: Phase) {
        for seat in (0..self.entries.len() as u16).map(Seat) {
            let entry = &self.entries[seat];
            if self.phase == Phase::Results && entry.time.is_none() && !entry.has_retired {
                self.award(seat);
            }
        }
        // Bots race in an empty room whatever its options, so that there is something to see behind the name prompt.
        let do_bots_start = self.has_bots || self.is_empty();
        let merit = |(entry, seat): (&Entry, u16)| {
            let is_person = entry.driver != Driver::Bot;
            (is_person || do_bots_start).then_some((entry.points, is_person, seat))
        };
        let merits: Vec<_> = self.entries.iter().zip(0..).map(merit).collect();
        for (entry, merit) in self.entries.iter_mut().zip(&merits) {
            let Some(merit) = merit else {
                *entry = Entry::new(Driver::Bot, entry.bot);
                continue;
            };
            let slot = merits.iter().flatten().filter(|other| *other < merit).count();
            let (progress, across) = grid_slot(course, slot);
            let car = Some(Car::at(course, progress, across, self.dice.below(u32::MAX)));
            let driver = if entry.driver == Driver::Bot { Driver::Bot } else { Driver::Person };
            *entry = Entry { car, points: entry.points, ..Entry::new(driver, Bot::new(&mut self.dice)) };
        }
        self.phase = phase;
    }
}
