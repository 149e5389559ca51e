//! The keys with which pages add sockets to their connections. A key is good for one socket, and for a short time.

use super::socket::Socket;
use crate::system::{lock, secret};
use futures::{FutureExt, channel::oneshot};
use sha2::{Digest, Sha256};
use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex},
    task::{Context, Poll},
    time::{Duration, Instant},
};
use warpback_core::driver::{CloseCode, Fault, KeyOffer};

const KEY_LIFETIME: Duration = Duration::from_secs(10);

const UNKNOWN_KEY: Fault = Fault(CloseCode::NotAdded, "the key is unknown, used or too old");

/// A socket on its way from the handshake to its connection.
pub struct AddedSocket {
    pub socket: Socket,
    /// The number of the first message that the page has sent on it.
    pub first_message: u32,
}

/// The keys that this relay has issued. A connection holds at most one, so there are no more of them than of clients.
#[derive(Default)]
pub struct SocketKeys {
    /// See [`KeyOffer::url`].
    url: String,
    /// Keys are looked up by their hashes, so that the time which that takes gives none away.
    issued: Mutex<BTreeMap<[u8; 32], Claim>>,
}

/// When a key was issued, and the way to its connection.
type Claim = (Instant, oneshot::Sender<AddedSocket>);

fn hash(key: &str) -> [u8; 32] {
    Sha256::digest(key).into()
}

impl SocketKeys {
    /// `url` is the socket address of this one relay if it is in a cluster, and otherwise empty.
    pub fn new(url: String) -> Self {
        Self { url, issued: Mutex::default() }
    }

    pub fn issue(self: &Arc<Self>) -> IssuedKey {
        let (key, (sender, arrival)) = (secret(), oneshot::channel());
        lock(&self.issued).insert(hash(&key), (Instant::now(), sender));
        IssuedKey { key, arrival, keys: self.clone() }
    }

    /// Uses a key up, and returns the way to the connection that it was issued to.
    pub fn redeem(&self, key: &str, now: Instant) -> Result<oneshot::Sender<AddedSocket>, Fault> {
        let found = lock(&self.issued).remove(&hash(key));
        found.filter(|(since, _)| now - *since < KEY_LIFETIME).map(|(_, sender)| sender).ok_or(UNKNOWN_KEY)
    }
}

/// A connection's key. Dropping it withdraws the key.
pub struct IssuedKey {
    key: String,
    arrival: oneshot::Receiver<AddedSocket>,
    keys: Arc<SocketKeys>,
}

impl IssuedKey {
    /// Returns the text message that gives the page this key.
    pub fn offer(&self) -> String {
        KeyOffer { key: &self.key, url: &self.keys.url }.encode()
    }

    /// Is ready once the key has been used up, with the socket unless that was refused.
    pub fn poll_arrival(&mut self, context: &mut Context) -> Poll<Option<AddedSocket>> {
        self.arrival.poll_unpin(context).map(Result::ok)
    }
}

impl Drop for IssuedKey {
    fn drop(&mut self) {
        lock(&self.keys.issued).remove(&hash(&self.key));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_is_good_for_ten_seconds() {
        let (keys, before) = (Arc::new(SocketKeys::default()), Instant::now());
        let (in_time, too_late) = (keys.issue(), keys.issue());
        assert!(keys.redeem(&in_time.key, before + Duration::from_millis(9999)).is_ok());
        assert!(keys.redeem(&too_late.key, Instant::now() + Duration::from_secs(10)).is_err());
    }
}
