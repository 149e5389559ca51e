//! What stands in for `endpoint.rs` without the feature `http-client`. No endpoint can be made.

use crate::{config::missing_feature, storage::outbox::Delivery};
use anyhow::Result;

pub enum Endpoint {}

impl Endpoint {
    pub fn new(_url: &str, _secret: &str) -> Result<Self> {
        Err(missing_feature("a webhook", "http-client"))
    }

    pub async fn post(&self, _delivery: &Delivery) -> Result<()> {
        match *self {}
    }
}
