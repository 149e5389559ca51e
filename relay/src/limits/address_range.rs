//! An address or a network, as a host names one to ban it.

use ipnet::IpNet;
use serde::{Deserialize, Serialize};
use std::{fmt, net::IpAddr, str::FromStr};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct AddressRange(IpNet);

impl AddressRange {
    pub fn contains(self, address: IpAddr) -> bool {
        self.0.contains(&address.to_canonical())
    }
}

/// An IPv6 address stands for its /64, as one subscriber has all of that.
impl From<IpAddr> for AddressRange {
    fn from(address: IpAddr) -> Self {
        let address = address.to_canonical();
        Self(IpNet::new_assert(address, if address.is_ipv4() { 32 } else { 64 }).trunc())
    }
}

impl FromStr for AddressRange {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let network = text.trim().parse().map(|network: IpNet| Self(network.trunc()));
        network.or_else(|_| text.trim().parse::<IpAddr>().map(Self::from)).map_err(|_| {
            format!("{text:?} is not an IP address or a network, such as 192.0.2.7 or 192.0.2.0/24")
        })
    }
}

impl fmt::Display for AddressRange {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if self.0.prefix_len() == self.0.max_prefix_len() { self.0.addr().fmt(out) } else { self.0.fmt(out) }
    }
}

impl TryFrom<String> for AddressRange {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<AddressRange> for String {
    fn from(range: AddressRange) -> Self {
        range.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_is_written_as_a_host_would_write_it_and_holds_its_subscriber() {
        for (typed, written, inside, outside) in [
            (" 192.0.2.7 ", "192.0.2.7", "::ffff:192.0.2.7", "192.0.2.8"),
            ("192.0.2.7/24", "192.0.2.0/24", "192.0.2.200", "192.0.3.7"),
            ("2001:db8::1", "2001:db8::/64", "2001:db8::ffff", "2001:db8:0:1::1"),
        ] {
            let range: AddressRange = typed.parse().unwrap();
            assert_eq!(range.to_string(), written);
            assert_eq!([inside, outside].map(|it| range.contains(it.parse().unwrap())), [true, false]);
        }
    }
}
