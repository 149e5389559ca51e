//! Content that is large and fixed, such as a course: it is sent once as a small source, and each side works
//! out the rest between ticks.

use super::Game;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::{any::Any, sync::Arc};

/// The data that [`Game::prepare`] works out from a level's source, such as a collision map. It can be of any type.
pub type Tables = Arc<dyn Any + Send + Sync>;

/// A level as it is sent and stored, before it is prepared.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LevelSpec {
    /// The name that people see.
    pub name: String,
    /// The level's content, in the game's own format.
    pub source: Vec<u8>,
    /// Whether it is played in reverse.
    pub is_reversed: bool,
}

impl LevelSpec {
    /// Returns an id that depends only on the content. It is the first 128 bits, in hexadecimal, of the SHA-256 of the
    /// source and a byte for the direction.
    pub fn id(&self) -> String {
        let hash =
            Sha256::new().chain_update(&self.source).chain_update([u8::from(self.is_reversed)]).finalize();
        hash[..16].iter().map(|byte| format!("{byte:02x}")).collect()
    }
}

/// A map or course that is ready to play, as [`Game::set_level`] is given it. Clones share one copy of the data.
#[derive(Clone, Debug)]
#[doc(alias = "map")]
pub struct Level {
    spec: Arc<LevelSpec>,
    /// The outer count is that of the levels which share these tables, whatever else the game does with them.
    tables: Arc<Tables>,
}

impl Level {
    /// The longest source that a level may have.
    pub const MAX_BYTES: usize = 256 * 1024;
    /// The longest source that a page may send. It asks for a longer level, which the host must have listed, by its name.
    #[doc(hidden)]
    pub const MAX_BROUGHT_BYTES: usize = 24 * 1024;

    /// Returns what [`Game::prepare`] gave, if that is a `T`.
    pub fn tables<T: Any + Send + Sync>(&self) -> Option<Arc<T>> {
        Tables::clone(&self.tables).downcast().ok()
    }

    /// Prepares a level, which may take long. Returns `None` if the source is not a level of this game.
    #[doc(hidden)]
    pub fn prepare<G: Game>(spec: LevelSpec) -> Option<Self> {
        let is_possible =
            G::HAS_LEVELS && spec.source.len() <= Self::MAX_BYTES && (G::REVERSES || !spec.is_reversed);
        let tables = is_possible.then(|| G::prepare(&spec.source, spec.is_reversed))??;
        Some(Self { spec: Arc::new(spec), tables: Arc::new(tables) })
    }

    /// Prepares the default level, or returns `None` in a game without levels. Panics if the game refuses its own level.
    #[doc(hidden)]
    pub fn usual<G: Game>() -> Option<Self> {
        let (name, source) = G::HAS_LEVELS.then(G::usual_level)?;
        let level = Self::prepare::<G>(LevelSpec { name: name.into(), source, is_reversed: false });
        Some(level.expect("Game::prepare must accept Game::usual_level's source, which is at most 256 KiB"))
    }

    #[doc(hidden)]
    pub fn spec(&self) -> &LevelSpec {
        &self.spec
    }

    /// Returns the same level under another name. The two share their tables.
    #[doc(hidden)]
    pub fn renamed(&self, name: String) -> Self {
        Self { spec: Arc::new(LevelSpec { name, ..self.spec().clone() }), tables: self.tables.clone() }
    }

    /// Whether any other clone of this level exists, under any name.
    #[doc(hidden)]
    pub fn is_shared(&self) -> bool {
        Arc::strong_count(&self.tables) > 1
    }
}
