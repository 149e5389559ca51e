//! A host's settings. Each kind of value is checked where it is read, so that a fault can be named with its line.

use hyper::{HeaderMap, Uri, header::HOST};
use ipnet::IpNet;
use std::{
    net::{IpAddr, SocketAddr},
    path::PathBuf,
    str::FromStr,
    time::Duration,
};

pub const TITLE: &str = "Warpback";

/// `docs/hosting.md` describes each.
pub struct Config {
    pub title: String,
    pub public_url: Option<SiteAddress>,
    pub prefix: Prefix,
    pub max_rooms: usize,
    pub max_clients: usize,
    pub max_clients_per_address: usize,
    /// `None` is any.
    pub allowed_origins: Option<Vec<Origin>>,
    pub trusted_proxies: Vec<Proxy>,
    /// The certificate's file, and its key's.
    pub tls: Option<(PathBuf, PathBuf)>,
    /// It may hold a password.
    pub redis: Option<String>,
    pub drain: Duration,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            title: TITLE.into(),
            public_url: None,
            prefix: Prefix(Vec::new()),
            max_rooms: 2000,
            max_clients: 10_000,
            max_clients_per_address: 256,
            allowed_origins: None,
            trusted_proxies: Vec::new(),
            tls: None,
            redis: None,
            drain: Duration::from_secs(60),
        }
    }
}

impl Config {
    /// Whether a page may play. The relay's own always may, and so may a program that is no browser and names no origin.
    pub fn allows(&self, headers: &HeaderMap) -> bool {
        let (Some(allowed), Some(origin)) = (&self.allowed_origins, headers.get("origin")) else {
            return true;
        };
        let Some(origin) = origin.to_str().ok().and_then(|origin| origin.parse::<Origin>().ok()) else {
            return false;
        };
        let host = headers.get(HOST).and_then(|host| host.to_str().ok());
        allowed.contains(&origin)
            || self.public_url.as_ref().is_some_and(|url| url.origin() == origin.0)
            || origin
                .0
                .split_once("://")
                .zip(host)
                .is_some_and(|((scheme, name), host)| is_http(scheme) && name.eq_ignore_ascii_case(host))
    }

    pub fn trusts(&self, address: IpAddr) -> bool {
        self.trusted_proxies.iter().any(|proxy| proxy.0.contains(&address))
    }

    /// Who is asking. Each proxy appends whom it heard from, so only what trusted ones appended is believed.
    pub fn visitor(&self, peer: IpAddr, headers: &HeaderMap) -> IpAddr {
        let lines = headers.get_all("x-forwarded-for").iter().rev();
        let hops = lines.flat_map(|line| line.to_str().unwrap_or_default().rsplit(',')).map(str::trim);
        let mut hops =
            hops.map_while(|hop| hop.parse().or_else(|_| hop.parse().map(|it: SocketAddr| it.ip())).ok());
        let mut address = peer.to_canonical();
        while self.trusts(address)
            && let Some(before) = hops.next()
        {
            address = IpAddr::to_canonical(&before);
        }
        address
    }
}

/// The http address of a site or a relay, ended with the slash that keeps its prefix when a page resolves `ws`.
#[derive(Clone)]
pub struct SiteAddress(String);

impl SiteAddress {
    /// With its last slash.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Its scheme, host and port.
    pub fn origin(&self) -> &str {
        let third_slash = self.0.match_indices('/').nth(2);
        &self.0[..third_slash.map_or(self.0.len(), |(index, _)| index)]
    }
}

impl FromStr for SiteAddress {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (origin, path) = split(text)
            .filter(|(origin, _)| origin.split_once("://").is_some_and(|(scheme, _)| is_http(scheme)))
            .ok_or_else(|| format!("{text:?} is not an http address, such as https://games.example/"))?;
        Ok(Self(format!("{origin}{path}/")))
    }
}

/// A site or an app, as browsers name it in `Origin`. An app may have a scheme of its own: `capacitor://localhost`.
#[derive(Clone, PartialEq)]
pub struct Origin(pub String);

impl FromStr for Origin {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match split(text) {
            None if text.trim() == "null" => Ok(Self("null".into())),
            Some((origin, path)) if path.is_empty() && !origin.contains('*') && !is_socket(&origin) => {
                Ok(Self(origin))
            }
            _ => Err(format!(
                "{text:?} is not an origin: give a scheme and a host alone, such as https://blog.example"
            )),
        }
    }
}

fn is_http(scheme: &str) -> bool {
    matches!(scheme, "http" | "https")
}

/// No page has a WebSocket's address as its origin, so to allow one is a mistake.
fn is_socket(origin: &str) -> bool {
    origin.starts_with("ws://") || origin.starts_with("wss://")
}

/// An address's origin as a browser writes it, and its path without the last slash.
fn split(text: &str) -> Option<(String, String)> {
    let uri = text.trim().parse::<Uri>().ok().filter(|uri| uri.query().is_none())?;
    let (scheme, host) = (uri.scheme_str()?.to_lowercase(), uri.authority()?.as_str().to_lowercase());
    let without_usual_port = match scheme.as_str() {
        "http" => host.strip_suffix(":80"),
        "https" => host.strip_suffix(":443"),
        _ => None,
    };
    let origin = format!("{scheme}://{}", without_usual_port.unwrap_or(&host));
    Some((origin, uri.path().trim_end_matches('/').to_owned()))
}

/// The folders of the path that the relay answers under.
#[derive(Clone)]
pub struct Prefix(pub Vec<String>);

impl Prefix {
    /// Such as `/games/`, or `/`.
    pub fn path(&self) -> String {
        self.0.iter().fold("/".into(), |path, folder| format!("{path}{folder}/"))
    }
}

impl FromStr for Prefix {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let folders: Vec<_> =
            text.trim().split('/').filter(|folder| !folder.is_empty()).map(String::from).collect();
        let is_plain = |folder: &String| {
            !folder.starts_with('.')
                && folder.chars().all(|it| it.is_ascii_alphanumeric() || "-_.~".contains(it))
        };
        let is_path = folders.iter().all(is_plain);
        is_path
            .then_some(Self(folders))
            .ok_or_else(|| format!("{text:?} is not a plain path, such as /games/"))
    }
}

/// One address, or a network.
#[derive(Clone)]
pub struct Proxy(IpNet);

impl FromStr for Proxy {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let network = text.trim().parse().or_else(|_| text.trim().parse::<IpAddr>().map(IpNet::from));
        network.map(Self).map_err(|_| {
            format!("{text:?} is not an IP address or a network, such as 127.0.0.1 or 10.0.0.0/8")
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn headers(lines: &[(&'static str, &str)]) -> HeaderMap {
        lines.iter().map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap())).collect()
    }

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
            let lines: Vec<_> = lines.iter().map(|line| ("x-forwarded-for", *line)).collect();
            assert_eq!(config.visitor(peer.parse().unwrap(), &headers(&lines)).to_string(), wanted);
        }
    }

    #[test]
    fn an_origin_is_allowed_however_it_was_typed_and_so_is_the_relays_own() {
        let allowed_origins = Some(vec![" HTTPS://Blog.Example:443/".parse().unwrap()]);
        let config = Config {
            allowed_origins,
            public_url: "https://games.example/x".parse().ok(),
            ..Config::default()
        };
        let allows = |origin| config.allows(&headers(&[("origin", origin), ("host", "relay.example:8080")]));
        assert_eq!(
            ["https://blog.example", "https://games.example", "http://relay.example:8080"].map(allows),
            [true; 3]
        );
        assert_eq!(
            ["http://blog.example", "https://games.exam", "http://relay.example", "null"].map(allows),
            [false; 4]
        );
        assert!(config.allows(&HeaderMap::new()));
    }
}
