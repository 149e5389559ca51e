//! TLS from certificate files, which may be renewed while the relay runs.

use crate::system::{Live, lock};
use anyhow::{Context, Result, anyhow};
use std::{
    fs, io,
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
    time::Duration,
};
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

/// The certificate in force. A connection keeps the one that it began with.
pub struct Certificate {
    acceptor: Live<TlsAcceptor>,
    source: Mutex<Source>,
}

/// The paths of the chain and the key, and what they held when they were last tried.
#[derive(PartialEq)]
struct Source {
    paths: [PathBuf; 2],
    contents: [Option<Vec<u8>>; 2],
}

impl Source {
    fn read(chain: &Path, key: &Path) -> Self {
        Self { paths: [chain.into(), key.into()], contents: [chain, key].map(|path| fs::read(path).ok()) }
    }
}

impl Certificate {
    pub fn load(chain: &Path, key: &Path) -> Result<Self> {
        Ok(Self { source: Mutex::new(Source::read(chain, key)), acceptor: Live::new(acceptor(chain, key)?) })
    }

    pub fn acceptor(&self) -> TlsAcceptor {
        (*self.acceptor.get()).clone()
    }

    /// Takes these files from now on. If they cannot be used, the old certificate stays in force until they change again.
    pub fn reload(&self, chain: &Path, key: &Path) {
        *lock(&self.source) = Source::read(chain, key);
        match acceptor(chain, key) {
            Ok(acceptor) => {
                self.acceptor.set(acceptor);
                tracing::info!("the certificate in {} is now in force", chain.display());
            }
            Err(error) => tracing::error!("the old certificate stays in force: {error:#}"),
        }
    }

    /// Contents are compared, because tools that renew a certificate may swap a link or keep a file's time.
    pub fn renew_if_changed(&self) {
        let [chain, key] = lock(&self.source).paths.clone();
        let has_changed = Source::read(&chain, &key) != *lock(&self.source);
        if has_changed {
            self.reload(&chain, &key);
        }
    }
}

fn acceptor(certificate: &Path, key: &Path) -> Result<TlsAcceptor> {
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
