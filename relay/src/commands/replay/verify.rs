//! `warpback replay verify`

use super::{printable, source};
use crate::commands::{
    program::Program,
    report::{Format, table},
};
use anyhow::{Context, Result, anyhow, bail, ensure};
use serde_json::{Value, json};
use std::{
    sync::{
        Arc,
        atomic::{AtomicU32, Ordering},
        mpsc::{self, RecvTimeoutError},
    },
    time::Duration,
};
use warpback_core::{
    Game, ReplayError,
    driver::{Claim, Mismatch, ReplayFile, RulesId, Verifier},
};

/// An hour of the dearest game that has replays takes a few seconds. A file that has been tampered with may take for ever.
const TIME_LIMIT: Duration = Duration::from_secs(60);

/// Runs a replay with a game whose type is erased, and stores each tick that it reaches.
pub type Verify = fn(&ReplayFile, &AtomicU32) -> Result<Verdict, ReplayError>;

pub struct Verdict {
    /// The checksum of the last state.
    checksum: u32,
    mismatch: Option<Mismatch>,
}

pub fn verifier<G: Game>() -> Verify {
    |file, reached| {
        let mut verifier = Verifier::<G>::new(file)?;
        while verifier.step(file) {
            reached.store(verifier.state().tick, Ordering::Relaxed);
        }
        Ok(Verdict { checksum: verifier.state().checksum(), mismatch: verifier.mismatch() })
    }
}

pub fn run(source: &str, program: &Program, format: &Format) -> Result<()> {
    let mut report = json!({ "verified": false, "from_start": null, "ticks": null, "checksum": null });
    match check(source, program, &mut report) {
        Ok(readable) => format.print(report, &readable),
        Err(error) => {
            if format.is_json() {
                report["error"] = format!("{error:#}").into();
                format.print(report, "")?;
            }
            Err(error)
        }
    }
}

/// Fills in the `report` as far as it gets, and returns the readable one if the replay is verified.
fn check(source: &str, program: &Program, report: &mut Value) -> Result<String> {
    let file = Arc::new(source::read(source)?);
    let header = &file.header;
    let (name, ticks) = (printable(&header.provenance.game), header.last_tick - header.first_tick);
    let name_in = |&Claim { seat, tick, .. }: &Claim| {
        header.name_at(seat, tick).map_or_else(|| format!("seat {}", seat.0), printable)
    };
    let claim = |claim: &Claim| json!({ "name": name_in(claim), "seat": claim.seat, "score": claim.score, "tally": claim.tally, "time": claim.time });
    report["game"] = name.as_str().into();
    report["from_start"] = file.is_from_start().into();
    report["ticks"] = ticks.into();
    report["claims"] = header.claims.iter().map(claim).collect();

    let game = program.find(Some(&name)).context("this binary cannot run the replay")?;
    let (theirs, ours) = (header.provenance.rules, game.entry.work_out_rules());
    ensure!(
        theirs.may_be(ours),
        "the replay needs {}, and this binary has {}; verify it with the release that recorded it",
        describe(&name, theirs),
        describe(&name, ours)
    );
    let Verdict { checksum, mismatch } = run_within_limit(game.verify, file.clone())?;
    report["checksum"] = format!("{checksum:08x}").into();
    if let Some(mismatch) = mismatch {
        report["differs_at"] = mismatch.tick().into();
        bail!("the replay is not verified: {mismatch}");
    }
    report["verified"] = true.into();

    let mut rows = Vec::new();
    for claim @ Claim { score, tally, time, .. } in &header.claims {
        let time = time.map(|time| format!(", time {time:.2} s")).unwrap_or_default();
        rows.push(("result", format!("{}: score {score:.2}, tally {tally}{time}", name_in(claim))));
    }
    let start = match file.is_from_start() {
        true => "the start of its match".into(),
        false => format!("a checkpoint at tick {}, which is taken on trust", header.first_tick),
    };
    rows.extend([
        ("runs from", start),
        ("ticks", ticks.to_string()),
        ("checksum", format!("{checksum:08x}")),
    ]);
    Ok(table(&format!("Verified: these inputs give this result under {}.", describe(&name, ours)), &rows))
}

/// Runs the rules on a thread of their own, so that neither a panic nor an endless tick keeps the reason from being given.
fn run_within_limit(verify: Verify, file: Arc<ReplayFile>) -> Result<Verdict> {
    let reached = Arc::new(AtomicU32::new(file.header.first_tick));
    let ((sender, verdict), progress) = (mpsc::channel(), reached.clone());
    std::thread::spawn(move || sender.send(verify(&file, &progress)));
    let outcome = verdict.recv_timeout(TIME_LIMIT);
    let tick = reached.load(Ordering::Relaxed);
    match outcome {
        Ok(verdict) => verdict.context("the replay cannot be run"),
        Err(RecvTimeoutError::Disconnected) => Err(anyhow!("the rules panicked after tick {tick}")),
        Err(RecvTimeoutError::Timeout) => {
            Err(anyhow!("the replay had reached only tick {tick} after {} s", TIME_LIMIT.as_secs()))
        }
    }
}

fn describe(game: &str, RulesId { version, fingerprint }: RulesId) -> String {
    let fingerprint = fingerprint.map(|sum| format!(" (fingerprint {sum:08x})")).unwrap_or_default();
    format!("{game} rules {version}{fingerprint}")
}
