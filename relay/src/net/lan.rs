//! The addresses at which other machines can reach this one.

use std::net::IpAddr;
use tokio::net::TcpListener;

/// A machine that runs containers can have dozens of addresses.
const MAX_ADDRESSES: usize = 4;

/// Returns the machine's addresses on its networks, if `listener` listens on every interface. They are IPv4 addresses,
/// which are the ones that a person can type, unless it takes IPv6 alone.
pub fn addresses(listener: &TcpListener) -> Vec<IpAddr> {
    let Some(bound) = listener.local_addr().ok().filter(|bound| bound.ip().is_unspecified()) else {
        return Vec::new();
    };
    let is_ipv6_only = bound.is_ipv6() && socket2::SockRef::from(listener).only_v6().unwrap_or(true);
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default();
    interfaces
        .iter()
        .filter(|interface| interface.is_oper_up() && !interface.is_loopback() && !interface.is_link_local())
        .map(|interface| interface.ip())
        .filter(|address| address.is_ipv6() == is_ipv6_only)
        .take(MAX_ADDRESSES)
        .collect()
}
