//! Finds a visitor's address behind reverse proxies, from `X-Forwarded-For`.

use crate::config::Config;
use hyper::HeaderMap;
use std::net::{IpAddr, SocketAddr};

/// Returns the address of whoever made a request that arrived from `peer`.
///
/// Each proxy appends the address that it received the request from, and a visitor can write anything before that. So
/// the header is read from its end, and only for as long as the sender is one of the `trusted_proxies`.
pub fn visitor_address(config: &Config, peer: IpAddr, headers: &HeaderMap) -> IpAddr {
    let lines = headers.get_all("x-forwarded-for").iter().rev();
    let mut hops = lines.flat_map(|line| line.to_str().unwrap_or_default().rsplit(',')).map_while(parse_hop);
    let mut address = peer.to_canonical();
    while config.is_trusted_proxy(address)
        && let Some(previous) = hops.next()
    {
        address = previous.to_canonical();
    }
    address
}

/// Parses an address that may have a port.
fn parse_hop(hop: &str) -> Option<IpAddr> {
    let hop = hop.trim();
    hop.parse().or_else(|_| hop.parse().map(|with_port: SocketAddr| with_port.ip())).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_forwarded_address_counts_only_as_far_as_proxies_are_trusted() {
        let trusted_proxies = ["127.0.0.1", "10.0.0.0/8"].map(|it| it.parse().unwrap()).into();
        let config = Config { trusted_proxies, ..Config::default() };
        for (peer, lines, wanted) in [
            ("192.0.2.1", &["192.0.2.9"][..], "192.0.2.1"),
            ("127.0.0.1", &[], "127.0.0.1"),
            ("::ffff:127.0.0.1", &["192.0.2.9, 192.0.2.7"], "192.0.2.7"),
            ("127.0.0.1", &["192.0.2.9", "192.0.2.7:5000, 10.1.2.3"], "192.0.2.7"),
            ("127.0.0.1", &["192.0.2.9, unknown"], "127.0.0.1"),
        ] {
            let mut headers = HeaderMap::new();
            for line in lines {
                headers.append("x-forwarded-for", line.parse().unwrap());
            }
            assert_eq!(visitor_address(&config, peer.parse().unwrap(), &headers).to_string(), wanted);
        }
    }
}
