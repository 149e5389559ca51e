//! Runs one `cargo build`, and picks out what its errors say.

use super::project::{Project, cargo_in};
use anstream::{adapter::strip_str, stderr};
use anyhow::{Context, Result, anyhow};
use serde_json::Value;
use std::{io::Write, path::PathBuf, process::Stdio};
use tokio::{
    io::{AsyncBufReadExt, AsyncRead, BufReader},
    process::{Child, Command},
};

/// With this, `warpback_build` makes a game's wasm quickly, whatever the project's profile and features are.
const DEV_VARIABLE: &str = "WARPBACK_DEV";

/// Builds the binary, and returns its path. The error is the text to show. Dropping the future ends the build.
pub async fn build(project: &Project, extra_args: &[String]) -> Result<PathBuf> {
    let mut cargo = Command::from(cargo_in(&project.root));
    cargo.args(["build", "--message-format=json-diagnostic-rendered-ansi", "--color=always"]);
    cargo.args(&project.selection).args(extra_args).env(DEV_VARIABLE, "1");
    cargo.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).kill_on_drop(true);
    let _guard = guard(&mut cargo)?;
    let mut cargo = cargo.spawn().context("cannot run cargo")?;
    let (messages, log) = cargo.stdout.take().zip(cargo.stderr.take()).context("cargo has no pipes")?;

    let (mut binary, mut errors, mut log_of_failure) = (None, String::new(), String::new());
    let read_message = |line: &str| {
        let message: Value = serde_json::from_str(line).unwrap_or_default();
        binary = message["executable"].as_str().map(PathBuf::from).or(binary.take());
        if let Some(text) = message["message"]["rendered"].as_str() {
            write!(stderr(), "{text}").ok();
            if message["message"]["level"] == "error" {
                errors.extend(strip_str(text));
            }
        }
    };
    let read_log = |line: &str| {
        let plain = strip_str(line).to_string();
        if plain.starts_with("error") || !log_of_failure.is_empty() {
            log_of_failure += &format!("{plain}\n");
        } else {
            writeln!(stderr(), "{line}").ok();
        }
    };
    tokio::join!(each_line(messages, read_message), each_line(log, read_log));

    let status = cargo.wait().await?;
    // The game is compiled twice, so cargo's log would only repeat the compiler's errors, from the wasm's build.
    if errors.is_empty() {
        errors = gist(&log_of_failure);
        write!(stderr(), "{errors}").ok();
    }
    match binary {
        Some(binary) if status.success() => Ok(binary),
        _ if errors.is_empty() => Err(anyhow!("cargo built no binary ({status})")),
        _ => Err(anyhow!(errors)),
    }
}

async fn each_line(pipe: impl AsyncRead + Unpin, mut read: impl FnMut(&str)) {
    let mut lines = BufReader::new(pipe).split(b'\n');
    while let Ok(Some(line)) = lines.next_segment().await {
        read(&String::from_utf8_lossy(&line));
    }
}

/// If a build script has failed, this returns only what it said, and not the lines that it printed for cargo.
fn gist(log: &str) -> String {
    let Some((_, said)) = log.split_once("  --- stderr\n") else { return log.to_owned() };
    said.lines().map(|line| format!("{}\n", line.strip_prefix("  ").unwrap_or(line))).collect()
}

/// Has cargo join a new process group, whose first member ends them all when its input closes. That happens when the
/// guard is dropped, and also when the supervisor is killed.
#[cfg(unix)]
fn guard(cargo: &mut Command) -> Result<Option<Child>> {
    let mut shell = Command::new("sh");
    shell.args(["-c", "read line; kill 0"]).stdin(Stdio::piped()).process_group(0);
    let guard = shell.spawn().context("cannot run sh")?;
    cargo.process_group(guard.id().context("sh has ended")? as i32);
    Ok(Some(guard))
}

/// On Windows, cargo's own children end with it.
#[cfg(not(unix))]
fn guard(_cargo: &mut Command) -> Result<Option<Child>> {
    Ok(None)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_build_scripts_own_words_are_picked_out_and_any_other_log_is_kept() {
        let log = "error: failed to run\n  --- stdout\n  cargo::rerun\n\n  --- stderr\n  error: no view\n   --> a.rs\n";
        assert_eq!(gist(log), "error: no view\n --> a.rs\n");
        assert_eq!(gist("error: unclosed table\n"), "error: unclosed table\n");
    }
}
