//! The minifier as a program, which `tool.rs` runs.

use anyhow::{Result, bail};
use std::env;

fn main() -> Result<()> {
    let [job, from, to] = &Vec::from_iter(env::args_os().skip(1))[..] else {
        bail!("give a job, what to read and what to write");
    };
    warpback_minify::run(&job.to_string_lossy(), from.as_ref(), to.as_ref())
}
