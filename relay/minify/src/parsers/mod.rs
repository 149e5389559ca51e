//! The minifier itself, which uses real parsers.

mod merge;
mod script;
mod site;
mod stylesheet;

use anyhow::{Result, bail};
use std::{fs, path::Path};

/// Does a job, which is `site` or `script`, on the folder or the file `from`, and writes the result to the file `to`.
pub fn run(job: &str, from: &Path, to: &Path) -> Result<()> {
    let result = match job {
        "site" => site::table(from)?,
        "script" => {
            let source = fs::read_to_string(from)?;
            script::script(&from.to_string_lossy(), &source, |import| Ok(import.specifier.to_owned()))?
        }
        _ => bail!("there is no job called {job:?}"),
    };
    Ok(fs::write(to, result)?)
}
