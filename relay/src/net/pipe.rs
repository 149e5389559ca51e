//! The byte stream under a WebSocket, with a limit in each direction.
//!
//! tungstenite's own limits are not enough. Its write buffer keeps the size of the largest snapshot for good, and it
//! reads any number of empty fragments without returning a message that could be counted.

use super::tls::Stream;
use std::{
    io::{Error, ErrorKind, Result},
    pin::Pin,
    task::{Context, Poll, Waker, ready},
};
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};

/// A page with this much unread, beyond what the system buffers, is dropped.
const MAX_UNSENT_BYTES: usize = 512 * 1024;

pub struct Pipe {
    stream: Stream,
    unsent: Vec<u8>,
    /// How many more bytes may be read. Once they are used up, reading fails with [`ErrorKind::QuotaExceeded`].
    pub read_quota: usize,
}

impl Pipe {
    pub fn new(stream: Stream, read_quota: usize) -> Self {
        Self { stream, unsent: Vec::new(), read_quota }
    }

    /// Writes what the system takes now. The rest goes out with the next write.
    pub fn send(&mut self, mut bytes: &[u8]) -> Result<()> {
        let context = &mut Context::from_waker(Waker::noop());
        if self.unsent.is_empty()
            && let Poll::Ready(written) = Pin::new(&mut self.stream).poll_write(context, bytes)?
        {
            bytes = &bytes[written..];
        }
        if self.unsent.len() + bytes.len() > MAX_UNSENT_BYTES {
            return Err(ErrorKind::StorageFull.into());
        }
        self.unsent.extend_from_slice(bytes);
        let _: Poll<()> = Pin::new(self).poll_flush(context)?;
        Ok(())
    }
}

impl AsyncRead for Pipe {
    fn poll_read(mut self: Pin<&mut Self>, context: &mut Context, buffer: &mut ReadBuf) -> Poll<Result<()>> {
        if self.read_quota == 0 {
            return Poll::Ready(Err(ErrorKind::QuotaExceeded.into()));
        }
        let before = buffer.filled().len();
        ready!(Pin::new(&mut self.stream).poll_read(context, buffer))?;
        self.read_quota = self.read_quota.saturating_sub(buffer.filled().len() - before);
        Poll::Ready(Ok(()))
    }
}

impl AsyncWrite for Pipe {
    fn poll_write(mut self: Pin<&mut Self>, _: &mut Context, bytes: &[u8]) -> Poll<Result<usize>> {
        Poll::Ready(self.send(bytes).map(|()| bytes.len()))
    }

    fn poll_flush(self: Pin<&mut Self>, context: &mut Context) -> Poll<Result<()>> {
        let Self { stream, unsent, .. } = self.get_mut();
        while !unsent.is_empty() {
            match ready!(Pin::new(&mut *stream).poll_write(context, unsent))? {
                0 => return Poll::Ready(Err(Error::from(ErrorKind::WriteZero))),
                written => *unsent = unsent.split_off(written),
            }
        }
        Pin::new(stream).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<Result<()>> {
        ready!(self.as_mut().poll_flush(context))?;
        Pin::new(&mut self.stream).poll_shutdown(context)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use tokio::net::{TcpListener, TcpStream};

    #[tokio::test]
    async fn a_peer_that_does_not_read_is_given_up_at_the_limit() {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let _never_reads = TcpStream::connect(listener.local_addr().unwrap()).await.unwrap();
        let mut pipe = Pipe::new(Stream::Left(listener.accept().await.unwrap().0), 0);
        let error = (0..100_000).find_map(|_| pipe.send(&[0; 1024]).err()).unwrap();
        assert_eq!((error.kind(), pipe.unsent.len().div_ceil(1024)), (ErrorKind::StorageFull, 512));
    }
}
