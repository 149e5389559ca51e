//! Decides which relay of a cluster a client connects to next.

/// This is ample for the five addresses that a relay gives.
const MAX_BYTES: usize = 4096;
/// Relays that disagree for a moment may send a client round in a circle.
const MAX_HOPS: u8 = 4;

/// The socket addresses that a relay last gave, which are tried in turn. After them comes the *home* address, which the
/// client began with.
pub struct Redirects {
    /// The given addresses, each followed by a space, and then the home address.
    addresses: String,
    /// How much of `addresses` the given ones take up.
    given_bytes: usize,
    /// Where the next address to try starts.
    next: usize,
    /// How many times in a row the client has been sent elsewhere.
    hops: u8,
}

impl Redirects {
    /// Starts with the home address alone.
    pub fn new(home: String) -> Self {
        Self { addresses: home, given_bytes: 0, next: 0, hops: 0 }
    }

    /// Takes a relay's text message, in which each address ends with a space. Any other text is ignored.
    pub fn receive(&mut self, mut text: String) {
        let is_fit = text.len() <= MAX_BYTES && text.starts_with("ws") && text.ends_with(' ');
        if let Some(home) = self.addresses.get(self.given_bytes..).filter(|_| is_fit) {
            self.given_bytes = text.len();
            self.next = 0;
            text.push_str(home);
            self.addresses = text;
        }
    }

    /// Whether a relay has given any addresses.
    pub fn are_known(&self) -> bool {
        self.given_bytes > 0
    }

    /// Whether the address last taken is the one that the client began with.
    pub fn is_home(&self) -> bool {
        self.next == 0
    }

    /// Returns the address for the next attempt.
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
        let mut redirects = Redirects::new("home".into());
        let take =
            |redirects: &mut Redirects| format!("{}:{}", redirects.take().to_owned(), redirects.is_home());
        assert_eq!([(); 2].map(|()| take(&mut redirects)), ["home:true"; 2]);
        ["wsold ", "wsa お ", &"ws ".repeat(2000), "no address ", "wscut"]
            .into_iter()
            .for_each(|text| redirects.receive(text.into()));
        assert_eq!(
            [(); 4].map(|()| take(&mut redirects)),
            ["wsa:false", "お:false", "home:true", "wsa:false"]
        );
    }

    #[test]
    fn a_circle_is_slowed_and_being_sent_to_a_dead_relay_is_no_circle() {
        let mut redirects = Redirects::new("home".into());
        assert!(!redirects.may_hop(true));
        redirects.receive("wsa ".into());
        assert_eq!([(); 6].map(|()| redirects.may_hop(true)), [true, true, true, true, false, true]);
        for _ in 0..10 {
            assert_eq!([false, true].map(|was_sent| redirects.may_hop(was_sent)), [false, true]);
        }
    }
}
