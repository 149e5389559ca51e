//! The accept loop. It is our own because warp's sets neither TCP_NODELAY nor a header timeout.

use crate::{
    directory::Directory,
    hosted::Hosted,
    rankings::{Board, Rankings, Writer},
    routes,
    site::Site,
    store::Store,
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

/// Pages and sockets together. Further connections wait in the system's backlog.
const MAX_CONNECTIONS: usize = 10_000;
/// Also ends a kept-alive connection that asks for nothing more.
const HEADER_TIMEOUT: Duration = Duration::from_secs(10);
const MAX_HEADER_BYTES: usize = 32 * 1024;
/// Accepting fails when the process is out of files, and trying again at once would spin.
const ACCEPT_PAUSE: Duration = Duration::from_millis(200);

/// A connection's origin, and its share of [`MAX_CONNECTIONS`].
#[derive(Clone)]
pub struct Peer {
    pub address: IpAddr,
    _permit: Arc<OwnedSemaphorePermit>,
}

/// A relay that has its port.
pub struct Server {
    listener: TcpListener,
    address: SocketAddr,
    games: Vec<Hosted>,
    rankings: Rankings,
    writer: Writer,
    keeper: Keeper,
}

impl Server {
    pub(crate) async fn bind(games: Vec<Hosted>, address: &str, data: Option<&Path>) -> anyhow::Result<Self> {
        let listener = match TcpListener::bind(address).await {
            Err(error) if error.kind() == ErrorKind::AddrInUse => {
                bail!("cannot listen on {address}: the port is in use; stop what has it, or choose another")
            }
            Err(error) if error.kind() == ErrorKind::InvalidInput => {
                bail!("cannot listen on {address:?}: give a host and a port, such as 127.0.0.1:8080")
            }
            bound => bound.with_context(|| format!("cannot listen on {address}"))?,
        };
        let mut boards: Vec<_> = games.iter().filter_map(Board::of).collect();
        let store = Store::open(data, &mut boards)?;
        let keeper = Keeper::new(store.clone(), data);
        let (rankings, writer) = Rankings::start(boards, store);
        Ok(Self { address: listener.local_addr()?, listener, games, rankings, writer, keeper })
    }

    /// Where it listens, with the port that the system chose if 0 was asked for.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// An address that a browser on this machine can open.
    pub fn url(&self) -> String {
        match self.address {
            any if any.ip().is_unspecified() => format!("http://localhost:{}/", any.port()),
            address => format!("http://{address}/"),
        }
    }

    /// Serves until `stop` completes, then tells every page, closes its socket, and saves.
    pub async fn run(self, stop: impl Future<Output = ()>) {
        let site = Site::new(&self.games, Some("./"));
        let directory = Directory::new(self.games, self.rankings, self.keeper.clone());
        let saving = tokio::spawn(self.keeper.clone().keep_saving());
        let routes = TowerToHyperService::new(warp::service(routes::all(site, directory.clone())));
        let permits = Arc::new(Semaphore::new(MAX_CONNECTIONS));
        let mut stop = pin!(stop);
        loop {
            let next = async { (permits.clone().acquire_owned().await, self.listener.accept().await) };
            let (stream, peer) = tokio::select! {
                () = &mut stop => break,
                (Ok(permit), accepted) = next => match accepted {
                    Ok((stream, address)) => (stream, Peer { address: address.ip(), _permit: Arc::new(permit) }),
                    Err(error) => {
                        tracing::warn!(%error, "cannot accept a connection");
                        tokio::time::sleep(ACCEPT_PAUSE).await;
                        continue;
                    }
                },
            };
            let routes = routes.clone();
            let service = service_fn(move |mut request: hyper::Request<_>| {
                request.extensions_mut().insert(peer.clone());
                routes.call(request)
            });
            tokio::spawn(async move {
                stream.set_nodelay(true)?;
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
