//! A game's levels: those that the host lists, and the custom ones that visitors bring.
//!
//! Preparing a level is slow, so it is done away from the rooms' tasks, and rooms share the result.

use crate::{
    limits::{Network, work::WorkShare},
    system::Live,
};
use std::{collections::BTreeMap, panic::catch_unwind, sync::Arc, time::Duration};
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
const MAX_CUSTOM_PER_ADDRESS: usize = 48;
const MAX_NAME: usize = 32;
/// Levels are prepared one at a time, so that strangers can take one core at most. A visitor waits this long for a turn.
const QUEUE_TIMEOUT: Duration = Duration::from_secs(4);

const BUSY: Fault = Fault(CloseCode::Busy, "the relay is preparing other levels");
const TOO_MANY: Fault = Fault(CloseCode::BadLevel, "the relay has all the brought levels that it can hold");
const OVER_LEVELS: Fault = Fault(CloseCode::OverShare, "this address has brought all the levels that it may");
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

#[derive(Clone, Copy)]
enum Purpose {
    Listed,
    Brought,
    Stored { opener: Option<Network> },
}

struct Prepared {
    level: Level,
    /// The network whose share it is part of, if it is custom.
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

    /// Gives a stored level the source that the listed level of its name has now.
    pub fn as_edited(&self, stored: &LevelSpec) -> LevelSpec {
        let listed = self.listed();
        let edited = listed.iter().find(|listed| listed.name == stored.name).unwrap_or(stored);
        LevelSpec { source: edited.source.clone(), ..stored.clone() }
    }

    /// Cleans the name of a custom level. If a listed level has that name, a number is added, so that players can tell
    /// that this is another.
    fn custom_name(&self, spec: &LevelSpec) -> String {
        let listed = self.listed();
        let is_free = |name: &String| listed.iter().all(|other| other.name != *name);
        let stem = TextCleaner::NATIVE.clean(&spec.name, MAX_NAME - 4);
        let numbered = (2..).map(|number| format!("{stem} {number}"));
        let mut names = std::iter::once(TextCleaner::NATIVE.clean(&spec.name, MAX_NAME)).chain(numbered);
        names.find(is_free).unwrap_or_default()
    }

    /// Picks one of the listed levels by a random number.
    pub fn pick(&self, random: u64) -> LevelSpec {
        let listed = self.listed();
        listed[random as usize % listed.len()].clone()
    }

    /// Prepares the level of a room that is being resumed, however long the queue is. Returns `None` if it is refused.
    pub async fn prepare_stored(
        &self,
        spec: LevelSpec,
        opener: Option<Network>,
        share: &WorkShare,
    ) -> Option<Level> {
        loop {
            match self.prepare_for(Purpose::Stored { opener }, spec.clone(), share).await {
                Err(BUSY) => {}
                prepared => return prepared.ok(),
            }
        }
    }

    /// Prepares a level that a visitor has brought, if that is within the shares of their address. A listed level that
    /// is too large to bring comes as its name alone.
    pub async fn prepare_brought(&self, mut spec: LevelSpec, share: &WorkShare) -> Result<Level, Fault> {
        let is_meant =
            |listed: &&LevelSpec| listed.name == spec.name && listed.source.len() > Level::MAX_BROUGHT_BYTES;
        if let Some(listed) = self.listed().iter().find(is_meant).filter(|_| spec.source.is_empty()) {
            spec.source.clone_from(&listed.source);
        }
        self.prepare_for(Purpose::Brought, spec, share).await
    }

    /// Prepares a level that the relay or the host has chosen.
    pub async fn prepare_listed(&self, spec: LevelSpec, share: &WorkShare) -> Result<Level, Fault> {
        self.prepare_for(Purpose::Listed, spec, share).await
    }

    /// Returns the prepared level. Unless a room is using it already, it is worked out now and charged to the share.
    async fn prepare_for(
        &self,
        purpose: Purpose,
        mut spec: LevelSpec,
        share: &WorkShare,
    ) -> Result<Level, Fault> {
        let id = spec.id();
        let listed = self.find_listed(&spec);
        spec.name = listed.as_ref().map_or_else(|| self.custom_name(&spec), |listed| listed.name.clone());
        let mut in_use = tokio::time::timeout(QUEUE_TIMEOUT, self.in_use.lock()).await.map_err(|_| BUSY)?;
        if let Some(prepared) = in_use.get(&id) {
            // Someone else may have brought the same level, under a name that is none of this room's business.
            return Ok(prepared.level.renamed(spec.name));
        }
        in_use.retain(|_, prepared| prepared.level.is_shared());
        let bringer = match purpose {
            Purpose::Listed => None,
            Purpose::Stored { opener } => opener,
            Purpose::Brought => {
                share.check()?;
                share.network()
            }
        };
        if listed.is_none() {
            let custom = in_use.values().filter(|prepared| self.find_listed(prepared.level.spec()).is_none());
            check_space(custom.map(|prepared| prepared.bringer), purpose, share)?;
        }
        let (prepare, share) = (self.prepare, share.clone());
        // A panic is caught inside the charge, so that a level on which the rules panic is not free.
        let preparing = move || share.charge(|| catch_unwind(|| prepare(spec)).ok().flatten());
        let level = tokio::task::spawn_blocking(preparing).await.ok().flatten().ok_or(INVALID)?;
        in_use.insert(id, Prepared { level: level.clone(), bringer });
        Ok(level)
    }
}

/// Checks that there is space for one more custom level, beside those that these networks have brought.
fn check_space(
    bringers: impl Iterator<Item = Option<Network>>,
    purpose: Purpose,
    share: &WorkShare,
) -> Result<(), Fault> {
    let mut counts = BTreeMap::<_, usize>::new();
    for bringer in bringers {
        *counts.entry(bringer).or_default() += 1;
    }
    if counts.values().sum::<usize>() >= MAX_CUSTOM_WITH_STORED {
        return Err(TOO_MANY);
    } else if matches!(purpose, Purpose::Stored { .. }) {
        return Ok(());
    }
    let own = share.network().and_then(|network| counts.remove(&Some(network))).unwrap_or(0);
    let of_nobody = counts.remove(&None).unwrap_or(0);
    // Stored rooms can take an address past its share. Those levels must not keep other addresses out.
    let of_others: usize = counts.values().map(|count| (*count).min(MAX_CUSTOM_PER_ADDRESS)).sum();
    if own + of_nobody + of_others >= MAX_CUSTOM {
        Err(TOO_MANY)
    } else if own as f64 >= MAX_CUSTOM_PER_ADDRESS as f64 * share.scale() {
        Err(OVER_LEVELS)
    } else {
        Ok(())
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

    fn custom(number: u8) -> LevelSpec {
        LevelSpec { source: vec![number], ..LevelSpec::default() }
    }

    fn share_of(address: u8, scale: f64) -> WorkShare {
        let peer = Peer::uncounted([127, 0, 0, 1].into()).on_behalf_of([192, 0, 2, address].into());
        WorkShares::default().of(&peer, scale)
    }

    #[tokio::test]
    async fn only_so_many_custom_levels_are_in_use_at_once() {
        let levels = Levels::of::<Anywhere>().unwrap();
        let share = WorkShare::default();
        let bring = |number| levels.prepare_brought(custom(number), &share);
        let mut in_use = futures::future::try_join_all((0..64).map(bring)).await.unwrap();
        assert_eq!(bring(64).await.err(), Some(TOO_MANY));
        assert!(bring(0).await.is_ok() && levels.prepare_listed(levels.pick(7), &share).await.is_ok());
        in_use.pop();
        assert!(bring(64).await.is_ok());
    }

    #[test]
    fn a_stored_level_follows_an_edit_to_the_listed_one_of_its_name() {
        let mut levels = Levels::of::<Anywhere>().unwrap();
        levels.list("City", vec![2]);
        assert_eq!(levels.as_edited(&named_level("City", vec![1])).source, [2]);
        assert_eq!(levels.as_edited(&named_level("Mine", vec![1])).source, [1]);
    }

    #[tokio::test]
    async fn a_listed_level_that_is_too_large_to_bring_is_found_by_its_name() {
        let mut levels = Levels::of::<Anywhere>().unwrap();
        levels.list("City", vec![7; 200_000]);
        let named = LevelSpec { name: "City".into(), ..LevelSpec::default() };
        let level = levels.prepare_brought(named, &WorkShare::default()).await.unwrap();
        assert_eq!(level.spec().source.len(), 200_000);
    }

    #[tokio::test]
    async fn a_brought_level_keeps_its_own_name_unless_a_listed_level_has_it() {
        let mut levels = Levels::of::<Anywhere>().unwrap();
        levels.list("Meadow", vec![1]);
        let (share, mut in_use) = (WorkShare::default(), Vec::new());
        for (number, brought, wanted) in [
            (2, "Rude word", "Rude word"),
            (2, "Mine", "Mine"),
            (3, "Meadow", "Meadow 2"),
            (1, "Mine", "Meadow"),
        ] {
            let spec = LevelSpec { name: brought.into(), ..custom(number) };
            in_use.push(levels.prepare_brought(spec, &share).await.unwrap());
            assert_eq!(in_use.last().unwrap().spec().name, wanted);
        }
        assert!(Arc::ptr_eq(&in_use[0].tables::<()>().unwrap(), &in_use[1].tables().unwrap()));
    }

    #[tokio::test]
    async fn one_address_leaves_space_for_the_levels_of_others_even_if_it_reopens_stored_rooms() {
        let (levels, rude, honest) = (Levels::of::<Anywhere>().unwrap(), share_of(1, 1.0), share_of(2, 1.0));
        let bring = |number, share| levels.prepare_brought(custom(number), share);
        let _brought = futures::future::try_join_all((0..48).map(|it| bring(it, &rude))).await.unwrap();
        assert_eq!(bring(48, &rude).await.err(), Some(OVER_LEVELS));
        assert!(bring(0, &rude).await.is_ok());
        assert!(levels.prepare_brought(custom(48), &share_of(1, 2.0)).await.is_ok());

        let reopen = |number| levels.prepare_stored(custom(number), rude.network(), &rude);
        let reopened = futures::future::join_all((48..100).map(reopen)).await;
        assert!(reopened.iter().all(Option::is_some) && bring(100, &honest).await.is_ok());
    }
}
