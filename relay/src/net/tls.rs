//! TLS from certificate files.

use anyhow::{Context, Result, anyhow};
use std::{fs, io, path::Path, sync::Arc, time::Duration};
use tokio::net::TcpStream;
use tokio_rustls::{
    TlsAcceptor,
    rustls::{
        ServerConfig,
        crypto::ring,
        pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
    },
    server::TlsStream,
};
use tokio_util::either::Either;

const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(10);

/// A connection with or without TLS. The TLS state is boxed, so that a plain connection does not pay for its size.
pub type Stream = Either<TcpStream, Box<TlsStream<TcpStream>>>;

pub fn acceptor(certificate: &Path, key: &Path) -> Result<TlsAcceptor> {
    let read = |path: &Path| {
        let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        anyhow::Ok(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes).to_vec())
    };
    let chain = CertificateDer::pem_slice_iter(&read(certificate)?).collect::<Result<Vec<_>, _>>().ok();
    let chain = chain
        .filter(|chain| !chain.is_empty())
        .with_context(|| format!("{} holds no certificate in PEM form", certificate.display()))?;
    let secret = PrivateKeyDer::from_pem_slice(&read(key)?)
        .map_err(|_| anyhow!("{} holds no private key in PEM form, without a passphrase", key.display()))?;
    #[expect(
        deprecated,
        reason = "ring has no post-quantum key exchange, but builds in a fraction of aws-lc's time"
    )]
    let provider = Arc::new(ring::default_provider());
    let config = ServerConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()?
        .with_no_client_auth()
        .with_single_cert(chain, secret)
        .with_context(|| format!("cannot use {} as the key of {}", key.display(), certificate.display()))?;
    Ok(Arc::new(config).into())
}

pub async fn accept(acceptor: Option<TlsAcceptor>, tcp: TcpStream) -> io::Result<Stream> {
    let Some(acceptor) = acceptor else { return Ok(Either::Left(tcp)) };
    let handshake = Box::pin(tokio::time::timeout(HANDSHAKE_TIMEOUT, acceptor.accept(tcp)));
    Ok(Either::Right(Box::new(handshake.await??)))
}
