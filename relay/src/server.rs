//! A relay's start and stop.

use crate::{
    Config,
    cluster::{self, Cluster},
    games::entry::GameEntry,
    http::files::StaticFiles,
    net::lan,
    net::listener,
    net::tls,
    rooms::table::Directory,
    site::{self, Form},
    storage::database::Database,
    storage::leaderboards::{Leaderboard, Rankings, Writer},
    storage::worlds::{WorldLocations, WorldSaver},
};
use futures::{Stream, StreamExt};
use std::{
    fmt::Display,
    fs::{self, File, TryLockError},
    net::SocketAddr,
    path::Path,
    pin::pin,
};
use tokio::net::TcpListener;
use tokio_rustls::TlsAcceptor;

const LOCK_FILE: &str = "relay.lock";

/// A relay that has its port.
pub struct Server {
    listener: TcpListener,
    address: SocketAddr,
    tls: Option<TlsAcceptor>,
    directory: Directory,
    writer: Writer,
    _claim: Option<File>,
}

impl Server {
    pub async fn bind(games: Vec<GameEntry>, config: Config) -> anyhow::Result<Self> {
        let tls = config.tls_cert.as_ref().zip(config.tls_key.as_ref());
        let tls = tls.map(|(certificate, key)| tls::acceptor(certificate, key)).transpose()?;
        let data = &config.data;
        let (listener, _claim) = (listener::bind(config.listen.as_str()).await?, claim(data)?);
        let ranked: Vec<_> = games.iter().filter_map(Leaderboard::of).collect();
        let mut boards = ranked.clone();
        let database = Database::open(data, &mut boards)?;
        let (keeper, homes) = (
            WorldSaver::new(database.clone()),
            WorldLocations::open(database.clone(), config.redis.is_some())?,
        );
        let cluster = Cluster::new(&config, homes.id().into())?;
        let (rankings, writer) = Rankings::start(ranked, boards, database);
        let directory = Directory::new(games, config, cluster, rankings, keeper, homes);
        cluster::enter(&directory).await?;
        cluster::share(&directory).await.ok();
        Ok(Self { address: listener.local_addr()?, listener, tls, directory, writer, _claim })
    }

    /// An address that a browser on this machine can open.
    pub fn url(&self) -> String {
        match self.address {
            any if any.ip().is_unspecified() => self.url_at(format!("localhost:{}", any.port())),
            address => self.url_at(address),
        }
    }

    /// Addresses that other machines can open, if the relay listens on every interface.
    pub fn lan_urls(&self) -> Vec<String> {
        let url = |address| self.url_at(SocketAddr::new(address, self.address.port()));
        lan::addresses(&self.listener).into_iter().map(url).collect()
    }

    fn url_at(&self, host: impl Display) -> String {
        let scheme = if self.tls.is_some() { "https" } else { "http" };
        format!("{scheme}://{host}{}", self.directory.config().prefix.path())
    }

    /// Serves until the first of `stops`, drains if it is one of several, then tells every page, closes its socket, and
    /// saves. A second stop cuts the drain short.
    pub async fn run(self, stops: impl Stream<Item = ()>) {
        let (directory, config, mut stops) = (&self.directory, self.directory.config(), pin!(stops));
        let site = StaticFiles::new(site::build(Form::Folder, directory.games(), Some("./"), config), config);
        let saving = tokio::spawn(directory.keeper().clone().keep_saving());
        let stop = async {
            stops.next().await;
            if directory.cluster().is_shared() {
                tracing::info!(
                    "draining for up to {} s; a second signal stops at once",
                    config.drain_seconds.get()
                );
                tokio::select! {
                    _ = tokio::time::timeout(std::time::Duration::from_secs(config.drain_seconds.get() as u64), directory.drain()) => {}
                    _ = stops.next() => {}
                }
            }
        };
        tokio::select! {
            () = stop => {}
            () = listener::serve(self.listener, self.tls, site, directory.clone()) => {}
            () = cluster::send_heartbeats(directory) => {}
            () = cluster::keep_sharing(directory) => {}
        }
        directory.close().await;
        saving.abort();
        directory.keeper().save();
        cluster::share(directory).await.ok();
        cluster::leave(directory).await;
        drop(self.writer);
    }
}

/// Two relays on one folder would write over each other's edits. The system lets go of the lock however the process ends.
/// A folder that cannot be written to is the store's to explain.
fn claim(folder: &Path) -> anyhow::Result<Option<File>> {
    let claim = fs::create_dir_all(folder).and_then(|()| File::create(folder.join(LOCK_FILE))).ok();
    if let Some(Err(TryLockError::WouldBlock)) = claim.as_ref().map(File::try_lock) {
        anyhow::bail!(
            "another relay is using {}; stop it, or give this one its own folder with --data",
            folder.display()
        );
    }
    Ok(claim)
}
