//! Downloads a replay. It never reads much more than a replay may hold.

use crate::net::runtime::runtime;
use anyhow::{Result, ensure};
use reqwest::{Client, StatusCode, Url};
use std::time::Duration;
use warpback_core::driver::ReplayFile;

const DOWNLOAD_TIMEOUT: Duration = Duration::from_secs(30);

pub fn read(link: &str) -> Result<Vec<u8>> {
    runtime()?.block_on(download(address_of_file(Url::parse(link)?)))
}

/// The link that a viewer shares is that of a page, which fetches the file from its own relay or from the one that it names.
fn address_of_file(link: Url) -> Url {
    let value =
        |name: &str| link.query_pairs().find(|(key, _)| key == name).map(|(_, value)| value.into_owned());
    let Some(id) = value("replay") else { return link };
    let relay = value("relay").and_then(|relay| link.join(&format!("{}/", relay.trim_end_matches('/'))).ok());
    relay.as_ref().unwrap_or(&link).join(&format!("api/replays/{id}")).unwrap_or(link)
}

async fn download(url: Url) -> Result<Vec<u8>> {
    let mut response = Client::builder().timeout(DOWNLOAD_TIMEOUT).build()?.get(url).send().await?;
    ensure!(response.status() != StatusCode::NOT_FOUND, "no such replay is kept there");
    ensure!(response.status().is_success(), "the answer was {}", response.status());
    let mut bytes = Vec::new();
    while bytes.len() <= ReplayFile::MAX_BYTES
        && let Some(chunk) = response.chunk().await?
    {
        bytes.extend_from_slice(&chunk);
    }
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pages_link_leads_to_the_file_on_its_relay() {
        for (link, file) in [
            ("https://a.example/games/?replay=f0&lang=ja", "https://a.example/games/api/replays/f0"),
            (
                "https://a.example/x.html?replay=f0&relay=https://b.example/fun",
                "https://b.example/fun/api/replays/f0",
            ),
            ("https://a.example/api/replays/f0", "https://a.example/api/replays/f0"),
        ] {
            assert_eq!(address_of_file(link.parse().unwrap()).as_str(), file);
        }
    }
}
