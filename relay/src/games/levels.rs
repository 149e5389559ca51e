//! A game's levels: those that the host lists, and the custom ones that visitors bring.
//!
//! Preparing a level is slow, so it is done away from the rooms' tasks, and rooms share the result.

use crate::system::Live;
use std::{collections::BTreeMap, sync::Arc, time::Duration};
use tokio::sync::Mutex;
use warpback_core::{
    Game, Level,
    driver::{CloseCode, Fault, LevelSpec, TextCleaner},
};

/// The most custom levels that are in use at once. One may take 6 MB.
const MAX_CUSTOM: usize = 64;
/// A room that is moved here or was parked has its level already, so it is let in past that.
const MAX_CUSTOM_WITH_STORED: usize = 2 * MAX_CUSTOM;
const MAX_NAME: usize = 32;
/// Levels are prepared one at a time, so that strangers can take one core at most. A visitor waits this long for a turn.
const QUEUE_TIMEOUT: Duration = Duration::from_secs(4);

const BUSY: Fault = Fault(CloseCode::Busy, "the relay is preparing other levels");
const TOO_MANY: Fault = Fault(CloseCode::BadLevel, "the relay has all the brought levels that it can hold");
const INVALID: Fault = Fault(CloseCode::BadLevel, "that is not a level of this game");

pub struct Levels {
    listed: Live<Vec<LevelSpec>>,
    /// How many of the listed levels are part of the host's program. The rest are from the folder of courses.
    pub(super) built_in: usize,
    /// Whether a level can also be played in reverse.
    pub reverses: bool,
    prepare: fn(LevelSpec) -> Option<Level>,
    /// The prepared levels, by their ids. The lock is held while one is being prepared.
    in_use: Mutex<BTreeMap<String, Level>>,
}

impl Levels {
    /// Returns `None` for a game that has no levels.
    pub fn of<G: Game>() -> Option<Self> {
        let (name, source) = G::HAS_LEVELS.then(G::usual_level)?;
        let mut levels = Self {
            listed: Live::default(),
            built_in: 0,
            reverses: G::REVERSES,
            prepare: Level::prepare::<G>,
            in_use: Mutex::default(),
        };
        levels.list(name, source);
        Some(levels)
    }

    /// Returns the levels that the host offers. The game's default level is first.
    pub fn listed(&self) -> Arc<Vec<LevelSpec>> {
        self.listed.get()
    }

    /// Lists a level of the host's program.
    pub fn list(&mut self, name: &str, source: Vec<u8>) {
        self.set_courses(vec![named_level(name, source)]);
        self.built_in = self.listed().len();
    }

    /// Replaces the levels that follow the built-in ones. One whose source is listed already is left out.
    pub fn set_courses(&self, courses: Vec<LevelSpec>) {
        let mut listed = self.listed()[..self.built_in].to_vec();
        for course in courses {
            if listed.iter().all(|other| other.source != course.source) {
                listed.push(course);
            }
        }
        self.listed.set(listed);
    }

    /// Finds the listed level that has the same source. A custom level has none.
    pub fn find_listed(&self, spec: &LevelSpec) -> Option<LevelSpec> {
        self.listed().iter().find(|listed| listed.source == spec.source).cloned()
    }

    /// Picks one of the listed levels by a random number.
    pub fn pick(&self, random: u64) -> LevelSpec {
        let listed = self.listed();
        listed[random as usize % listed.len()].clone()
    }

    /// Prepares the level of a room that is being resumed, however long the queue is. Returns `None` if it is refused.
    pub async fn prepare_stored(&self, spec: LevelSpec) -> Option<Level> {
        loop {
            match self.prepare_within(spec.clone(), MAX_CUSTOM_WITH_STORED).await {
                Err(BUSY) => {}
                prepared => return prepared.ok(),
            }
        }
    }

    /// Returns the prepared level, which is worked out now unless a room is using it already.
    pub async fn prepare(&self, spec: LevelSpec) -> Result<Level, Fault> {
        self.prepare_within(spec, MAX_CUSTOM).await
    }

    async fn prepare_within(&self, mut spec: LevelSpec, most_custom: usize) -> Result<Level, Fault> {
        let id = spec.id();
        let listed = self.find_listed(&spec);
        let mut in_use = tokio::time::timeout(QUEUE_TIMEOUT, self.in_use.lock()).await.map_err(|_| BUSY)?;
        if let Some(level) = in_use.get(&id) {
            return Ok(level.clone());
        }
        in_use.retain(|_, level| level.is_shared());
        let custom = in_use.values().filter(|level| self.find_listed(level.spec()).is_none());
        if listed.is_none() && custom.count() >= most_custom {
            return Err(TOO_MANY);
        }
        spec.name = match listed {
            Some(listed) => listed.name,
            None => TextCleaner::NATIVE.clean(&spec.name, MAX_NAME),
        };
        let prepare = self.prepare;
        let level = tokio::task::spawn_blocking(move || prepare(spec)).await.ok().flatten().ok_or(INVALID)?;
        Ok(in_use.entry(id).or_insert(level).clone())
    }
}

pub(super) fn named_level(name: &str, source: Vec<u8>) -> LevelSpec {
    LevelSpec { name: TextCleaner::NATIVE.clean(name, MAX_NAME), source, is_reversed: false }
}

#[cfg(test)]
mod tests {
    use super::*;
    use warpback_core::{Mirror, Setup, Tables, Tick};

    #[derive(Clone, serde::Serialize, serde::Deserialize)]
    struct Anywhere;

    impl Game for Anywhere {
        const NAME: &'static str = "anywhere";
        const HAS_LEVELS: bool = true;
        type Input = ();
        type Command = ();
        type Event = ();
        type Replication = Mirror;

        fn new(_: &Setup) -> Self {
            Self
        }

        fn step(&mut self, _: &mut Tick<Self>) {}

        fn prepare(_: &[u8], _: bool) -> Option<Tables> {
            Some(std::sync::Arc::new(()))
        }
    }

    #[tokio::test]
    async fn only_so_many_custom_levels_are_in_use_at_once() {
        let levels = Levels::of::<Anywhere>().unwrap();
        let bring = |number: u8| levels.prepare(LevelSpec { source: vec![number], ..LevelSpec::default() });
        let mut in_use = futures::future::try_join_all((0..64).map(bring)).await.unwrap();
        assert_eq!(bring(64).await.err(), Some(TOO_MANY));
        assert!(bring(0).await.is_ok() && levels.prepare(levels.pick(7)).await.is_ok());
        in_use.pop();
        assert!(bring(64).await.is_ok());
    }
}
