//! How a socket is added to a connection.
//!
//! 1. The page sends the text [`ASK_FOR_KEY`] on a socket that it has, and the relay answers with a [`KeyOffer`].
//! 2. The page opens another socket, and sends an [`AddedHello`] on it.
//! 3. The relay closes that socket, or sends its [`acceptance`] on it.
//!
//! From then on both ends send the connection's messages on it.

/// The only text that a page may send.
pub const ASK_FOR_KEY: &str = "key?";
const OFFER: &str = "key ";
/// It stands where an ordinary hello has `WARP`.
const MAGIC: &[u8] = b"BOND";
/// A key is 128 bits in hexadecimal.
const KEY_BYTES: usize = 32;

/// A key with which one socket can be added.
pub struct KeyOffer<'a> {
    /// The key.
    pub key: &'a str,
    /// Where to open the socket. It is empty unless the relay is one of a cluster, whose shared address may lead to another.
    pub url: &'a str,
}

impl<'a> KeyOffer<'a> {
    /// Returns where to open the socket, for a page that opened its first at `first_url`.
    pub fn url_or(&self, first_url: &'a str) -> &'a str {
        if self.url.is_empty() { first_url } else { self.url }
    }

    /// Writes the offer as a text message.
    pub fn encode(&self) -> String {
        [OFFER, self.key, self.url].concat()
    }

    /// Reads a text message, if it is an offer.
    pub fn decode(text: &'a str) -> Option<Self> {
        let (key, url) = text.strip_prefix(OFFER)?.split_at_checked(KEY_BYTES)?;
        Some(Self { key, url })
    }
}

/// The first message on an added socket.
pub struct AddedHello<'a> {
    /// The key of a [`KeyOffer`].
    pub key: &'a str,
    /// The number of the first message that the page will send on this socket.
    pub first_message: u32,
}

impl<'a> AddedHello<'a> {
    /// Writes the hello as a binary message.
    pub fn encode(&self) -> Vec<u8> {
        [MAGIC, self.key.as_bytes(), &self.first_message.to_le_bytes()].concat()
    }

    /// Reads a socket's first message, if it is such a hello.
    pub fn decode(bytes: &'a [u8]) -> Option<Self> {
        let (key, number) = bytes.strip_prefix(MAGIC)?.split_at_checked(KEY_BYTES)?;
        Some(Self { key: str::from_utf8(key).ok()?, first_message: read_acceptance(number)? })
    }
}

/// Makes the relay's first message on an added socket, which is the number of the next message that it will send there.
pub fn acceptance(first_message: u32) -> [u8; 4] {
    first_message.to_le_bytes()
}

pub(super) fn read_acceptance(bytes: &[u8]) -> Option<u32> {
    bytes.try_into().ok().map(u32::from_le_bytes)
}
