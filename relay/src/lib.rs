//! The relay: serves the site, and runs the rooms of the games that it is given.
//!
//! ```no_run
//! # async fn host<Tag: warpback_core::Game>(assets: warpback_relay::Assets) -> anyhow::Result<()> {
//! let server = warpback_relay::Arcade::new().game::<Tag>(assets).bind("127.0.0.1:8080").await?;
//! println!("{}", server.url());
//! server.run(std::future::pending()).await;
//! # Ok(()) }
//! ```

mod backup;
mod codes;
mod directory;
mod door;
mod files;
mod hosted;
mod hosting;
mod levels;
mod metrics;
mod poster;
mod rankings;
mod records;
mod room_task;
mod routes;
mod server;
mod site;
mod socket;
mod store;
mod tls;
mod worlds;

pub use poster::Poster;
pub use server::Server;
/// For the `warpback` command. Not an interface: it changes between releases.
#[doc(hidden)]
pub use {
    backup::back_up,
    hosting::{Hosting, Origin, Prefix, Proxy, SiteAddress},
    records::{Ranked, Records},
    site::Form,
    worlds::{Shelf, WorldEntry},
};

use hosted::Hosted;
use std::{
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard, PoisonError},
};
use warpback_core::Game;

/// A game's side of the page, as `warpback_build::wasm` built it. Get it with [`assets!`].
#[derive(Clone, Copy)]
pub struct Assets {
    script: &'static [u8],
    wasm: &'static [u8],
}

impl Assets {
    #[doc(hidden)]
    pub const fn new(script: &'static [u8], wasm: &'static [u8]) -> Self {
        Self { script, wasm }
    }
}

/// Embeds what this crate's build script built with `warpback_build::wasm(name, ..)`.
#[macro_export]
macro_rules! assets {
    ($name:literal) => {
        $crate::Assets::new(
            include_bytes!(concat!(env!("OUT_DIR"), "/", $name, ".js")),
            include_bytes!(concat!(env!("OUT_DIR"), "/", $name, "_bg.wasm")),
        )
    };
}

/// A list of games, to serve or to export.
#[derive(Default)]
pub struct Arcade {
    games: Vec<Hosted>,
    data: Option<PathBuf>,
    hosting: Hosting,
}

impl Arcade {
    /// With no games yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a game. The first is the one that a page plays if it names none.
    ///
    /// # Panics
    /// If a game of that name was added before.
    pub fn game<G: Game>(mut self, assets: Assets) -> Self {
        assert!(self.games.iter().all(|game| game.name != G::NAME), "give each game its own Game::NAME");
        self.games.push(Hosted::new::<G>(assets));
        self
    }

    /// Says how a game is shown on the front page.
    ///
    /// # Panics
    /// If the game has not been added.
    pub fn poster<G: Game>(mut self, poster: Poster) -> Self {
        self.hosted::<G>().poster = Some(poster);
        self
    }

    /// Lists a level, for players to choose and for public rooms to draw from. The usual one is listed already.
    ///
    /// # Panics
    /// If the game has not been added, or has no [levels](Game::HAS_LEVELS).
    pub fn level<G: Game>(mut self, name: &str, source: Vec<u8>) -> Self {
        self.hosted::<G>().levels.as_mut().expect("set Game::HAS_LEVELS").list(name, source);
        self
    }

    /// Lets players bring levels as files. The wasm is `Importer` in `www/wasm.d.ts`, which is private to the kit.
    #[doc(hidden)]
    pub fn importer<G: Game>(mut self, assets: Assets) -> Self {
        self.hosted::<G>().importer = Some(assets);
        self
    }

    /// Keeps rankings and worlds in `folder`, which is made if it is missing. Without one they end with the relay.
    pub fn data(self, folder: impl Into<PathBuf>) -> Self {
        Self { data: Some(folder.into()), ..self }
    }

    /// For the `warpback` command. Call it last: it drops the games that are off.
    #[doc(hidden)]
    pub fn hosting(mut self, hosting: Hosting) -> Self {
        if let Some(names) = &hosting.games {
            let place = |game: &Hosted| names.iter().position(|name| name == game.name);
            self.games.retain(|game| place(game).is_some());
            self.games.sort_by_key(place);
        }
        Self { hosting, ..self }
    }

    /// Writes the site into `folder`, over files of the same names, and returns how many files it has.
    /// It plays online on the relay at the http address `relay`, and offline without one.
    pub fn export(&self, folder: &Path, relay: Option<&str>) -> anyhow::Result<usize> {
        self.export_as(Form::Folder, folder, relay)
    }

    /// For the `warpback` command.
    #[doc(hidden)]
    pub fn export_as(&self, form: Form, folder: &Path, relay: Option<&str>) -> anyhow::Result<usize> {
        let relay = relay.map(str::parse::<SiteAddress>).transpose().map_err(anyhow::Error::msg)?;
        let files = site::build(form, &self.games, relay.as_ref().map(SiteAddress::as_str), &self.hosting);
        site::write(&files, folder).map(|()| files.len())
    }

    /// Starts listening on `address`, such as `127.0.0.1:8080`, and opens the data. Needs a tokio runtime.
    pub async fn bind(self, address: &str) -> anyhow::Result<Server> {
        Server::bind(self, address).await
    }

    fn hosted<G: Game>(&mut self) -> &mut Hosted {
        self.games
            .iter_mut()
            .find(|game| game.name == G::NAME)
            .expect("call Arcade::game for this game first")
    }
}

/// A panic in one room's rules must not take the others with it.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn random() -> u64 {
    getrandom::u64().expect("the system gives no random numbers")
}

/// 128 unguessable bits, in hexadecimal.
fn secret() -> String {
    format!("{:016x}{:016x}", random(), random())
}
