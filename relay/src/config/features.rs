//! Refuses the settings that need a cargo feature which this binary was built without.

use super::Config;
use anyhow::{Error, Result, anyhow};

/// Says that `what` cannot be done without a feature, and how to add that.
pub fn missing_feature(what: &str, feature: &str) -> Error {
    anyhow!(
        "{what} needs the feature \"{feature}\"; add it to the features of warpback-relay in Cargo.toml, and build again"
    )
}

pub fn check(config: &Config) -> Result<()> {
    let has_words = config.blocked_words.iter().any(|word| !word.trim().is_empty());
    let needs = [
        ("blocked_words", "blocked-words", has_words && !cfg!(feature = "blocked-words")),
        ("redis", "redis", config.redis.is_some() && !cfg!(feature = "redis")),
        ("tls_cert", "tls", config.tls_cert.is_some() && !cfg!(feature = "tls")),
        ("webhook_url", "http-client", config.webhook_url.is_some() && !cfg!(feature = "http-client")),
    ];
    match needs.into_iter().find(|(.., is_missing)| *is_missing) {
        Some((setting, feature, _)) => Err(missing_feature(&format!("the setting {setting}"), feature)),
        None => Ok(()),
    }
}
