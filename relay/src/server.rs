//! The accept loop. It is our own because warp's sets neither TCP_NODELAY nor a header timeout.

use crate::{
    Arcade, Hosting,
    directory::Directory,
    files::Served,
    hosted::Hosted,
    rankings::{Board, Rankings, Writer},
    routes,
    site::{self, Form},
    store::Store,
    tls,
    worlds::Keeper,
};
use anyhow::{Context, bail};
use hyper::{
    server::conn::http1,
    service::{Service, service_fn},
};
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use std::{
    io::ErrorKind,
    net::{IpAddr, SocketAddr},
    path::Path,
    pin::pin,
    sync::Arc,
    time::Duration,
};
use tokio::{
    net::TcpListener,
    sync::{OwnedSemaphorePermit, Semaphore},
};
use tokio_rustls::TlsAcceptor;

/// Beyond the host's `max_clients`, for files and refusals. Further connections wait in the system's backlog.
const SPARE_CONNECTIONS: usize = 2000;
/// Also ends a kept-alive connection that asks for nothing more.
const HEADER_TIMEOUT: Duration = Duration::from_secs(10);
const MAX_HEADER_BYTES: usize = 32 * 1024;
/// Accepting fails when the process is out of files, and trying again at once would spin.
const ACCEPT_PAUSE: Duration = Duration::from_millis(200);

/// A connection's origin, and its share of the connections.
#[derive(Clone)]
pub struct Peer {
    pub address: IpAddr,
    _permit: Option<Arc<OwnedSemaphorePermit>>,
}

impl Peer {
    pub fn uncounted(address: IpAddr) -> Self {
        Self { address, _permit: None }
    }
}

/// A relay that has its port.
pub struct Server {
    listener: TcpListener,
    address: SocketAddr,
    tls: Option<TlsAcceptor>,
    games: Vec<Hosted>,
    hosting: Hosting,
    rankings: Rankings,
    writer: Writer,
    keeper: Keeper,
}

impl Server {
    pub async fn bind(Arcade { games, hosting }: Arcade, address: &str, data: &Path) -> anyhow::Result<Self> {
        let tls =
            hosting.tls.as_ref().map(|(certificate, key)| tls::acceptor(certificate, key)).transpose()?;
        let listener = match TcpListener::bind(address).await {
            Err(error) if error.kind() == ErrorKind::AddrInUse => {
                bail!("cannot listen on {address}: the port is in use; stop what has it, or choose another")
            }
            bound => bound.with_context(|| format!("cannot listen on {address}"))?,
        };
        let ranked: Vec<_> = games.iter().filter_map(Board::of).collect();
        let mut boards = ranked.clone();
        let store = Store::open(data, &mut boards)?;
        let keeper = Keeper::new(store.clone(), data);
        let (rankings, writer) = Rankings::start(ranked, boards, store);
        Ok(Self { address: listener.local_addr()?, listener, tls, games, hosting, rankings, writer, keeper })
    }

    /// An address that a browser on this machine can open.
    pub fn url(&self) -> String {
        let (scheme, prefix) =
            (if self.tls.is_some() { "https" } else { "http" }, self.hosting.prefix.path());
        match self.address {
            any if any.ip().is_unspecified() => format!("{scheme}://localhost:{}{prefix}", any.port()),
            address => format!("{scheme}://{address}{prefix}"),
        }
    }

    /// Serves until `stop` completes, then tells every page, closes its socket, and saves.
    pub async fn run(self, stop: impl Future<Output = ()>) {
        let site =
            Served::new(site::build(Form::Folder, &self.games, Some("./"), &self.hosting), &self.hosting);
        let directory = Directory::new(self.games, self.hosting, self.rankings, self.keeper.clone());
        let saving = tokio::spawn(self.keeper.clone().keep_saving());
        let routes = TowerToHyperService::new(warp::service(routes::all(site, directory.clone())));
        let permits = Arc::new(Semaphore::new(directory.hosting().max_clients + SPARE_CONNECTIONS));
        let mut stop = pin!(stop);
        loop {
            let next = async { (permits.clone().acquire_owned().await, self.listener.accept().await) };
            let (stream, peer) = tokio::select! {
                () = &mut stop => break,
                (Ok(permit), accepted) = next => match accepted {
                    Ok((stream, address)) => (stream, Peer { address: address.ip(), _permit: Some(Arc::new(permit)) }),
                    Err(error) => {
                        tracing::warn!(%error, "cannot accept a connection");
                        tokio::time::sleep(ACCEPT_PAUSE).await;
                        continue;
                    }
                },
            };
            let (routes, directory, tls) = (routes.clone(), directory.clone(), self.tls.clone());
            let service = service_fn(move |mut request: hyper::Request<_>| {
                let address = directory.hosting().visitor(peer.address, request.headers());
                request.extensions_mut().insert(Peer { address, ..peer.clone() });
                routes.call(request)
            });
            tokio::spawn(async move {
                stream.set_nodelay(true)?;
                let stream = tls::accept(tls, stream).await?;
                let mut http = http1::Builder::new();
                http.timer(TokioTimer::new())
                    .header_read_timeout(HEADER_TIMEOUT)
                    .max_buf_size(MAX_HEADER_BYTES);
                anyhow::Ok(http.serve_connection(TokioIo::new(stream), service).with_upgrades().await?)
            });
        }
        drop(self.listener);
        directory.close().await;
        saving.abort();
        self.keeper.save();
        drop(self.writer);
    }
}
