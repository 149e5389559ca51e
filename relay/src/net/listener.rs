//! The accept loop, and a connection's life until it becomes a WebSocket. They are our own because warp's set neither
//! TCP_NODELAY nor any timeout.

use crate::{
    http::files::StaticFiles,
    http::routes,
    limits::admission::{MAX_REFUSING, Peer},
    net::tls,
    rooms::table::Directory,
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
use std::{io::ErrorKind, pin::pin, sync::Arc, time::Duration};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{TcpListener, TcpStream},
    sync::Semaphore,
    time::timeout,
};
use tokio_rustls::TlsAcceptor;
use warpback_core::driver::Fault;

/// tokio asks for 128, and the system makes the rest of a crowd wait a second or more.
const BACKLOG: i32 = 4096;
/// A connection takes requests for this long, whether or not it has finished one.
const REQUESTS_FOR: Duration = Duration::from_secs(10);
/// And has this much longer to take its last answer, for which hyper would wait for ever.
const LAST_ANSWER_FOR: Duration = Duration::from_secs(20);
const REFUSAL_FOR: Duration = Duration::from_secs(1);
const MAX_HEADER_BYTES: usize = 32 * 1024;
/// Accepting fails when the process is out of files, and trying again at once would spin.
const ACCEPT_PAUSE: Duration = Duration::from_millis(200);
const PAUSES_A_WARNING: u32 = 300;

pub async fn bind(address: &str) -> anyhow::Result<TcpListener> {
    let listener = match TcpListener::bind(address).await {
        Err(error) if error.kind() == ErrorKind::AddrInUse => {
            bail!("cannot listen on {address}: the port is in use; stop what has it, or choose another")
        }
        bound => bound.with_context(|| format!("cannot listen on {address}"))?,
    };
    socket2::SockRef::from(&listener).listen(BACKLOG)?;
    Ok(listener)
}

/// Never returns.
pub async fn serve(listener: TcpListener, tls: Option<TlsAcceptor>, site: StaticFiles, directory: Directory) {
    let routes = TowerToHyperService::new(warp::service(routes::all(site, directory.clone())));
    let (refusing, mut pauses) = (Arc::new(Semaphore::new(MAX_REFUSING)), 0_u32);
    loop {
        let (stream, peer) = match accept(&listener, &directory).await {
            Ok((stream, Ok(peer))) => (stream, peer),
            Ok((stream, Err(Fault(refusal, reason)))) => {
                directory.metrics().count_drop(refusal);
                if let (Ok(permit), None) = (refusing.clone().try_acquire_owned(), &tls) {
                    tokio::spawn(async move {
                        (timeout(REFUSAL_FOR, refuse(stream, reason)).await, drop(permit))
                    });
                }
                continue;
            }
            // That visitor gave up while waiting, which says nothing of the next.
            Err(error) if error.kind() == ErrorKind::ConnectionAborted => continue,
            Err(error) => {
                if pauses.is_multiple_of(PAUSES_A_WARNING) {
                    tracing::warn!(%error, "cannot accept a connection");
                }
                pauses = pauses.wrapping_add(1);
                tokio::time::sleep(ACCEPT_PAUSE).await;
                continue;
            }
        };
        let (routes, directory, tls) = (routes.clone(), directory.clone(), tls.clone());
        let service = service_fn(move |mut request: hyper::Request<_>| {
            let address =
                crate::http::forwarded::visitor_address(directory.config(), peer.address, request.headers());
            request.extensions_mut().insert(peer.on_behalf_of(address));
            routes.call(request)
        });
        tokio::spawn(async move {
            stream.set_nodelay(true)?;
            let stream = TokioIo::new(tls::accept(tls, stream).await?);
            let mut http = http1::Builder::new();
            http.timer(TokioTimer::new()).header_read_timeout(REQUESTS_FOR).max_buf_size(MAX_HEADER_BYTES);
            let mut connection = pin!(http.serve_connection(stream, service).with_upgrades());
            if timeout(REQUESTS_FOR, connection.as_mut()).await.is_err() {
                connection.as_mut().graceful_shutdown();
                timeout(LAST_ANSWER_FOR, connection).await??;
            }
            anyhow::Ok(())
        });
    }
}

async fn accept(
    listener: &TcpListener,
    directory: &Directory,
) -> std::io::Result<(TcpStream, Result<Peer, Fault>)> {
    let (stream, from) = listener.accept().await?;
    let is_proxy = directory.config().is_trusted_proxy(from.ip().to_canonical());
    let peer = directory.admission().connect(from.ip(), stream.local_addr()?.ip(), is_proxy);
    Ok((stream, peer))
}

async fn refuse(mut stream: TcpStream, reason: &str) -> std::io::Result<u64> {
    let head = "HTTP/1.1 503 Service Unavailable\r\nconnection: close\r\nretry-after: 10\r\ncontent-type: text/plain";
    stream.write_all(format!("{head}\r\n\r\n{reason}\n").as_bytes()).await?;
    stream.shutdown().await?;
    // Dropping a socket with unread bytes resets it, and the visitor would lose the reason.
    tokio::io::copy(&mut stream.take(MAX_HEADER_BYTES as u64), &mut tokio::io::sink()).await
}
