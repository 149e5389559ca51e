//! A page's WebSocket: small buffers, writes that never wait, and a close that says why.

use crate::{server::Peer, tls::Stream};
use futures::{SinkExt, StreamExt};
use hyper::upgrade::OnUpgrade;
use hyper_util::rt::TokioIo;
use std::{
    task::{Context, Poll, Waker, ready},
    time::Duration,
};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    sync::OwnedSemaphorePermit,
};
use tokio_tungstenite::{
    WebSocketStream,
    tungstenite::{
        Bytes, Error, Message,
        error::ProtocolError,
        protocol::{CloseFrame, Role, WebSocketConfig},
    },
};
use warpback_core::{
    Level,
    driver::{Fault, MAX_UP_BYTES, Refusal},
};

const READ_BUFFER_BYTES: usize = 1024;
/// The room holds every later message to [`MAX_UP_BYTES`].
const MAX_GREETING_BYTES: usize = MAX_UP_BYTES + Level::MAX_BYTES;
/// A page with this much unread, beyond what the system buffers, is dropped.
const MAX_UNSENT_BYTES: usize = 512 * 1024;
/// How long a closing socket is given to take its reason, and how much of its talk is sat through.
const CLOSE_TIMEOUT: Duration = Duration::from_secs(2);
const MAX_IGNORED_BYTES: u64 = 4 << 20;

pub struct Socket {
    stream: WebSocketStream<Stream>,
    pub peer: Peer,
    /// Its share of the host's `max_clients`, once it has greeted.
    pub place: Option<OwnedSemaphorePermit>,
}

/// What came from a page.
pub enum Heard {
    Message(Bytes),
    /// A ping or a pong.
    Pulse,
    Fault(Fault),
    Gone,
}

impl Socket {
    pub async fn accept(upgrade: OnUpgrade, peer: Peer) -> Option<Self> {
        let parts = upgrade.await.ok()?.downcast::<TokioIo<Stream>>().ok()?;
        let config = WebSocketConfig::default()
            .read_buffer_size(READ_BUFFER_BYTES)
            .write_buffer_size(0)
            .max_write_buffer_size(MAX_UNSENT_BYTES)
            .max_message_size(Some(MAX_GREETING_BYTES))
            .max_frame_size(Some(MAX_GREETING_BYTES));
        let (io, unread) = (parts.io.into_inner(), parts.read_buf.to_vec());
        Some(Self {
            stream: WebSocketStream::from_partially_read(io, unread, Role::Server, Some(config)).await,
            peer,
            place: None,
        })
    }

    pub fn poll_hear(&mut self, context: &mut Context) -> Poll<Heard> {
        Poll::Ready(match ready!(self.stream.poll_next_unpin(context)) {
            Some(Ok(Message::Binary(bytes))) => Heard::Message(bytes),
            Some(Ok(Message::Ping(_) | Message::Pong(_))) => Heard::Pulse,
            Some(Ok(Message::Text(_)) | Err(Error::Utf8(_))) => {
                Heard::Fault(Fault(Refusal::Malformed, "messages must be binary"))
            }
            Some(Err(Error::Capacity(_))) => Heard::Fault(Fault::OVERSIZED),
            Some(Err(Error::Protocol(error))) if error != ProtocolError::ResetWithoutClosingHandshake => {
                Heard::Fault(Fault(Refusal::Malformed, "a frame broke the WebSocket protocol"))
            }
            _ => Heard::Gone,
        })
    }

    /// Writes what the system takes now. The rest goes out with the next write.
    pub fn write(&mut self, message: Message) -> Result<(), Fault> {
        let flushed = self
            .stream
            .start_send_unpin(message)
            .map(|()| self.stream.poll_flush_unpin(&mut Context::from_waker(Waker::noop())));
        match flushed {
            Ok(Poll::Pending | Poll::Ready(Ok(()))) => Ok(()),
            _ => Err(Fault(Refusal::Stalled, "the page is not taking what it is sent")),
        }
    }

    pub async fn close(mut self, fault: Option<Fault>) {
        self.place = None;
        let frame =
            fault.map(|Fault(code, reason)| CloseFrame { code: (code as u16).into(), reason: reason.into() });
        let farewell = async {
            // When the page closed first, only the answer to its close is left to flush.
            self.stream.feed(Message::Close(frame)).await.ok();
            self.stream.flush().await.ok();
            // Dropping a socket with unread bytes resets it, and the page would lose the reason.
            let tcp = self.stream.get_mut();
            tcp.shutdown().await?;
            tokio::io::copy(&mut tcp.take(MAX_IGNORED_BYTES), &mut tokio::io::sink()).await
        };
        tokio::time::timeout(CLOSE_TIMEOUT, farewell).await.ok();
    }
}
