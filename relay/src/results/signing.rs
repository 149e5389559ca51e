//! Signs a delivery as the Standard Webhooks specification says, so that any of its libraries can check it.

use anyhow::Context;
use base64::prelude::*;
use ring::hmac;

/// This error never quotes the secret.
const BAD_SECRET: &str = "webhook_secret must be whsec_ and then base64, such as what \
                          `echo whsec_$(openssl rand -base64 32)` prints";

pub struct Signer(hmac::Key);

impl Signer {
    pub fn new(secret: &str) -> anyhow::Result<Self> {
        let encoded = secret.trim().trim_start_matches("whsec_").trim_end_matches('=');
        let key =
            BASE64_STANDARD_NO_PAD.decode(encoded).ok().filter(|key| !key.is_empty()).context(BAD_SECRET)?;
        Ok(Self(hmac::Key::new(hmac::HMAC_SHA256, &key)))
    }

    /// Returns the value of the `webhook-signature` header.
    pub fn sign(&self, id: &str, unix_seconds: i64, body: &str) -> String {
        let signature = hmac::sign(&self.0, format!("{id}.{unix_seconds}.{body}").as_bytes());
        format!("v1,{}", BASE64_STANDARD.encode(signature))
    }
}
