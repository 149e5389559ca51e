//! What stands in for `redis.rs` without the feature `redis`. No such registry can be made.

use super::Reply;
use crate::config::missing_feature;
use std::time::Duration;

pub enum RedisRegistry {}

impl RedisRegistry {
    pub fn new(_url: &str, _lease: Duration) -> anyhow::Result<Self> {
        Err(missing_feature("a cluster", "redis"))
    }

    pub fn address(&self) -> String {
        match *self {}
    }

    pub(in crate::cluster) fn call<T>(&self, _name: &str, _arguments: impl Sized) -> Reply<'_, T> {
        match *self {}
    }
}

pub fn is_refusal(_error: &anyhow::Error) -> bool {
    false
}
