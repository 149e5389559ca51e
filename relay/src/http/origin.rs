//! Decides from a request's `Origin` header whether its page may play here.

use crate::config::{Config, Origin, is_http};
use hyper::{
    HeaderMap,
    header::{HOST, ORIGIN},
};

/// Applies the `allowed_origins` setting. The relay's own page is always allowed, and so is a program that is not a
/// browser and names no origin.
pub fn is_allowed(config: &Config, headers: &HeaderMap) -> bool {
    let (Some(allowed), Some(origin)) = (&config.allowed_origins, headers.get(ORIGIN)) else {
        return true;
    };
    let Some(origin) = origin.to_str().ok().and_then(|origin| origin.parse::<Origin>().ok()) else {
        return false;
    };
    allowed.iter().any(|listed| **listed == origin)
        || config.public_url.as_ref().is_some_and(|url| url.origin() == origin.as_str())
        || is_same_host(&origin, headers)
}

/// Whether the page came from the host that the request is addressed to.
fn is_same_host(origin: &Origin, headers: &HeaderMap) -> bool {
    let Some(host) = headers.get(HOST).and_then(|host| host.to_str().ok()) else { return false };
    let Some((scheme, name)) = origin.as_str().split_once("://") else { return false };
    is_http(scheme) && name.eq_ignore_ascii_case(host)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_origin_is_allowed_however_it_was_typed_and_so_is_the_relays_own() {
        let config = Config {
            allowed_origins: Some(vec![" HTTPS://Blog.Example:443/".parse().unwrap()]),
            public_url: "https://games.example/x".parse().ok(),
            ..Config::default()
        };
        let allows = |origin: &str| {
            let headers = [(ORIGIN, origin.parse().unwrap()), (HOST, "relay.example:8080".parse().unwrap())];
            is_allowed(&config, &HeaderMap::from_iter(headers))
        };
        assert_eq!(
            ["https://blog.example", "https://games.example", "http://relay.example:8080"].map(allows),
            [true; 3]
        );
        assert_eq!(
            ["http://blog.example", "https://games.exam", "http://relay.example", "null"].map(allows),
            [false; 4]
        );
        assert!(is_allowed(&config, &HeaderMap::new()));
    }
}
