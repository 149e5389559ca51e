//! The settings that are addresses: a site's URL, an origin, a path prefix and a proxy's network.
//!
//! Each is checked as it is parsed, so that an error can name its flag or its line of the file.

use hyper::Uri;
use ipnet::IpNet;
use std::{net::IpAddr, str::FromStr};

/// The http address of a site or a relay. It ends with a slash, so that a page which resolves `ws` against it keeps the
/// path prefix.
#[derive(Clone)]
pub struct SiteAddress(String);

impl SiteAddress {
    /// Returns the whole address, with its last slash.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Returns the scheme, host and port.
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
pub struct Origin(String);

impl Origin {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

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

pub fn is_http(scheme: &str) -> bool {
    matches!(scheme, "http" | "https")
}

/// No page has a WebSocket's address as its origin, so to allow one is a mistake.
fn is_socket(origin: &str) -> bool {
    origin.starts_with("ws://") || origin.starts_with("wss://")
}

/// Splits an address into its origin, as a browser writes it, and its path without the last slash.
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

/// The path that the relay answers under.
#[derive(Clone)]
pub struct Prefix(Vec<String>);

impl Prefix {
    pub fn folders(&self) -> &[String] {
        &self.0
    }

    /// Returns the path with a slash at each end, such as `/games/` or `/`.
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
        if folders.iter().all(is_plain) {
            Ok(Self(folders))
        } else {
            Err(format!("{text:?} is not a plain path, such as /games/"))
        }
    }
}

/// The IP address or the network of a trusted reverse proxy.
#[derive(Clone)]
pub struct Proxy(IpNet);

impl Proxy {
    pub fn contains(&self, address: IpAddr) -> bool {
        self.0.contains(&address)
    }
}

impl FromStr for Proxy {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let network = text.trim().parse().or_else(|_| text.trim().parse::<IpAddr>().map(IpNet::from));
        network.map(Self).map_err(|_| {
            format!("{text:?} is not an IP address or a network, such as 127.0.0.1 or 10.0.0.0/8")
        })
    }
}
