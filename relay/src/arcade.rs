//! A host's list of games.

use crate::{
    Assets, Poster,
    commands::{self, NoMore, Players, ReadLevel},
    config::unknown_game,
    games::entry::GameEntry,
};
use anyhow::Context;
use std::process::ExitCode;
use warpback_core::{
    Game, Level, Scripted,
    driver::{LevelSpec, scripted},
};

/// A list of games, which [`main`](Arcade::main) serves, exports and measures.
#[derive(Default)]
#[must_use = "end the chain with .main()"]
pub struct Arcade {
    pub(crate) games: Vec<GameEntry>,
    pub(crate) title: Option<String>,
}

impl Arcade {
    /// With no games yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Names the site, unless `--title` does.
    pub fn title(mut self, title: &str) -> Self {
        self.title = Some(title.into());
        self
    }

    /// Adds a game. The first is the one that a page or a command takes if it names none.
    ///
    /// # Panics
    /// If a game of that name was added before.
    #[track_caller]
    pub fn game<G: Game>(mut self, assets: Assets) -> Self {
        assert!(
            !self.names().contains(&G::NAME),
            "two games are called {}: give each its own Game::NAME",
            G::NAME
        );
        self.games.push(GameEntry::new::<G>(assets));
        self
    }

    /// Says how a game is shown on the front page.
    ///
    /// # Panics
    /// If the game has not been added.
    #[track_caller]
    pub fn poster<G: Game>(mut self, poster: Poster) -> Self {
        self.entry::<G>().poster = Some(poster);
        self
    }

    /// Has `sim` and `load` play a game with its own script, and not at random.
    ///
    /// # Panics
    /// If the game has not been added.
    #[track_caller]
    pub fn script<G: Scripted>(mut self) -> Self {
        self.entry::<G>().players = Box::new(Players(scripted::<G>));
        self
    }

    /// Lists a level, for players to choose and for public rooms to draw from. The usual one is listed already.
    /// A name is cut to 32 characters.
    ///
    /// # Panics
    /// If the game has not been added, has no [levels](Game::HAS_LEVELS), or refuses this one.
    #[track_caller]
    pub fn level<G: Game>(mut self, name: &str, source: impl Into<Vec<u8>>) -> Self {
        let (GameEntry { levels, importer, .. }, source) = (self.entry::<G>(), source.into());
        let levels = levels.as_mut().expect("set Game::HAS_LEVELS before listing a level");
        // The kit's own courses, which come with an importer, are slow to prepare and are tested.
        let is_fit = importer.is_some()
            || Level::prepare::<G>(LevelSpec { source: source.clone(), ..LevelSpec::default() }).is_some();
        assert!(is_fit, "the level {name:?} must be at most 24 KiB, and one that Game::prepare accepts");
        levels.list(name, source);
        self
    }

    /// Lets players and hosts bring levels as files. The wasm is `Importer` in `www/wasm.d.ts`, which is private to the kit.
    #[doc(hidden)]
    pub fn importer<G: Game>(mut self, assets: Assets, read: ReadLevel) -> Self {
        self.entry::<G>().importer = Some((assets, read));
        self
    }

    /// Does what the command line says: `serve`, which is the default, `export`, `sim`, `load`, `rankings`, `worlds`
    /// or `backup`. It starts its own runtime, so call it from a plain `fn main`, and return what it gives.
    ///
    /// # Panics
    /// If no game has been added.
    #[track_caller]
    pub fn main(self) -> ExitCode {
        self.main_with(|none: NoMore| match none {})
    }

    /// With further commands.
    #[doc(hidden)]
    #[track_caller]
    pub fn main_with<Own: clap::Subcommand>(self, run_own: fn(Own) -> anyhow::Result<()>) -> ExitCode {
        assert!(!self.games.is_empty(), "call Arcade::game before Arcade::main");
        commands::run(self, run_own)
    }

    pub(crate) fn names(&self) -> Vec<&'static str> {
        self.games.iter().map(|game| game.name).collect()
    }

    /// The game of that name, or else the first.
    pub(crate) fn find(&self, name: Option<&str>) -> anyhow::Result<&GameEntry> {
        let found = self.games.iter().find(|game| name.is_none_or(|name| game.name == name));
        found.with_context(|| unknown_game(name.unwrap_or_default(), &self.names()))
    }

    #[track_caller]
    fn entry<G: Game>(&mut self) -> &mut GameEntry {
        self.games
            .iter_mut()
            .find(|game| game.name == G::NAME)
            .expect("call Arcade::game for this game first")
    }
}
