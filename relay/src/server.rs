//! Puts a relay together from its layers, runs it, and stops it in order.

use crate::{
    cluster::Cluster,
    config::Config,
    games::GameEntry,
    http::{self, AppState, StaticFiles},
    identity::{Authenticator, JoinHook},
    limits::admission::Admission,
    metrics::Metrics,
    net::{lan, listener, tls},
    results::{ResultCallback, Results},
    rooms::{LocalRelay, RoomRunner, Router, SocketCloser},
    site::{self, Form},
    storage::{Storage, StorageGuard},
};
use futures::{Stream, StreamExt};
use std::{fmt::Display, net::SocketAddr, pin::pin, sync::Arc, time::Duration};
use tokio::net::TcpListener;
use tokio_rustls::TlsAcceptor;
use tokio_util::task::TaskTracker;

/// The host's own code, which the relay calls.
#[derive(Default)]
pub struct Hooks {
    pub on_join: Option<JoinHook>,
    pub on_result: Option<ResultCallback>,
}

/// A relay that has its port and its data folder, has joined its cluster and is resuming its rooms, but is not serving yet.
pub struct Server {
    listener: TcpListener,
    address: SocketAddr,
    tls: Option<TlsAcceptor>,
    app: AppState,
    storage_guard: StorageGuard,
}

impl Server {
    pub async fn bind(
        games: Vec<(GameEntry, RoomRunner)>,
        hooks: Hooks,
        config: Config,
    ) -> anyhow::Result<Self> {
        let (games, runners): (Vec<_>, Vec<_>) = games.into_iter().unzip();
        let tls = match (&config.tls_cert, &config.tls_key) {
            (Some(certificate), Some(key)) => Some(tls::acceptor(certificate, key)?),
            _ => None,
        };
        let authenticator = Arc::new(Authenticator::new(&config)?);
        let listener = listener::bind(config.listen.as_str()).await?;
        let (storage, storage_guard) = Storage::open(&config, &games)?;
        let cluster = Arc::new(Cluster::new(&config, storage.world_locations.folder_id(), storage.instance)?);
        let metrics = Arc::new(Metrics::new(games.iter().map(|game| game.name)));
        let results = Arc::new(Results::new(&config, storage.outbox.clone(), hooks.on_result, &metrics)?);
        let admission = Admission::new(&config);
        let tasks = TaskTracker::new();
        let closer = SocketCloser::new(cluster.clone(), metrics.clone(), tasks.clone());
        let relay = Arc::new(LocalRelay::new(
            games.into(),
            storage,
            cluster,
            config.max_rooms.get(),
            admission.max_clients,
        ));
        relay.cluster.join(&*relay).await?;
        relay.sync_records().await.ok();

        let router = Router {
            relay,
            closer,
            admission,
            code_guesses: Default::default(),
            metrics,
            runners,
            join_hook: hooks.on_join,
            results,
            tasks,
            test_seed: config.test_seed,
        };
        let router = Arc::new(router);
        let address = listener.local_addr()?;
        router.resume(storage_guard.take_up_rooms(&router.relay.games)?);
        let app = AppState { config: Arc::new(config), authenticator, router };
        Ok(Self { address, listener, tls, app, storage_guard })
    }

    /// Returns an address that a browser on this machine can open.
    pub fn url(&self) -> String {
        match self.address {
            any if any.ip().is_unspecified() => self.url_at(format!("localhost:{}", any.port())),
            address => self.url_at(address),
        }
    }

    /// Returns addresses that other machines can open, if the relay listens on every interface.
    pub fn lan_urls(&self) -> Vec<String> {
        let url = |address| self.url_at(SocketAddr::new(address, self.address.port()));
        lan::addresses(&self.listener).into_iter().map(url).collect()
    }

    fn url_at(&self, host: impl Display) -> String {
        let scheme = if self.tls.is_some() { "https" } else { "http" };
        format!("{scheme}://{host}{}", self.app.config.prefix.path())
    }

    /// Serves until it is stopped by `signals`. It then tells every page, closes its socket, and saves. It fails if the
    /// data folder would not take everything.
    pub async fn run(mut self, signals: impl Stream<Item = ()>) -> anyhow::Result<()> {
        let AppState { config, router, .. } = &self.app;
        let relay = &*router.relay;
        let site = StaticFiles::new(site::build(Form::Folder, &relay.games, Some("./"), config), config);
        tokio::select! {
            () = wait_for_stop(signals, relay, config) => {}
            () = http::serve(self.listener, self.tls, site, self.app.clone()) => {}
            () = relay.cluster.send_heartbeats(relay) => {}
            () = relay.keep_syncing_records() => {}
            () = router.keep_tending_depot() => {}
            () = router.results.keep_delivering() => {}
        }

        relay.table.close();
        router.tasks.close();
        router.tasks.wait().await;
        // The rooms have ended, so these are their last changes and scores.
        relay.sync_records().await.ok();
        let saved = self.storage_guard.finish();
        router.results.finish().await;
        relay.cluster.leave(relay).await;
        saved
    }
}

/// Waits for the first signal. A relay in a cluster then drains, which a second signal cuts short.
async fn wait_for_stop(signals: impl Stream<Item = ()>, relay: &LocalRelay, config: &Config) {
    let mut signals = pin!(signals);
    signals.next().await;
    if relay.cluster.uses_redis() {
        let seconds = config.drain_seconds.get() as u64;
        tracing::info!("draining for up to {seconds} s; a second signal stops at once");
        tokio::select! {
            _ = tokio::time::timeout(Duration::from_secs(seconds), relay.drain()) => {}
            _ = signals.next() => {}
        }
    }
}
