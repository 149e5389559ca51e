//! A page's WebSocket: small buffers, writes that never wait, and a close that says why.

use super::{pipe::Pipe, tls::Stream};
use crate::limits::{Peer, admission::Permit};
use futures::{SinkExt, StreamExt, future::join_all};
use hyper::upgrade::OnUpgrade;
use hyper_util::rt::TokioIo;
use std::{
    io::ErrorKind,
    task::{Context, Poll, ready},
    time::Duration,
};
use tokio::{io::AsyncWriteExt, net::TcpStream};
use tokio_tungstenite::{
    WebSocketStream,
    tungstenite::{
        Bytes, Error, Message,
        error::ProtocolError,
        protocol::{
            CloseFrame, Role, WebSocketConfig,
            frame::{
                FrameHeader,
                coding::{Control, Data, OpCode},
            },
        },
    },
};
use warpback_core::{
    Level,
    driver::{ASK_FOR_KEY, CloseCode, Fault, MAX_CLIENT_MESSAGE_BYTES, MAX_CREDENTIAL_BYTES},
};

const READ_BUFFER_BYTES: usize = 256;
/// A hello may bring a level, a secret and a ticket. The room limits every later message to [`MAX_CLIENT_MESSAGE_BYTES`].
const MAX_HELLO_BYTES: usize = MAX_CLIENT_MESSAGE_BYTES + Level::MAX_BROUGHT_BYTES + 2 * MAX_CREDENTIAL_BYTES;
/// What may be read beyond a message's own bytes, for its frames' headers and the start of the next message.
const FRAMING_BYTES: usize = 1024;
const CONTROL_HEADER_BYTES: usize = 6;
/// How long a closing socket is given to read the reason.
const CLOSE_TIMEOUT: Duration = Duration::from_secs(2);
/// How much a closing socket may still send, which is read and thrown away.
const MAX_IGNORED_BYTES: usize = 4 << 20;

/// The WebSocket of one page.
pub struct Socket {
    stream: WebSocketStream<Pipe>,
    pub(crate) peer: Peer,
    /// Counts the socket as a client or as an added socket, from its admission until it starts to close.
    pub(crate) permit: Option<Permit>,
    /// The other sockets of a connection that is ending. They are sent the same last words.
    companions: Vec<Socket>,
}

/// What came from a page.
pub enum Received {
    Message(Bytes),
    PingOrPong,
    /// The page wants to add a socket to its connection.
    AskForKey,
    Fault(Fault),
    /// The page closed the socket, or the connection was lost.
    Closed,
}

impl Socket {
    pub(crate) async fn accept(upgrade: OnUpgrade, peer: Peer) -> Option<Self> {
        let parts = upgrade.await.ok()?.downcast::<TokioIo<Stream>>().ok()?;
        Some(Self::over(parts.io.into_inner(), parts.read_buf.to_vec(), peer).await)
    }

    /// Wraps a stream on which a benchmark has already made the WebSocket upgrade.
    pub async fn bare(tcp: TcpStream) -> std::io::Result<Self> {
        let peer = Peer::uncounted(tcp.peer_addr()?.ip());
        Ok(Self::over(Stream::Left(tcp), Vec::new(), peer).await)
    }

    async fn over(io: Stream, unread: Vec<u8>, peer: Peer) -> Self {
        let config = WebSocketConfig::default()
            .read_buffer_size(READ_BUFFER_BYTES)
            .write_buffer_size(0)
            .max_message_size(Some(MAX_HELLO_BYTES))
            .max_frame_size(Some(MAX_HELLO_BYTES));
        let pipe = Pipe::new(io, MAX_HELLO_BYTES + FRAMING_BYTES);
        let stream = WebSocketStream::from_partially_read(pipe, unread, Role::Server, Some(config)).await;
        Self { stream, peer, permit: None, companions: Vec::new() }
    }

    /// Returns the limit that this socket is over, if it has been let in only to take a seat back.
    pub(crate) fn is_over_limit(&self) -> Option<Fault> {
        self.permit.as_ref()?.is_over
    }

    pub(crate) fn poll_receive(&mut self, context: &mut Context) -> Poll<Received> {
        Poll::Ready(match ready!(self.stream.poll_next_unpin(context)) {
            Some(Ok(Message::Binary(bytes))) => {
                self.stream.get_mut().read_quota = MAX_CLIENT_MESSAGE_BYTES + FRAMING_BYTES;
                Received::Message(bytes)
            }
            Some(Ok(Message::Ping(bytes) | Message::Pong(bytes))) => {
                self.stream.get_mut().read_quota += CONTROL_HEADER_BYTES + bytes.len();
                Received::PingOrPong
            }
            Some(Ok(Message::Text(text))) if text == ASK_FOR_KEY => {
                self.stream.get_mut().read_quota += CONTROL_HEADER_BYTES + text.len();
                Received::AskForKey
            }
            Some(Ok(Message::Text(_))) => {
                Received::Fault(Fault(CloseCode::Malformed, "messages must be binary"))
            }
            Some(Err(Error::Utf8(_))) => Received::Fault(Fault(CloseCode::NotUtf8, "text must be UTF-8")),
            Some(Err(Error::Capacity(_))) => Received::Fault(Fault::OVERSIZED),
            Some(Err(Error::Io(error))) if error.kind() == ErrorKind::QuotaExceeded => {
                Received::Fault(Fault::OVERSIZED)
            }
            Some(Err(Error::Protocol(error))) if error != ProtocolError::ResetWithoutClosingHandshake => {
                Received::Fault(Fault(CloseCode::BrokenFrame, "a frame broke the WebSocket protocol"))
            }
            _ => Received::Closed,
        })
    }

    /// Sends a binary message without waiting. `frame` is a scratch buffer, whose contents do not matter.
    pub(crate) fn write(&mut self, bytes: &[u8], frame: &mut Vec<u8>) -> Result<(), Fault> {
        self.write_frame(OpCode::Data(Data::Binary), bytes, frame)
    }

    pub(crate) fn write_text(&mut self, text: &str) -> Result<(), Fault> {
        for companion in &mut self.companions {
            companion.write_text(text).ok();
        }
        self.write_frame(OpCode::Data(Data::Text), text.as_bytes(), &mut Vec::new())
    }

    pub(crate) fn ping(&mut self, frame: &mut Vec<u8>) -> Result<(), Fault> {
        self.write_frame(OpCode::Control(Control::Ping), &[], frame)
    }

    fn write_frame(&mut self, opcode: OpCode, bytes: &[u8], frame: &mut Vec<u8>) -> Result<(), Fault> {
        frame.clear();
        append_frame(opcode, bytes, frame);
        self.write_frames(frame)
    }

    /// Adds a binary message to `frames`, for [`write_frames`](Self::write_frames).
    pub(super) fn append_message(bytes: &[u8], frames: &mut Vec<u8>) {
        append_frame(OpCode::Data(Data::Binary), bytes, frames);
    }

    pub(super) fn write_frames(&mut self, frames: &[u8]) -> Result<(), Fault> {
        match self.stream.get_mut().send(frames).map_err(|error| error.kind()) {
            // If the page has gone, it may have sent a goodbye first. The next read takes that, and then ends the connection.
            Ok(()) | Err(ErrorKind::ConnectionReset | ErrorKind::BrokenPipe) => Ok(()),
            Err(_) => Err(Fault(CloseCode::Stalled, "the page is not taking what it is sent")),
        }
    }

    /// Makes two sockets of one connection into one, which can only be sent text and closed.
    pub(super) fn close_together_with(mut self, companion: Self) -> Self {
        self.companions.push(companion);
        self
    }

    /// Sends a close frame with the fault's code and reason, and waits a little for the page to read it.
    pub(crate) async fn close(self, fault: Option<Fault>) {
        self.close_with(fault.map(|Fault(code, reason)| (code, reason.into()))).await;
    }

    /// Does the same with a reason that need not be one of the relay's own.
    pub(crate) async fn close_with(mut self, why: Option<(CloseCode, String)>) {
        let frame =
            why.map(|(code, reason)| CloseFrame { code: (code as u16).into(), reason: reason.into() });
        let sockets = std::mem::take(&mut self.companions).into_iter().chain([self]);
        join_all(sockets.map(|socket| socket.close_alone(frame.clone()))).await;
    }

    async fn close_alone(mut self, frame: Option<CloseFrame>) {
        self.permit = None;
        let closing = async {
            // When the page closed first, only the answer to its close is left to flush.
            self.stream.feed(Message::Close(frame)).await.ok();
            self.stream.flush().await.ok();
            // Dropping a socket with unread bytes resets it, and the page would lose the reason.
            let pipe = self.stream.get_mut();
            pipe.read_quota = MAX_IGNORED_BYTES;
            pipe.shutdown().await?;
            tokio::io::copy(pipe, &mut tokio::io::sink()).await
        };
        tokio::time::timeout(CLOSE_TIMEOUT, closing).await.ok();
    }
}

fn append_frame(opcode: OpCode, bytes: &[u8], frames: &mut Vec<u8>) {
    FrameHeader { opcode, ..FrameHeader::default() }
        .format(bytes.len() as u64, frames)
        .expect("a Vec takes anything");
    frames.extend_from_slice(bytes);
}
