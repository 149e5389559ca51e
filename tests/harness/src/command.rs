//! Runs the `warpback` binary.

use serde_json::Value;
use std::process::{Child, Command};

/// Returns the path of the `warpback` binary, which Cargo puts in the environment of that package's tests and
/// benchmarks. To run a test's executable without Cargo, set the same variable.
pub fn binary() -> String {
    std::env::var("CARGO_BIN_EXE_warpback")
        .expect("run this with `cargo test -p warpback`, or set CARGO_BIN_EXE_warpback to the binary's path")
}

/// Returns a command that runs the binary with these arguments.
pub fn warpback(arguments: &[&str]) -> Command {
    let mut command = Command::new(binary());
    command.args(arguments);
    command
}

/// Runs the binary with these arguments and `--json`, and returns what it printed. Panics if the command fails.
pub fn json_of(arguments: &[&str]) -> Value {
    let output = warpback(arguments).arg("--json").output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

/// Runs the binary in an empty folder. It must fail, and print nothing but one line of error that contains `cause`.
#[track_caller]
pub fn assert_fails_with(arguments: &[&str], cause: &str) {
    let folder = tempfile::tempdir().unwrap();
    let output = warpback(arguments).current_dir(&folder).output().unwrap();
    let error = String::from_utf8(output.stderr).unwrap();
    assert!(!output.status.success() && output.stdout.is_empty(), "{arguments:?}");
    assert!(error.lines().count() == 1 && error.contains(cause), "{arguments:?}: {error}");
}

/// Sends a process the signal with this name, such as `TERM`.
pub fn send_signal(process: &Child, name: &str) {
    let kill = format!("kill -{name} {}", process.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}
