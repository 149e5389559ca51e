//! Finds a visitor's address behind reverse proxies, from `X-Forwarded-For`.

use super::app_state::AppState;
use crate::{config::Config, limits::Peer};
use hyper::{
    HeaderMap, Uri,
    header::{FORWARDED, ORIGIN},
};
use std::{
    net::{IpAddr, SocketAddr},
    sync::atomic::Ordering,
};

/// Returns the peer who has made a request that arrived on the connection of `sender`.
///
/// A proxy on the relay's own machine would make every visitor look like a program there, which no limit on addresses
/// holds. If it is not trusted, the host is warned, and its visitors are held to the limits by the address that it gives.
pub fn visitor(app: &AppState, sender: &Peer, headers: &HeaderMap) -> Peer {
    let mut visitor = sender.on_behalf_of(visitor_address(&app.config, sender.address, headers));
    if !visitor.is_own_machine() {
        return visitor;
    }
    let is_trusted = app.config.is_trusted_proxy(sender.address.to_canonical());
    visitor.claimed_address =
        hops(headers).next().filter(|_| !is_trusted).map(|address| address.to_canonical());
    let is_proxied =
        visitor.claimed_address.is_some() || hops(headers).next().is_none() && seems_proxied(headers);
    if is_proxied && !app.admin.has_unknown_proxy.swap(true, Ordering::Relaxed) {
        tracing::warn!(
            "requests seem to come through a proxy on this machine, and every visitor has its address, {}; \
             add that to trusted_proxies, and have the proxy send X-Forwarded-For",
            visitor.address
        );
    }
    visitor
}

/// Whether a request from this machine has a proxy's header, or is from a page that is served under a domain name.
fn seems_proxied(headers: &HeaderMap) -> bool {
    let origin = headers.get(ORIGIN).and_then(|origin| origin.to_str().ok()?.parse::<Uri>().ok());
    let is_domain =
        |host: &str| host.contains('.') && host.parse::<IpAddr>().is_err() && !host.ends_with(".localhost");
    headers.contains_key(FORWARDED)
        || headers.contains_key("x-real-ip")
        || origin.is_some_and(|origin| origin.host().is_some_and(is_domain))
}

/// Returns the address of whoever made a request that arrived from `peer`.
///
/// Each proxy appends the address that it received the request from, and a visitor can write anything before that. So
/// the header is read from its end, and only for as long as the sender is one of the `trusted_proxies`.
fn visitor_address(config: &Config, peer: IpAddr, headers: &HeaderMap) -> IpAddr {
    let mut hops = hops(headers);
    let mut address = peer.to_canonical();
    while config.is_trusted_proxy(address)
        && let Some(previous) = hops.next()
    {
        address = previous.to_canonical();
    }
    address
}

/// Lists the addresses in `X-Forwarded-For`, the nearest first.
fn hops(headers: &HeaderMap) -> impl Iterator<Item = IpAddr> {
    let lines = headers.get_all("x-forwarded-for").iter().rev();
    lines.flat_map(|line| line.to_str().unwrap_or_default().rsplit(',')).map_while(parse_hop)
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
