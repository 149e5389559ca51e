//! A relay's start and stop.

use crate::{
    Arcade, Hosting,
    directory::Directory,
    files::Served,
    hosted::Hosted,
    listener,
    rankings::{Board, Rankings, Writer},
    site::{self, Form},
    store::Store,
    tls,
    worlds::Keeper,
};
use std::{
    fs::{self, File, TryLockError},
    net::SocketAddr,
    path::Path,
};
use tokio::net::TcpListener;
use tokio_rustls::TlsAcceptor;

const LOCK_FILE: &str = "relay.lock";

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
    _claim: Option<File>,
}

impl Server {
    pub async fn bind(Arcade { games, hosting }: Arcade, address: &str, data: &Path) -> anyhow::Result<Self> {
        let tls =
            hosting.tls.as_ref().map(|(certificate, key)| tls::acceptor(certificate, key)).transpose()?;
        let (listener, _claim) = (listener::bind(address).await?, claim(data)?);
        let ranked: Vec<_> = games.iter().filter_map(Board::of).collect();
        let mut boards = ranked.clone();
        let store = Store::open(data, &mut boards)?;
        let keeper = Keeper::new(store.clone());
        let (rankings, writer) = Rankings::start(ranked, boards, store);
        Ok(Self {
            address: listener.local_addr()?,
            listener,
            tls,
            games,
            hosting,
            rankings,
            writer,
            keeper,
            _claim,
        })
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
        tokio::select! {
            () = stop => {}
            () = listener::serve(self.listener, self.tls, site, directory.clone()) => {}
        }
        directory.close().await;
        saving.abort();
        self.keeper.save();
        drop(self.writer);
    }
}

/// Two relays on one folder would write over each other's edits. The system lets go of the lock however the process ends.
/// A folder that cannot be written to is the store's to explain.
fn claim(folder: &Path) -> anyhow::Result<Option<File>> {
    let claim = fs::create_dir_all(folder).and_then(|()| File::create(folder.join(LOCK_FILE))).ok();
    if let Some(Err(TryLockError::WouldBlock)) = claim.as_ref().map(File::try_lock) {
        anyhow::bail!(
            "another relay is using {}; stop it, or give this one its own folder with --data",
            folder.display()
        );
    }
    Ok(claim)
}
