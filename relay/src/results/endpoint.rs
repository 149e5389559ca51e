//! The host's `webhook_url`, to which a result is posted with its signature.

use super::signing::Signer;
use crate::{storage::outbox::Delivery, system::unix_seconds};
use anyhow::{Context, Result, ensure};
use reqwest::{Client, Url, header::CONTENT_TYPE, redirect};
use std::time::Duration;

const REQUEST_TIMEOUT: Duration = Duration::from_secs(15);

pub struct Endpoint {
    url: Url,
    signer: Signer,
    client: Client,
}

impl Endpoint {
    pub fn new(url: &str, secret: &str) -> Result<Self> {
        // The address may hold a token of the host's, so no error or log line quotes it.
        let url = Url::parse(url.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let url = url.context("webhook_url is not an http address, such as https://example.com/results")?;
        let signer = Signer::new(secret)?;
        // A redirect would send results to an address that the host has not named.
        let client = Client::builder()
            .user_agent(concat!("warpback/", env!("CARGO_PKG_VERSION")))
            .redirect(redirect::Policy::none())
            .timeout(REQUEST_TIMEOUT)
            .build()?;
        Ok(Self { url, signer, client })
    }

    pub async fn post(&self, Delivery { id, body }: &Delivery) -> Result<()> {
        let now = unix_seconds();
        let request = self
            .client
            .post(self.url.clone())
            .header(CONTENT_TYPE, "application/json")
            .header("webhook-id", id)
            .header("webhook-timestamp", now)
            .header("webhook-signature", self.signer.sign(id, now, body))
            .body(body.clone());
        let status = request.send().await.map_err(reqwest::Error::without_url)?.status();
        ensure!(status.is_success(), "it answered {status}");
        Ok(())
    }
}
