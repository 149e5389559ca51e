//! Why the host or a moderator cannot have what they have asked for.

use serde_json::Value;

pub type Answer = Result<Value, AdminError>;

/// Each has a sentence that names the cause.
#[derive(Debug)]
pub enum AdminError {
    Invalid(String),
    Unauthorised(String),
    NotFound(String),
    Conflict(String),
    TooMany(String),
    Failed(String),
}

impl AdminError {
    pub fn not_found(what: &str) -> Self {
        Self::NotFound(format!("there is no such {what}"))
    }
}
