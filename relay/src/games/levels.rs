//! A game's levels: those that the host lists, and the custom ones that visitors bring.
//!
//! Preparing a level is slow, so it is done away from the rooms' tasks, and rooms share the result.

use crate::{
    limits::{
        Network,
        shares::may_have_another,
        work::{ShareUsedUp, WorkShare},
    },
    system::Live,
};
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
/// One address's share of those is enough for a classroom.
const MAX_CUSTOM_PER_ADDRESS: usize = 38;
const MAX_NAME: usize = 32;
/// Levels are prepared one at a time, so that strangers can take one core at most. A visitor waits this long for a turn.
const QUEUE_TIMEOUT: Duration = Duration::from_secs(4);

const BUSY: Fault = Fault(CloseCode::Busy, "the relay is preparing other levels");
const TOO_MANY: Fault = Fault(CloseCode::BadLevel, "the relay has all the brought levels that it can hold");
const OVER_LEVELS: Fault = Fault(CloseCode::OverShare, "this address has brought all the levels that it may");
const OVER_WORK: Fault = Fault(CloseCode::OverShare, "this address has had too many levels prepared for now");
const INVALID: Fault = Fault(CloseCode::BadLevel, "that is not a level of this game");

pub struct Levels {
    listed: Live<Vec<LevelSpec>>,
    /// How many of the listed levels are part of the host's program. The rest are from the folder of courses.
    pub(super) built_in: usize,
    /// Whether a level can also be played in reverse.
    pub reverses: bool,
    prepare: fn(LevelSpec) -> Option<Level>,
    /// The prepared levels, by their ids. The lock is held while one is being prepared.
    in_use: Mutex<BTreeMap<String, Prepared>>,
}

struct Prepared {
    level: Level,
    /// The network of the visitor who first asked for it, if it was a visitor.
    bringer: Option<Network>,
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
            match self.prepare_within(spec.clone(), MAX_CUSTOM_WITH_STORED, WorkShare::default()).await {
                Err(BUSY) => {}
                prepared => return prepared.ok(),
            }
        }
    }

    /// Returns the prepared level, which is worked out now unless a room is using it already.
    pub async fn prepare(&self, spec: LevelSpec) -> Result<Level, Fault> {
        self.prepare_for(spec, WorkShare::default()).await
    }

    /// Does the same for a visitor, within the share of their address.
    pub async fn prepare_for(&self, spec: LevelSpec, share: WorkShare) -> Result<Level, Fault> {
        self.prepare_within(spec, MAX_CUSTOM, share).await
    }

    async fn prepare_within(
        &self,
        mut spec: LevelSpec,
        most_custom: usize,
        share: WorkShare,
    ) -> Result<Level, Fault> {
        let id = spec.id();
        let listed = self.find_listed(&spec);
        let mut in_use = tokio::time::timeout(QUEUE_TIMEOUT, self.in_use.lock()).await.map_err(|_| BUSY)?;
        if let Some(prepared) = in_use.get(&id) {
            return Ok(prepared.level.clone());
        }
        in_use.retain(|_, prepared| prepared.level.is_shared());
        let bringer = share.network();
        if listed.is_none() {
            self.check_space(in_use.values(), most_custom, bringer)?;
        }
        spec.name = match listed {
            Some(listed) => listed.name,
            None => TextCleaner::NATIVE.clean(&spec.name, MAX_NAME),
        };
        let prepare = self.prepare;
        let level = match tokio::task::spawn_blocking(move || share.run(|| prepare(spec))).await {
            Ok(Ok(Some(level))) => level,
            Ok(Err(ShareUsedUp)) => return Err(OVER_WORK),
            Ok(Ok(None)) | Err(_) => return Err(INVALID),
        };
        in_use.insert(id, Prepared { level: level.clone(), bringer });
        Ok(level)
    }

    /// Checks that there is space for one more custom level, both in all and in its bringer's share.
    fn check_space<'a>(
        &self,
        in_use: impl Iterator<Item = &'a Prepared>,
        most_custom: usize,
        bringer: Option<Network>,
    ) -> Result<(), Fault> {
        let custom: Vec<_> =
            in_use.filter(|prepared| self.find_listed(prepared.level.spec()).is_none()).collect();
        let own = custom.iter().filter(|prepared| prepared.bringer == bringer).count();
        if custom.len() >= most_custom {
            Err(TOO_MANY)
        } else if bringer.is_some()
            && !may_have_another(own, MAX_CUSTOM_PER_ADDRESS, custom.len(), MAX_CUSTOM)
        {
            Err(OVER_LEVELS)
        } else {
            Ok(())
        }
    }
}

pub(super) fn named_level(name: &str, source: Vec<u8>) -> LevelSpec {
    LevelSpec { name: TextCleaner::NATIVE.clean(name, MAX_NAME), source, is_reversed: false }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::limits::{Peer, work::WorkShares};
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

    #[tokio::test]
    async fn one_address_leaves_space_for_the_custom_levels_of_others() {
        let (levels, shares) = (Levels::of::<Anywhere>().unwrap(), WorkShares::default());
        let bring = |address: u8, number: u8| {
            let peer = Peer::uncounted([127, 0, 0, 1].into()).on_behalf_of([192, 0, 2, address].into());
            levels.prepare_for(LevelSpec { source: vec![number], ..LevelSpec::default() }, shares.of(&peer))
        };
        let _in_use = futures::future::try_join_all((0..38).map(|number| bring(1, number))).await.unwrap();
        assert_eq!(bring(1, 38).await.err(), Some(OVER_LEVELS));
        assert!(bring(1, 0).await.is_ok() && bring(2, 38).await.is_ok());
    }
}
