//! One end of a bond: it spreads outgoing messages over the sockets, and merges the incoming ones.

use crate::protocol::MAX_CLIENT_MESSAGE_BYTES;

/// The most sockets that one connection may have.
pub const MAX_SOCKETS: usize = 4;
/// A longer message, such as a snapshot, goes on the oldest socket alone. The others carry an empty message in its place.
const MAX_REPEATED_BYTES: usize = MAX_CLIENT_MESSAGE_BYTES;
/// A socket is stuck once it has been silent for this long while the others went on. By then TCP has failed three times
/// in a row, and waits twice as long before each further try.
const STUCK_AFTER_MS: f64 = 2000.0;

/// Names a socket at one end of a bond. No id is used twice in one connection.
pub type SocketId = u32;

/// The socket on which the connection was made.
pub const FIRST_SOCKET: SocketId = 0;

/// A message that is to be written to a socket.
pub struct Outgoing<'a, S> {
    /// The socket's id.
    pub id: SocketId,
    /// The socket.
    pub socket: &'a mut S,
    /// The message.
    pub bytes: &'a [u8],
    /// Whether it ends this socket's turn. The messages of one turn should share a packet.
    pub is_last: bool,
}

struct Stream<S> {
    id: SocketId,
    socket: S,
    /// The number of the next message that it will deliver, once the other end has said where it starts.
    next: Option<u32>,
    /// The messages that have gone on other sockets since its last turn.
    held: Vec<Vec<u8>>,
    /// When it was first seen to have fallen behind, if it has delivered nothing since.
    behind_since: Option<f64>,
}

impl<S> Stream<S> {
    fn new(id: SocketId, socket: S, next: Option<u32>) -> Self {
        Self { id, socket, next, held: Vec::new(), behind_since: None }
    }

    /// Returns how many of the `received` messages it has yet to deliver. That is negative if it has run ahead.
    fn lag(&self, received: u32) -> Option<i32> {
        self.next.map(|next| received.wrapping_sub(next) as i32)
    }

    fn write_held(&mut self, then: Option<&[u8]>, write: &mut dyn FnMut(Outgoing<S>)) {
        let held = std::mem::take(&mut self.held);
        let mut messages = held.iter().map(Vec::as_slice).chain(then).peekable();
        while let Some(bytes) = messages.next() {
            write(Outgoing {
                id: self.id,
                socket: &mut self.socket,
                bytes,
                is_last: messages.peek().is_none(),
            });
        }
    }
}

/// The sockets at one end of a connection, oldest first. `S` is whatever the driver keeps for each.
///
/// Messages are numbered from 0 in each direction, and the numbers wrap.
pub struct Bond<S> {
    streams: Vec<Stream<S>>,
    sent: u32,
    received: u32,
    last_id: SocketId,
    /// Whether a socket has ever been added. Only then may an empty message stand for a long one.
    was_bonded: bool,
}

impl<S> Bond<S> {
    /// Starts a connection on its first socket.
    pub fn new(first: S) -> Self {
        let streams = vec![Stream::new(FIRST_SOCKET, first, Some(0))];
        Self { streams, sent: 0, received: 0, last_id: FIRST_SOCKET, was_bonded: false }
    }

    /// Starts a connection whose first message, the page's hello, has been read from its socket already.
    pub fn after_hello(first: S) -> Self {
        let mut bond = Self::new(first);
        bond.accept(FIRST_SOCKET, &[]);
        bond
    }

    /// Returns how many sockets there are.
    pub fn count(&self) -> usize {
        self.streams.len()
    }

    /// Returns the number of the next message to be sent, which is the first that a socket added now will carry.
    pub fn next_outgoing(&self) -> u32 {
        self.sent
    }

    /// Returns an id for a socket that is going to be added.
    pub fn new_id(&mut self) -> SocketId {
        self.last_id += 1;
        self.last_id
    }

    /// Adds a socket. `first_incoming` is the number of the other end's first message on it, if that is known yet.
    pub fn add(&mut self, id: SocketId, socket: S, first_incoming: Option<u32>) {
        self.streams.push(Stream::new(id, socket, first_incoming));
        self.was_bonded = true;
    }

    /// Learns the number of the other end's first message on a socket that was added without it.
    pub fn start_counting(&mut self, id: SocketId, first_incoming: u32) {
        if let Some(stream) = self.streams.iter_mut().find(|stream| stream.id == id) {
            stream.next = Some(first_incoming);
        }
    }

    /// Takes a socket out. Ask [`is_whole`](Self::is_whole) next.
    pub fn remove(&mut self, id: SocketId) -> Option<S> {
        let index = self.streams.iter().position(|stream| stream.id == id)?;
        Some(self.streams.remove(index).socket)
    }

    /// Returns the socket at this place in the order of age.
    pub fn nth(&mut self, index: usize) -> Option<(SocketId, &mut S)> {
        self.streams.get_mut(index).map(|stream| (stream.id, &mut stream.socket))
    }

    /// Lists the sockets.
    pub fn sockets(&mut self) -> impl Iterator<Item = (SocketId, &mut S)> {
        self.streams.iter_mut().map(|stream| (stream.id, &mut stream.socket))
    }

    /// Gives up all the sockets.
    pub fn into_sockets(self) -> impl Iterator<Item = S> {
        self.streams.into_iter().map(|stream| stream.socket)
    }

    /// Sends a message at once on as many sockets as `copies`, which take that in turn. Each of the others repeats it at
    /// the start of its own next turn.
    pub(super) fn send(&mut self, bytes: &[u8], copies: usize, write: &mut dyn FnMut(Outgoing<S>)) {
        let (count, turn) = (self.streams.len(), self.sent as usize);
        self.sent = self.sent.wrapping_add(1);
        let is_repeated = bytes.len() <= MAX_REPEATED_BYTES;
        for (index, stream) in self.streams.iter_mut().enumerate() {
            let has_turn = if is_repeated { (index + turn % count) % count < copies } else { index == 0 };
            if has_turn {
                stream.write_held(Some(bytes), write);
            } else {
                stream.held.push(if is_repeated { bytes.to_vec() } else { Vec::new() });
            }
            // A run of long messages gives the others no turn.
            if stream.held.len() >= MAX_SOCKETS {
                stream.write_held(None, write);
            }
        }
    }

    /// Sends a message as the relay does. Two or three sockets take turns, so it costs one packet however it goes. With
    /// four, the link is so bad that it is worth two.
    pub fn send_down(&mut self, bytes: &[u8], write: &mut dyn FnMut(Outgoing<S>)) {
        self.send(bytes, (self.count() / 2).max(1), write);
    }

    /// Sends every repeat that is waiting for its socket's turn.
    pub fn flush(&mut self, write: &mut dyn FnMut(Outgoing<S>)) {
        for stream in &mut self.streams {
            stream.write_held(None, write);
        }
    }

    /// Counts a message that has come on a socket, and returns whether it is the next of the connection.
    ///
    /// Any other is a repeat, or has overtaken a long message. The socket that has the long one will bring it again.
    pub fn accept(&mut self, id: SocketId, bytes: &[u8]) -> bool {
        let Some(stream) = self.streams.iter_mut().find(|stream| stream.id == id) else { return false };
        let stands_for_another = bytes.is_empty() && self.was_bonded;
        let is_next = stream.next == Some(self.received) && !stands_for_another;
        stream.next = stream.next.map(|next| next.wrapping_add(1));
        stream.behind_since = None;
        self.received = self.received.wrapping_add(is_next.into());
        is_next
    }

    /// Whether some socket has the next message still to deliver. If not, the connection cannot go on.
    pub fn is_whole(&self) -> bool {
        self.streams.iter().any(|stream| stream.lag(self.received) >= Some(0))
    }

    /// Whether a socket is further behind than taking turns explains, so that the others are standing in for it.
    pub fn is_covering(&self) -> bool {
        self.streams.iter().any(|stream| stream.lag(self.received) > Some(self.streams.len() as i32))
    }

    /// Returns a socket that the others have had to stand in for too long. Call it regularly.
    pub fn find_stuck(&mut self, now: f64) -> Option<SocketId> {
        let received = self.received;
        self.streams.iter_mut().find_map(|stream| {
            let is_behind = stream.lag(received) > Some(MAX_SOCKETS as i32);
            (is_behind && now - *stream.behind_since.get_or_insert(now) >= STUCK_AFTER_MS)
                .then_some(stream.id)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::api::Dice;
    use std::collections::VecDeque;

    /// Each socket of the sender is the queue of what is on its way.
    type Sender = Bond<VecDeque<Vec<u8>>>;

    fn pair(sockets: usize) -> (Sender, Bond<()>) {
        let (mut sender, mut receiver) = (Bond::new(VecDeque::new()), Bond::new(()));
        // The numbers wrap in the course of each test.
        let start = u32::MAX - 5;
        (sender.sent, receiver.received, receiver.streams[0].next) = (start, start, Some(start));
        for _ in 1..sockets {
            let id = receiver.new_id();
            receiver.add(id, (), Some(sender.next_outgoing()));
            sender.add(id, VecDeque::new(), None);
        }
        (sender, receiver)
    }

    fn enqueue(outgoing: Outgoing<VecDeque<Vec<u8>>>) {
        outgoing.socket.push_back(outgoing.bytes.to_vec());
    }

    fn deliver(sender: &mut Sender, index: usize, receiver: &mut Bond<()>) -> Vec<Vec<u8>> {
        let (id, queue) = sender.nth(index).unwrap();
        queue.drain(..).filter(|bytes| receiver.accept(id, bytes)).collect()
    }

    #[test]
    fn each_message_comes_once_and_in_order_however_the_sockets_are_delayed() {
        for seed in 0..200 {
            let (mut dice, sockets) = (Dice::new(seed), 1 + seed as usize % MAX_SOCKETS);
            let (mut sender, mut receiver) = pair(sockets);
            let (mut sent, mut received) = (Vec::new(), Vec::new());
            for number in 0..100 {
                sent.push(vec![number; if dice.chance(0.1) { 3000 } else { 30 }]);
                sender.send(&sent[usize::from(number)], 1 + dice.below(2) as usize, &mut enqueue);
                let index = dice.below(sockets as u32) as usize;
                received.extend(deliver(&mut sender, index, &mut receiver));
                assert!(receiver.is_whole(), "seed {seed}");
            }
            sender.flush(&mut enqueue);
            (0..sockets).for_each(|index| received.extend(deliver(&mut sender, index, &mut receiver)));
            assert!(received == sent, "seed {seed}");
        }
    }

    #[test]
    fn taking_turns_makes_no_more_packets_and_repeats_a_bounded_amount() {
        let (mut sender, _) = pair(MAX_SOCKETS);
        let (mut packets, mut bytes) = (0, 0);
        for size in [100; 40].into_iter().chain([100_000]) {
            sender.send(&vec![1; size], 1, &mut |outgoing| {
                packets += usize::from(outgoing.is_last && size == 100);
                bytes += outgoing.bytes.len();
            });
        }
        sender.flush(&mut |outgoing| bytes += outgoing.bytes.len());
        assert!((40..=42).contains(&packets), "{packets}");
        assert_eq!(bytes, 40 * 100 * MAX_SOCKETS + 100_000);

        for _ in 0..100 {
            sender.send(&[1; 3000], 1, &mut |_| ());
            assert!(sender.streams.iter().all(|stream| stream.held.len() < MAX_SOCKETS));
        }
    }

    #[test]
    fn the_loss_of_a_socket_breaks_the_stream_only_if_it_alone_had_a_message() {
        for (size, survives) in [(30, true), (3000, false)] {
            let (mut sender, mut receiver) = pair(2);
            sender.send(&vec![1; size], 1, &mut enqueue);
            sender.flush(&mut enqueue);
            receiver.remove(FIRST_SOCKET);
            assert_eq!(deliver(&mut sender, 1, &mut receiver).len(), usize::from(survives));
            assert_eq!(receiver.is_whole(), survives);
        }
    }

    #[test]
    fn a_socket_is_stuck_when_it_alone_has_been_silent_for_two_seconds() {
        let (mut sender, mut receiver) = pair(2);
        assert_eq!([0.0, 60_000.0].map(|now| receiver.find_stuck(now)), [None; 2]);
        (0..8).for_each(|_| sender.send(&[1], 1, &mut enqueue));
        deliver(&mut sender, 1, &mut receiver);
        assert!(receiver.is_covering());
        let stuck = [61_000.0, 62_999.0, 63_000.0].map(|now| receiver.find_stuck(now));
        assert_eq!(stuck, [None, None, Some(FIRST_SOCKET)]);
        deliver(&mut sender, 0, &mut receiver);
        assert_eq!((receiver.find_stuck(70_000.0), receiver.is_covering()), (None, false));
    }
}
