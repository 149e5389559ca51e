//! What stands in for `tls.rs` without the feature `tls`. There is never a certificate, so every connection is plain.

use crate::config::missing_feature;
use std::{convert::Infallible, io, path::Path};
use tokio::net::TcpStream;
use tokio_util::either::Either;

pub type Stream = Either<TcpStream, TcpStream>;

pub enum Certificate {}

impl Certificate {
    pub fn load(_chain: &Path, _key: &Path) -> anyhow::Result<Self> {
        Err(missing_feature("a certificate", "tls"))
    }

    pub fn acceptor(&self) -> Infallible {
        match *self {}
    }

    pub fn reload(&self, _chain: &Path, _key: &Path) {}

    pub fn renew_if_changed(&self) {}
}

pub async fn accept(_acceptor: Option<Infallible>, tcp: TcpStream) -> io::Result<Stream> {
    Ok(Either::Left(tcp))
}
