//! What the site of the `dev` command has beside the served one.

use super::{
    catalogue::{Catalogue, SplitManifest},
    files::DEV_BUILD,
    modules,
};
use bytes::Bytes;
use serde_json::json;

/// The path in `www/` of the script that the arcade's page runs too.
pub const SCRIPT: &str = "dev/dev.js";

/// Returns the file from which an open page takes this build's games. It is the type `Build` in `www/dev/types.d.ts`.
pub fn describe_build(catalogue: &Catalogue) -> (String, Bytes) {
    let SplitManifest { manifest, options, .. } = catalogue.split();
    let build = json!({ "kit": modules::hash_of_sources(), "games": manifest["games"], "options": options });
    (DEV_BUILD.into(), build.to_string().into())
}
