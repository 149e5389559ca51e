//! Where a client connects next, in an arcade of several relays.

/// Ample for the five addresses that a relay gives.
const MAX_BYTES: usize = 4096;
/// Relays that disagree for a moment may send a client round in a circle.
const MAX_HOPS: u8 = 4;

/// The socket addresses that a relay last gave, to be tried in turn, and then the one that the client began with.
pub struct Redirects {
    /// Each ends with a space, but for the last.
    addresses: String,
    told_bytes: usize,
    next: usize,
    hops: u8,
}

impl Redirects {
    /// With nothing heard yet.
    pub fn new(home: String) -> Self {
        Self { addresses: home, told_bytes: 0, next: 0, hops: 0 }
    }

    /// Takes a relay's text message, in which each address ends with a space. Any other text is ignored.
    pub fn receive(&mut self, mut text: String) {
        let is_fit = text.len() <= MAX_BYTES && text.starts_with("ws") && text.ends_with(' ');
        if let Some(home) = self.addresses.get(self.told_bytes..).filter(|_| is_fit) {
            (self.told_bytes, self.next) = (text.len(), 0);
            text.push_str(home);
            self.addresses = text;
        }
    }

    /// Whether a relay has given any.
    pub fn are_known(&self) -> bool {
        self.told_bytes > 0
    }

    /// Whether the address last taken is the one that the client began with.
    pub fn is_home(&self) -> bool {
        self.next == 0
    }

    /// The address for the next attempt.
    pub fn take(&mut self) -> &str {
        let rest = self.addresses.get(self.next..).unwrap_or_default();
        let end = rest.bytes().position(|byte| byte == b' ');
        self.next = end.map_or(0, |end| self.next + end + 1);
        end.and_then(|end| rest.get(..end)).unwrap_or(rest)
    }

    /// Whether a client whose socket has closed may try the next address at once. Only hops in a row count.
    pub fn may_hop(&mut self, was_sent_elsewhere: bool) -> bool {
        self.hops = if was_sent_elsewhere && self.are_known() { (self.hops + 1) % (MAX_HOPS + 1) } else { 0 };
        self.hops > 0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_newest_addresses_are_tried_in_turn_and_then_home() {
        let mut directions = Redirects::new("home".into());
        let take =
            |directions: &mut Redirects| format!("{}:{}", directions.take().to_owned(), directions.is_home());
        assert_eq!([(); 2].map(|()| take(&mut directions)), ["home:true"; 2]);
        ["wsold ", "wsa お ", &"ws ".repeat(2000), "no address ", "wscut"]
            .into_iter()
            .for_each(|text| directions.receive(text.into()));
        assert_eq!(
            [(); 4].map(|()| take(&mut directions)),
            ["wsa:false", "お:false", "home:true", "wsa:false"]
        );
    }

    #[test]
    fn a_circle_is_slowed_and_being_sent_to_a_dead_relay_is_no_circle() {
        let mut directions = Redirects::new("home".into());
        assert!(!directions.may_hop(true));
        directions.receive("wsa ".into());
        assert_eq!([(); 6].map(|()| directions.may_hop(true)), [true, true, true, true, false, true]);
        for _ in 0..10 {
            assert_eq!([false, true].map(|was_sent| directions.may_hop(was_sent)), [false, true]);
        }
    }
}
