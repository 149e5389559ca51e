//! Writes the site in `www/` out as the table that `src/site/modules.rs` embeds.

use anyhow::{Context, Result};
use std::{
    env,
    path::{self, PathBuf},
};

const WWW: &str = "../www";

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed={WWW}");
    let out = PathBuf::from(env::var_os("OUT_DIR").context("OUT_DIR is not set")?);
    warpback_minify::site(&path::absolute(WWW)?, &out.join("www.rs"))
}
