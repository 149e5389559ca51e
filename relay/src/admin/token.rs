//! The admin token, which is the host's password.

use super::error::AdminError;
use crate::{
    config::Config,
    identity::WatchTickets,
    limits::{Peer, guesses::Guesses},
    system::secret,
};
use anyhow::{Context, Result, ensure};
use sha2::{Digest, Sha256};
use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
};
use warpback_core::driver::Rate;

const FILE: &str = "admin-token";
const ADVISED_LENGTH: usize = 16;
/// A token of this many hexadecimal digits has come from a generator, as the relay's own does.
const UNGUESSABLE_DIGITS: usize = 32;
const WRONG_TOKENS: Rate = Rate { burst: 10, interval_ms: 6000.0 };

pub struct AdminToken {
    /// Hashes are compared, so the time that a comparison takes says nothing of the token.
    hash: [u8; 32],
    /// The file that holds it, unless it is from the settings.
    pub file: Option<PathBuf>,
    /// Whether it is too long to be found by guessing. It is then taken even from an address that is over its limit, so
    /// that a visitor on the host's own network cannot lock the host out.
    is_unguessable: bool,
    guesses: Guesses,
}

impl AdminToken {
    /// Takes the token from the settings. Without one, a relay that is alone reads or makes its own. Relays of a cluster
    /// would each make another, so they have none.
    pub fn load(config: &Config) -> Result<Option<(Self, WatchTickets)>> {
        let (token, file) = match &config.admin_token {
            Some(token) => (token.clone(), None),
            None if config.redis.is_some() => return Ok(None),
            None => {
                let path = config.data.join(FILE);
                (read_or_make(&path).with_context(|| format!("cannot use {}", path.display()))?, Some(path))
            }
        };
        let token = token.trim();
        ensure!(
            !token.is_empty() && token.chars().all(|it| it.is_ascii_graphic() || it == ' '),
            "the admin token must be ASCII and not blank, since it is sent in a header; give a long random text"
        );
        if token.len() < ADVISED_LENGTH {
            tracing::warn!(
                "the admin token is shorter than {ADVISED_LENGTH} characters, so it could be guessed"
            );
        }
        let is_unguessable =
            token.len() >= UNGUESSABLE_DIGITS && token.chars().all(|it| it.is_ascii_hexdigit());
        let own = Self {
            hash: Sha256::digest(token).into(),
            file,
            is_unguessable,
            guesses: Guesses::new(WRONG_TOKENS),
        };
        Ok(Some((own, WatchTickets::new(token)?)))
    }

    /// Checks the token that a request has shown. To show none is no guess.
    pub fn check(&self, shown: Option<&str>, peer: &Peer) -> Result<(), AdminError> {
        let shown = shown
            .ok_or(AdminError::Unauthorised("send the admin token as Authorization: Bearer TOKEN".into()))?;
        let is_right = Sha256::digest(shown.trim())[..] == self.hash;
        match self.guesses.count(peer, is_right) {
            Ok(()) if is_right => Ok(()),
            Err(_) if is_right && self.is_unguessable => Ok(()),
            Ok(()) => Err(AdminError::Unauthorised("that is not the admin token".into())),
            Err(_) => Err(AdminError::TooMany("too many wrong tokens; wait a minute".into())),
        }
    }
}

/// A host may write a token of their own into the file, with whatever editor.
fn read_or_make(path: &Path) -> std::io::Result<String> {
    let mut options = fs::File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let bytes = if path.exists() { fs::read(path)? } else { Vec::new() };
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    if !text.trim().is_empty() {
        return Ok(text.into());
    }
    let token = secret();
    writeln!(options.write(true).create(true).truncate(true).open(path)?, "{token}")?;
    Ok(token)
}
