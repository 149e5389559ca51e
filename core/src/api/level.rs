//! Content that is large and fixed, such as a course: sent once in a small form, and prepared off the tick.

use crate::Game;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::{any::Any, sync::Arc};

/// Whatever [`Game::prepare`] works out.
pub type Tables = Arc<dyn Any + Send + Sync>;

/// A level as it travels.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LevelSpec {
    /// For people to read.
    pub name: String,
    /// In the game's own format.
    pub source: Vec<u8>,
    /// It is played the other way round.
    pub is_reversed: bool,
}

impl LevelSpec {
    /// Names its content: the first 128 bits, in hexadecimal, of the SHA-256 of the source and a byte for the direction.
    pub fn id(&self) -> String {
        let hash =
            Sha256::new().chain_update(&self.source).chain_update([u8::from(self.is_reversed)]).finalize();
        hash[..16].iter().map(|byte| format!("{byte:02x}")).collect()
    }
}

/// A level that is ready to play, as [`Game::set_level`] is given it. Copies share it.
#[derive(Clone, Debug)]
pub struct Level(Arc<(LevelSpec, Tables)>);

impl Level {
    /// The longest source that a level may have.
    pub const MAX_BYTES: usize = 24 * 1024;

    /// What [`Game::prepare`] gave, if it is a `T`.
    pub fn tables<T: Any + Send + Sync>(&self) -> Option<Arc<T>> {
        self.0.1.clone().downcast().ok()
    }

    /// `None` if the source is not a level of this game. It may take long.
    #[doc(hidden)]
    pub fn prepare<G: Game>(plan: LevelSpec) -> Option<Self> {
        let is_possible =
            G::HAS_LEVELS && plan.source.len() <= Self::MAX_BYTES && (G::REVERSES || !plan.is_reversed);
        let tables = is_possible.then(|| G::prepare(&plan.source, plan.is_reversed))??;
        Some(Self(Arc::new((plan, tables))))
    }

    /// `None` in a game without levels. Panics if the game refuses its own.
    #[doc(hidden)]
    pub fn usual<G: Game>() -> Option<Self> {
        let (name, source) = G::HAS_LEVELS.then(G::usual_level)?;
        let level = Self::prepare::<G>(LevelSpec { name: name.into(), source, is_reversed: false });
        Some(level.expect("Game::prepare must accept Game::usual_level's source, which is at most 24 KiB"))
    }

    #[doc(hidden)]
    pub fn spec(&self) -> &LevelSpec {
        &self.0.0
    }

    /// Whether there is a copy beside this one.
    #[doc(hidden)]
    pub fn is_shared(&self) -> bool {
        Arc::strong_count(&self.0) > 1
    }
}
