//! Link bonding: one connection over several WebSockets, so that a lost packet does not hold it up.
//!
//! TCP delivers nothing that comes after a lost packet until that packet has been sent again, which takes more than a
//! round trip. So every socket of a bond carries the whole stream of messages, and the receiver takes each message from
//! whichever socket has it first. It tells them apart by counting, so a message has no header, and a bond of one socket
//! is a plain WebSocket. The room and the client see one reliable, ordered stream, and know nothing of this.
//!
//! | File | Holds |
//! |---|---|
//! | `streams.rs` | what both ends do: spreading messages over the sockets, and merging them again |
//! | `signals.rs` | how a socket is added |
//! | `page.rs` | the page's end, which adds, replaces and drops sockets |
//! | `demand.rs` | how many sockets the page's link calls for |

mod demand;
mod page;
mod signals;
mod streams;

pub use page::{BondStatus, PageBond, SocketRequest};
pub use signals::{ASK_FOR_KEY, AddedHello, KeyOffer, acceptance};
pub use streams::{Bond, FIRST_SOCKET, MAX_SOCKETS, Outgoing, SocketId};
