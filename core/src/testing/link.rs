//! One direction of a simulated network path, and the TCP connections that run over it.

use crate::{
    api::Dice,
    bond::{FIRST_SOCKET, SocketId},
};

/// Messages that are sent on one socket within this time share a packet, and so are lost together.
const SAME_PACKET_MS: f64 = 3.0;
/// Linux waits this long, beyond a round trip, for the acknowledgement of a packet that nothing has followed.
const MIN_TIMEOUT_MS: f64 = 200.0;

/// A connection's latency and jitter.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Lag {
    /// The shortest round trip. Each direction takes half.
    pub rtt_ms: f64,
    /// Each message, in each direction, is late by a further 0 to this much.
    pub jitter_ms: f64,
}

/// How a path loses packets.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Loss {
    /// The share of packets that are lost in each direction, from 0 to 100.
    pub percent: f64,
    /// If this is not 0, they are lost in outages of this length, which hit every socket.
    pub burst_ms: f64,
}

/// A message that has come to the end of a link.
pub struct Delivery {
    /// When it arrived.
    pub at: f64,
    /// The socket that it was sent on.
    pub socket: SocketId,
    /// The message.
    pub bytes: Vec<u8>,
}

struct Packet {
    socket: SocketId,
    bytes: Vec<u8>,
    /// When it was first sent.
    sent_at: f64,
    /// When it arrives or, if it is lost, when it is sent again.
    due: f64,
    /// How long the sender waits for its acknowledgement, if it is lost.
    timeout_ms: Option<f64>,
}

/// Delays messages and loses packets. Like TCP, each socket still delivers all its messages in order: a lost packet is
/// sent again, and holds up those behind it until it has come.
///
/// The sender learns of a loss one round trip after a later packet on that socket, or else when its timer runs out. The
/// congestion window is left out, since a game sends too little to fill it.
pub struct Link {
    /// The latency, which may be changed at any time.
    pub lag: Lag,
    /// The loss, which may be too.
    pub loss: Loss,
    dice: Dice,
    seed: u64,
    stalled_until: f64,
    /// When the last packet that was sent would arrive. No packet overtakes another on the way.
    last_due: f64,
    /// When the last message was delivered.
    delivered_at: f64,
    in_flight: Vec<Packet>,
}

impl Link {
    /// Makes an empty link with no loss. The seed decides the jitter, and which packets are lost.
    pub fn new(lag: Lag, seed: u64) -> Self {
        Self {
            lag,
            loss: Loss::default(),
            dice: Dice::new(seed),
            seed,
            stalled_until: f64::MIN,
            last_due: f64::MIN,
            delivered_at: f64::MIN,
            in_flight: Vec::new(),
        }
    }

    /// Puts a message on its way on the first socket.
    pub fn send(&mut self, now: f64, message: Vec<u8>) {
        self.send_on(FIRST_SOCKET, now, message);
    }

    /// Puts a message on its way.
    pub fn send_on(&mut self, socket: SocketId, now: f64, bytes: Vec<u8>) {
        if self.in_flight.is_empty() {
            (self.last_due, self.delivered_at) = (now, now);
        }
        let jitter = self.lag.jitter_ms * f64::from(self.dice.between(0.0, 1.0));
        self.last_due = self.last_due.max(now + self.lag.rtt_ms / 2.0 + jitter);

        let before = self.in_flight.iter().rfind(|packet| packet.socket == socket);
        let (sent_at, is_lost) = match before.filter(|packet| now - packet.sent_at < SAME_PACKET_MS) {
            Some(packet) => (packet.sent_at, packet.timeout_ms.is_some()),
            None => (now, self.loses_packet(now)),
        };
        let timeout_ms = is_lost.then_some(self.lag.rtt_ms + MIN_TIMEOUT_MS);
        let due = timeout_ms.map_or(self.last_due, |timeout_ms| now + timeout_ms);
        if !is_lost {
            let noticed_at = self.last_due + self.lag.rtt_ms / 2.0;
            for lost in self.in_flight.iter_mut().filter(|it| it.socket == socket && it.timeout_ms.is_some())
            {
                lost.due = lost.due.min(noticed_at);
            }
        }
        self.in_flight.push(Packet { socket, bytes, sent_at, due, timeout_ms });
    }

    /// Returns the next message that has arrived by `now` on any socket, with the time at which it did.
    pub fn receive(&mut self, now: f64) -> Option<(f64, Vec<u8>)> {
        self.deliver(now).map(|delivery| (delivery.at, delivery.bytes))
    }

    /// Does the same, and also says which socket that was.
    pub fn deliver(&mut self, now: f64) -> Option<Delivery> {
        if now < self.stalled_until {
            return None;
        }
        self.retransmit(now);
        let packets = &self.in_flight;
        let index = (0..packets.len()).find(|&index| {
            let Packet { socket, due, .. } = packets[index];
            due <= now && packets.iter().take(index).all(|earlier| earlier.socket != socket)
        })?;
        let Packet { socket, bytes, due, .. } = self.in_flight.remove(index);
        self.delivered_at = self.delivered_at.max(due).max(self.stalled_until);
        Some(Delivery { at: self.delivered_at, socket, bytes })
    }

    /// Holds everything back until `time`, when all that has waited arrives at once.
    pub fn stall_until(&mut self, time: f64) {
        self.stalled_until = time;
    }

    /// Loses all that is in flight, as a closed connection does.
    pub fn clear(&mut self) {
        self.in_flight.clear();
    }

    /// Sends again each lost packet whose time has come, until it is on its way or must wait again.
    fn retransmit(&mut self, now: f64) {
        for index in 0..self.in_flight.len() {
            while let Packet { due, timeout_ms: Some(timeout_ms), .. } = self.in_flight[index]
                && due <= now
            {
                let timeout_ms = self.loses_packet(due).then_some(2.0 * timeout_ms);
                let packet = &mut self.in_flight[index];
                packet.timeout_ms = timeout_ms;
                packet.due = due + timeout_ms.unwrap_or((self.lag.rtt_ms + self.lag.jitter_ms) / 2.0);
            }
        }
    }

    fn loses_packet(&mut self, at: f64) -> bool {
        let Loss { percent, burst_ms } = self.loss;
        let chance = percent as f32 / 100.0;
        if burst_ms > 0.0 {
            // Time is cut into slots, and each has dice of its own, so every packet in a slot has the same fate.
            let slot = (at / burst_ms) as u64;
            Dice::new(self.seed ^ slot.wrapping_mul(0x9e37_79b9_7f4a_7c15)).chance(chance)
        } else {
            chance > 0.0 && self.dice.chance(chance)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn messages_keep_their_order_through_jitter_loss_and_a_stall() {
        let mut link = Link::new(Lag { rtt_ms: 100.0, jitter_ms: 80.0 }, 1);
        link.loss.percent = 20.0;
        (0..200).for_each(|n| link.send(f64::from(n), vec![n]));
        assert!(link.receive(49.9).is_none());
        link.stall_until(50_000.0);
        assert!(link.receive(49_999.0).is_none());
        let arrived: Vec<u8> =
            std::iter::from_fn(|| link.receive(50_000.0)).map(|(_, bytes)| bytes[0]).collect();
        assert_eq!(arrived, (0..200).collect::<Vec<u8>>());
    }

    /// Loses a packet on socket 0 at time 0, sends the `later` ones, and returns each socket with its time of arrival.
    fn after_a_loss(later: &[(SocketId, f64)]) -> Vec<(SocketId, f64)> {
        let mut link = Link::new(Lag { rtt_ms: 100.0, jitter_ms: 0.0 }, 1);
        link.loss.percent = 100.0;
        link.send(0.0, vec![0]);
        link.loss.percent = 0.0;
        later.iter().for_each(|&(socket, at)| link.send_on(socket, at, vec![0]));
        let mut arrivals = Vec::new();
        for now in 0..1000 {
            arrivals.extend(std::iter::from_fn(|| link.deliver(now.into())).map(|it| (it.socket, it.at)));
        }
        arrivals
    }

    #[test]
    fn a_loss_holds_up_its_own_socket_until_a_later_packet_or_the_timer_shows_it() {
        assert_eq!(after_a_loss(&[]), [(0, 350.0)]);
        assert_eq!(after_a_loss(&[(0, 50.0)]), [(0, 200.0), (0, 200.0)]);
        assert_eq!(after_a_loss(&[(1, 50.0)]), [(1, 100.0), (0, 350.0)]);
    }
}
