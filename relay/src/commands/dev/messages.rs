//! What the supervisor and its relay say to each other, as lines of JSON on the relay's standard input and output.
//!
//! The relay stops when its input ends, so it does not outlive a supervisor that has been killed.

use crate::http::dev::Progress;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

/// This comes before each [`Report`], because a game may print too.
pub const MARK: &str = "\u{1e}warpback dev ";

#[derive(Serialize, Deserialize)]
pub enum Order {
    /// The last relay has let go of the port and the data folder.
    Serve,
    Show(Progress),
    /// The picture or sound of this name is now in this file.
    Swap(String, PathBuf),
}

#[derive(Serialize, Deserialize)]
pub enum Report {
    /// It has done all that it can while the last relay is still running.
    Prepared,
    Serving(Serving),
}

#[derive(Default, Serialize, Deserialize)]
pub struct Serving {
    pub title: String,
    pub url: String,
    pub lan_urls: Vec<String>,
    pub port: u16,
    /// The names of the pictures and sounds that it can swap.
    pub media: Vec<String>,
}
