//! The settings file. A fault in it is named with its line.

use super::Settings;
use anyhow::{Context, Result, anyhow, bail, ensure};
use std::{fs::File, io::Read, path::Path};

const MAX_BYTES: u64 = 1 << 20;
const BACKSLASHES: &str = r"write a path with backslashes in single quotes, as 'C:\games\data'";

pub fn read(path: &Path) -> Result<Settings> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes))
        .with_context(|| format!("cannot read {}", path.display()))?;
    ensure!(bytes.len() as u64 <= MAX_BYTES, "{} is over 1 MiB, so it is no settings file", path.display());
    // A byte order mark selects UTF-16.
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    let fault = |at: usize, cause: &str| {
        let number = text.as_bytes()[..at.min(text.len())].iter().filter(|&&byte| byte == b'\n').count();
        let line = text.lines().nth(number).unwrap_or_default().trim();
        // It may hold Redis's password, under a mistyped key too.
        let is_secret =
            line.contains('@') || ["redis", "pass"].iter().any(|word| line.to_lowercase().contains(word));
        let shown = if is_secret { line.split(['=', ':', ' ']).next().unwrap_or_default() } else { line };
        let cause = if is_secret { cause.split('"').next().unwrap_or_default().trim_end() } else { cause };
        let shown: String = shown.chars().filter(|it| !it.is_control()).take(60).collect();
        let hint = match line {
            _ if line.contains('\\') && line.contains('"') => format!("; {BACKSLASHES}"),
            _ if line.contains(['“', '”', '‘', '’']) => "; use straight quotes".into(),
            _ if line.contains(['\u{3000}', '\u{a0}']) => {
                "; it has a wide or no-break space, so type a plain one".into()
            }
            _ => String::new(),
        };
        anyhow!("{}, line {} ({shown}): {cause}{hint}", path.display(), number + 1)
    };
    if let Some(at) = text.find(['\u{fffd}', '\0']) {
        bail!(fault(at, "this is not UTF-8; save the file as UTF-8"));
    }
    let mut settings: Settings = toml::from_str(&text).map_err(|error| {
        let cause = error.message().replace("unknown field", "unknown key").replace("i64", "a whole number");
        fault(
            error.span().map_or(0, |span| span.start),
            &cause.replace("a sequence", "a list in [ ]").replace('\n', "; "),
        )
    })?;

    let Settings { data, courses, tls_cert, tls_key, .. } = &mut settings;
    for (key, value) in [("data", data), ("courses", courses), ("tls_cert", tls_cert), ("tls_key", tls_key)] {
        let Some(value) = value else { continue };
        let cause = match value.to_string_lossy() {
            // "C:\temp" is good TOML, with a tab in it.
            typed if typed.contains(char::is_control) => Some("a backslash here makes a control character"),
            typed if typed.starts_with('~') => Some("only a shell knows ~; write the whole path"),
            typed => typed.trim().is_empty().then_some("give a path, or leave the key out"),
        };
        if let Some(cause) = cause {
            let starts_line =
                |at: &usize| text[..*at].trim_end_matches([' ', '\t']).rsplit('\n').next() == Some("");
            bail!(fault(text.match_indices(key).map(|(at, _)| at).find(starts_line).unwrap_or(0), cause));
        }
        *value = path.parent().unwrap_or(path).join(&value);
    }
    Ok(settings)
}
