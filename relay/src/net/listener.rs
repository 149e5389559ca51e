//! Accepts TCP connections, within the limits on how many there may be.

use crate::{
    config::Config,
    limits::{MAX_REFUSING, Peer, admission::Admission},
    metrics::Metrics,
};
use anyhow::{Context, bail};
use std::{io::ErrorKind, sync::Arc, time::Duration};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{TcpListener, TcpStream},
    sync::Semaphore,
    time::timeout,
};
use warpback_core::driver::Fault;

/// tokio asks for a backlog of 128, and the system makes the rest of a crowd wait a second or more.
const BACKLOG: i32 = 4096;
/// How long a refused connection is given to read the reason.
const REFUSAL_TIMEOUT: Duration = Duration::from_secs(1);
/// How much of a refused connection's request is read and thrown away.
const MAX_IGNORED_BYTES: u64 = 32 * 1024;
/// Accepting fails when the process is out of files, and trying again at once would spin.
const ACCEPT_PAUSE: Duration = Duration::from_millis(200);
const PAUSES_PER_WARNING: u32 = 300;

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

/// Yields the connections that admission control lets in, and refuses the rest.
pub struct Acceptor<'a> {
    listener: TcpListener,
    config: &'a Config,
    admission: &'a Admission,
    metrics: &'a Metrics,
    refusing: Arc<Semaphore>,
    pauses: u32,
}

impl<'a> Acceptor<'a> {
    pub fn new(
        listener: TcpListener,
        config: &'a Config,
        admission: &'a Admission,
        metrics: &'a Metrics,
    ) -> Self {
        Self {
            listener,
            config,
            admission,
            metrics,
            refusing: Arc::new(Semaphore::new(MAX_REFUSING)),
            pauses: 0,
        }
    }

    /// Waits for the next connection that is admitted.
    pub async fn next(&mut self) -> (TcpStream, Peer) {
        loop {
            match self.accept().await {
                Ok((stream, Ok(peer))) => return (stream, peer),
                Ok((stream, Err(fault))) => self.refuse(stream, fault),
                // The peer gave up before it was accepted, so there is no reason to back off.
                Err(error) if error.kind() == ErrorKind::ConnectionAborted => {}
                Err(error) => {
                    if self.pauses.is_multiple_of(PAUSES_PER_WARNING) {
                        tracing::warn!(%error, "cannot accept a connection");
                    }
                    self.pauses = self.pauses.wrapping_add(1);
                    tokio::time::sleep(ACCEPT_PAUSE).await;
                }
            }
        }
    }

    async fn accept(&self) -> std::io::Result<(TcpStream, Result<Peer, Fault>)> {
        let (stream, from) = self.listener.accept().await?;
        let is_proxy = self.config.is_trusted_proxy(from.ip().to_canonical());
        let peer = self.admission.connect(from.ip(), stream.local_addr()?.ip(), is_proxy);
        Ok((stream, peer))
    }

    /// With TLS the connection is just closed, because giving the reason would cost a TLS handshake.
    fn refuse(&self, stream: TcpStream, Fault(code, reason): Fault) {
        self.metrics.count_drop(code);
        if self.config.tls_cert.is_none()
            && let Ok(permit) = self.refusing.clone().try_acquire_owned()
        {
            tokio::spawn(async move {
                timeout(REFUSAL_TIMEOUT, answer_503(stream, reason)).await.ok();
                drop(permit);
            });
        }
    }
}

async fn answer_503(mut stream: TcpStream, reason: &str) -> std::io::Result<u64> {
    let head = "HTTP/1.1 503 Service Unavailable\r\nconnection: close\r\nretry-after: 10\r\ncontent-type: text/plain";
    stream.write_all(format!("{head}\r\n\r\n{reason}\n").as_bytes()).await?;
    stream.shutdown().await?;
    // Dropping a socket with unread bytes resets it, and the visitor would lose the reason.
    tokio::io::copy(&mut stream.take(MAX_IGNORED_BYTES), &mut tokio::io::sink()).await
}
