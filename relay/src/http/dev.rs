//! The routes through which a page follows the `dev` command. `www/dev/` is their other end, and no other relay has them.

use super::{
    app_state::AppState,
    response::{Response, private_reply},
};
use crate::{rooms::orders::Order, site::DEV_BUILD, system::secret};
use bytes::Bytes;
use hyper::{HeaderMap, Method, StatusCode, header::HOST};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::{collections::BTreeMap, net::Ipv4Addr, time::Duration};
use tokio::{sync::watch, time::timeout};

/// A request for the status waits this long for a change.
const LONGEST_WAIT: Duration = Duration::from_secs(8);
/// A page sends this with the version of the status that it has, which may be empty. Another site's page may not send it.
const SEEN_HEADER: &str = "warpback-seen";

/// What the supervisor is doing.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    pub is_building: bool,
    pub problem: Option<Problem>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", content = "text", rename_all = "snake_case")]
pub enum Problem {
    /// The sources do not build.
    Build(String),
    /// A relay has ended, or would not start.
    Relay(String),
}

/// The type `Status` in `www/dev/types.d.ts`.
#[derive(Serialize)]
pub struct Status {
    /// It tells this relay from the last.
    relay: String,
    version: String,
    progress: Progress,
    /// How many times each picture or sound has been swapped.
    swaps: BTreeMap<String, u32>,
}

impl Status {
    pub fn start() -> watch::Sender<Self> {
        let (progress, swaps) = Default::default();
        watch::Sender::new(Self { relay: secret(), version: secret(), progress, swaps })
    }
}

pub fn show(app: &AppState, progress: Progress) {
    if let Some(status) = app.dev.as_ref().filter(|status| status.borrow().progress != progress) {
        status.send_modify(|status| (status.progress, status.version) = (progress, secret()));
    }
}

/// Serves other contents for a picture or a sound, at the address that it has, and has the pages fetch it again.
pub fn swap(app: &AppState, name: &str, contents: Bytes) {
    let (Some(status), site) = (&app.dev, app.site.get()) else { return };
    let build: Value =
        site.contents(DEV_BUILD).and_then(|it| serde_json::from_slice(it).ok()).unwrap_or_default();
    let mut games = build["games"].as_array().into_iter().flatten();
    let Some(path) = games.find_map(|game| game["media"][name].as_str()) else { return };
    app.site.set(site.with_replaced(path, contents));
    status.send_modify(|status| {
        *status.swaps.entry(name.into()).or_default() += 1;
        status.version = secret();
    });
}

pub async fn answer(
    status: watch::Sender<Status>,
    method: Method,
    route: String,
    request: HeaderMap,
    app: AppState,
) -> Response {
    let header = |name: &str| request.get(name).and_then(|value| value.to_str().ok());
    let Some(seen) = header(SEEN_HEADER).filter(|_| header(HOST.as_str()).is_some_and(is_local_name)) else {
        return private_reply(
            StatusCode::FORBIDDEN,
            "text/plain",
            "open dev at localhost or at an IP address\n",
        );
    };
    let start_matches = |is_forced| {
        app.router.relay.table.order_each(|_| Some(Order::NewMatch { is_forced }));
        private_reply(StatusCode::NO_CONTENT, "text/plain", "")
    };
    match (method, route.as_str()) {
        (Method::GET, "status") => {
            timeout(LONGEST_WAIT, status.subscribe().wait_for(|status| status.version != seen)).await.ok();
            private_reply(StatusCode::OK, "application/json", json!(*status.borrow()).to_string())
        }
        (Method::POST, "new-match") => start_matches(true),
        (Method::POST, "unfit") => start_matches(false),
        _ => private_reply(StatusCode::NOT_FOUND, "text/plain", "not found\n"),
    }
}

/// Errors quote the sources. Any site can have its own name lead to this machine, so only these names are answered.
fn is_local_name(host: &str) -> bool {
    let name = host.split(':').next().unwrap_or_default();
    name == "localhost" || name.starts_with('[') || name.parse::<Ipv4Addr>().is_ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_localhost_and_addresses_are_local_names() {
        assert!(
            ["localhost:8080", "127.0.0.1:8080", "192.168.1.5", "[::1]:8080"].into_iter().all(is_local_name)
        );
        assert!(
            !["site.example:8080", "localhost.example", "127.0.0.1.example", ""]
                .into_iter()
                .any(is_local_name)
        );
    }
}
