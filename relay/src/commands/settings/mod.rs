//! A host's settings: flags, over the environment, over one TOML file.

mod file;
mod values;

pub use values::know_games;

use super::level_files;
use crate::{
    Arcade,
    config::{Config, Origin, Prefix, Proxy, SiteAddress},
    games::entry::GameEntry,
};
use anyhow::{Result, bail};
use std::{
    path::{Path, PathBuf},
    time::Duration,
};
use values::{GameName, Limit, Listen, Text};

/// An empty variable counts as unset, as a compose file leaves it.
pub fn variable(name: &'static str) -> Option<&'static str> {
    std::env::var_os(name).is_none_or(|value| !value.is_empty()).then_some(name)
}

/// For a command that works on a relay's data.
#[derive(clap::Args)]
pub struct DataFolder {
    /// The relay's data folder, warpback-data by default; the relay may be running
    #[arg(long, global = true, value_name = "DIR", env = variable("WARPBACK_DATA"))]
    data: Option<PathBuf>,
    /// The relay's settings file
    #[arg(long, global = true, value_name = "FILE", env = variable("WARPBACK_CONFIG"))]
    config: Option<PathBuf>,
}

impl DataFolder {
    pub fn settings(&self) -> Result<Settings> {
        Settings { data: self.data.clone(), ..Settings::default() }.over_file(self.config.as_deref())
    }
}

#[derive(clap::Args, serde::Deserialize, Default)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    /// Where to listen, 127.0.0.1:8080 by default; 0.0.0.0:8080 lets other machines in
    #[arg(long, value_name = "ADDR", env = variable("WARPBACK_LISTEN"))]
    listen: Option<Text<Listen>>,
    /// The folder that holds rankings and worlds, warpback-data by default; it is made if it is missing
    #[arg(long, value_name = "DIR", env = variable("WARPBACK_DATA"))]
    data: Option<PathBuf>,
    /// A folder of race courses to list; by default "courses" in the data folder, if it is there
    #[arg(long, value_name = "DIR", env = variable("WARPBACK_COURSES"))]
    courses: Option<PathBuf>,
    /// The games that are on, in order; all by default
    #[arg(long, value_name = "GAME,…", env = variable("WARPBACK_GAMES"), value_delimiter = ',')]
    #[serde(default, deserialize_with = "values::some_games")]
    games: Option<Vec<Text<GameName>>>,
    /// The site's title
    #[arg(long, value_name = "TEXT", env = variable("WARPBACK_TITLE"))]
    title: Option<String>,
    /// The address that visitors open, for link previews; with --redis, the one that reaches this relay alone
    #[arg(long, value_name = "URL", env = variable("WARPBACK_PUBLIC_URL"))]
    public_url: Option<Text<SiteAddress>>,
    /// The path to answer under, such as /games/
    #[arg(long, value_name = "PATH", env = variable("WARPBACK_PREFIX"))]
    prefix: Option<Text<Prefix>>,
    /// Rooms open at once; 2000 by default
    #[arg(long, value_name = "N", env = variable("WARPBACK_MAX_ROOMS"))]
    max_rooms: Option<Limit>,
    /// Players and spectators at once; 10000 by default
    #[arg(long, value_name = "N", env = variable("WARPBACK_MAX_CLIENTS"))]
    max_clients: Option<Limit>,
    /// The same for one address; 256 by default
    #[arg(long, value_name = "N", env = variable("WARPBACK_MAX_CLIENTS_PER_ADDRESS"))]
    max_clients_per_address: Option<Limit>,
    /// The other sites whose pages may play here; any by default
    #[arg(long, value_name = "ORIGIN,…", env = variable("WARPBACK_ALLOWED_ORIGINS"), value_delimiter = ',')]
    allowed_origins: Option<Vec<Text<Origin>>>,
    /// The addresses or networks whose X-Forwarded-For is believed
    #[arg(long, value_name = "IP,…", env = variable("WARPBACK_TRUSTED_PROXIES"), value_delimiter = ',')]
    trusted_proxies: Option<Vec<Text<Proxy>>>,
    /// A certificate chain in PEM form, to serve https
    #[arg(long, value_name = "FILE", env = variable("WARPBACK_TLS_CERT"))]
    tls_cert: Option<PathBuf>,
    /// Its private key in PEM form
    #[arg(long, value_name = "FILE", env = variable("WARPBACK_TLS_KEY"))]
    tls_key: Option<PathBuf>,
    /// Joins the relays that use this Redis into one arcade: redis://:PASSWORD@HOST:PORT, or rediss:// for TLS
    #[arg(long, value_name = "URL", env = variable("WARPBACK_REDIS"), hide_env_values = true)]
    redis: Option<String>,
    /// With --redis, how long a relay that is told to stop waits for its matches; 60 by default
    #[arg(long, value_name = "S", env = variable("WARPBACK_DRAIN_SECONDS"))]
    drain_seconds: Option<Limit>,
}

/// The settings that an export has too.
#[derive(clap::Args)]
pub struct SiteFlags {
    /// A folder of race courses to list
    #[arg(long, value_name = "DIR")]
    courses: Option<PathBuf>,
    /// The games to include, in order; all by default
    #[arg(long, value_name = "GAME,…", value_delimiter = ',')]
    games: Option<Vec<Text<GameName>>>,
    /// The site's title
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// The address that visitors will open, for link previews
    #[arg(long, value_name = "URL")]
    public_url: Option<Text<SiteAddress>>,
}

impl SiteFlags {
    pub fn apply(self, arcade: Arcade) -> Result<Arcade> {
        let Self { courses, games, title, public_url } = self;
        Settings { games, title, public_url, ..Settings::default() }.apply(arcade, courses)
    }
}

impl Settings {
    pub fn over_file(self, path: Option<&Path>) -> Result<Self> {
        let under = path.map(file::read).transpose()?.unwrap_or_default();
        Ok(Self {
            listen: self.listen.or(under.listen),
            data: self.data.or(under.data),
            courses: self.courses.or(under.courses),
            games: self.games.or(under.games),
            title: self.title.or(under.title),
            public_url: self.public_url.or(under.public_url),
            prefix: self.prefix.or(under.prefix),
            max_rooms: self.max_rooms.or(under.max_rooms),
            max_clients: self.max_clients.or(under.max_clients),
            max_clients_per_address: self.max_clients_per_address.or(under.max_clients_per_address),
            allowed_origins: self.allowed_origins.or(under.allowed_origins),
            trusted_proxies: self.trusted_proxies.or(under.trusted_proxies),
            tls_cert: self.tls_cert.or(under.tls_cert),
            tls_key: self.tls_key.or(under.tls_key),
            redis: self.redis.or(under.redis),
            drain_seconds: self.drain_seconds.or(under.drain_seconds),
        })
    }

    pub fn listen(&self) -> String {
        self.listen.as_ref().map_or("127.0.0.1:8080", |Text(Listen(address))| address).into()
    }

    pub fn data(&self) -> &Path {
        self.data.as_deref().unwrap_or(Path::new("warpback-data"))
    }

    pub fn courses(&self) -> Option<PathBuf> {
        self.courses.clone().or(Some(self.data().join("courses")).filter(|folder| folder.exists()))
    }

    pub fn apply(self, mut arcade: Arcade, courses: Option<PathBuf>) -> Result<Arcade> {
        fn all<T>(list: Vec<Text<T>>) -> Vec<T> {
            list.into_iter().map(|Text(value)| value).collect()
        }
        if self.tls_cert.is_some() != self.tls_key.is_some() {
            bail!("tls_cert and tls_key go together; give both");
        }
        courses.iter().try_for_each(|folder| level_files::add_folder(&mut arcade, folder))?;
        if let Some(names) = self.games.map(all) {
            let place = |game: &GameEntry| names.iter().position(|name| name.0 == game.name);
            arcade.games.retain(|game| place(game).is_some());
            arcade.games.sort_by_key(place);
        }
        let usual = arcade.config;
        let config = Config {
            title: self.title.filter(|title| !title.trim().is_empty()).unwrap_or(usual.title),
            public_url: self.public_url.map(|url| url.0),
            prefix: self.prefix.map_or(usual.prefix, |prefix| prefix.0),
            max_rooms: self.max_rooms.map_or(usual.max_rooms, |limit| limit.0),
            max_clients: self.max_clients.map_or(usual.max_clients, |limit| limit.0),
            max_clients_per_address: self
                .max_clients_per_address
                .map_or(usual.max_clients_per_address, |limit| limit.0),
            allowed_origins: self.allowed_origins.map(all),
            trusted_proxies: self.trusted_proxies.map_or(usual.trusted_proxies, all),
            tls: self.tls_cert.zip(self.tls_key),
            redis: self.redis,
            drain: self.drain_seconds.map_or(usual.drain, |limit| Duration::from_secs(limit.0 as u64)),
        };
        Ok(Arcade { games: arcade.games, config })
    }
}
