//! A game's levels: those that the host lists, and those that visitors bring. All are prepared off the rooms' tasks.

use std::{collections::BTreeMap, time::Duration};
use tokio::sync::Mutex;
use warpback_core::{
    Game, Level,
    driver::{CloseCode, Fault, LevelSpec, TextCleaner},
};

/// Brought levels in use at once. One may take 6 MB.
const MAX_BROUGHT: usize = 64;
const MAX_NAME: usize = 32;
/// Levels are prepared one at a time, so strangers can take one core at most.
const PATIENCE: Duration = Duration::from_secs(4);

const BUSY: Fault = Fault(CloseCode::Busy, "the relay is preparing other levels");
const TOO_MANY: Fault = Fault(CloseCode::BadLevel, "the relay has all the brought levels that it can hold");
const UNFIT: Fault = Fault(CloseCode::BadLevel, "that is not a level of this game");

pub struct Levels {
    /// The usual one is first.
    pub listed: Vec<LevelSpec>,
    pub reverses: bool,
    prepare: fn(LevelSpec) -> Option<Level>,
    /// By id.
    in_use: Mutex<BTreeMap<String, Level>>,
}

impl Levels {
    pub fn of<G: Game>() -> Option<Self> {
        let (name, source) = G::HAS_LEVELS.then(G::usual_level)?;
        let mut levels = Self {
            listed: Vec::new(),
            reverses: G::REVERSES,
            prepare: Level::prepare::<G>,
            in_use: Mutex::default(),
        };
        levels.list(name, source);
        Some(levels)
    }

    pub fn list(&mut self, name: &str, source: Vec<u8>) {
        if self.listed.iter().all(|listed| listed.source != source) {
            self.listed.push(LevelSpec {
                name: TextCleaner::NATIVE.clean(name, MAX_NAME),
                source,
                is_reversed: false,
            });
        }
    }

    pub fn listing(&self, spec: &LevelSpec) -> Option<&LevelSpec> {
        self.listed.iter().find(|listed| listed.source == spec.source)
    }

    /// Any of the listed ones.
    pub fn draw(&self) -> LevelSpec {
        self.listed[crate::random() as usize % self.listed.len()].clone()
    }

    pub async fn prepare(&self, mut spec: LevelSpec) -> Result<Level, Fault> {
        let (id, listing) = (spec.id(), self.listing(&spec));
        let mut in_use = tokio::time::timeout(PATIENCE, self.in_use.lock()).await.map_err(|_| BUSY)?;
        if let Some(level) = in_use.get(&id) {
            return Ok(level.clone());
        }
        in_use.retain(|_, level| level.is_shared());
        let brought = in_use.values().filter(|level| self.listing(level.spec()).is_none());
        if listing.is_none() && brought.count() >= MAX_BROUGHT {
            return Err(TOO_MANY);
        }
        spec.name = listing
            .map_or_else(|| TextCleaner::NATIVE.clean(&spec.name, MAX_NAME), |listed| listed.name.clone());
        let prepare = self.prepare;
        let level = tokio::task::spawn_blocking(move || prepare(spec)).await.ok().flatten().ok_or(UNFIT)?;
        Ok(in_use.entry(id).or_insert(level).clone())
    }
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
    async fn only_so_many_brought_levels_are_in_use_at_once() {
        let levels = Levels::of::<Anywhere>().unwrap();
        let bring = |number: u8| levels.prepare(LevelSpec { source: vec![number], ..LevelSpec::default() });
        let mut in_use = futures::future::try_join_all((0..64).map(bring)).await.unwrap();
        assert_eq!(bring(64).await.err(), Some(TOO_MANY));
        assert!(bring(0).await.is_ok() && levels.prepare(levels.draw()).await.is_ok());
        in_use.pop();
        assert!(bring(64).await.is_ok());
    }
}
