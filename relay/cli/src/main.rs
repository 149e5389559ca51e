//! The `warpback` command.

mod backup;
mod course;
mod export;
mod games;
mod load;
mod rankings;
mod report;
mod serve;
mod settings;
mod sim;
mod worlds;

use clap::{Parser, Subcommand, error::ErrorKind};
use std::process::ExitCode;

/// A browser multiplayer arcade. With no command, it serves.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    serve: serve::Serve,
}

#[derive(Subcommand)]
enum Command {
    /// Serve the site and run the rooms
    Serve(Box<serve::Serve>),
    /// Write the site as static files
    Export(export::Export),
    /// Measure the netcode with scripted players on simulated links
    Sim(sim::SimCommand),
    /// Measure a running relay with scripted players on real sockets
    Load(load::Load),
    /// Check a race course, and draw it
    Course(course::CourseCommand),
    /// List, export, import and delete the stored worlds
    Worlds(worlds::Worlds),
    /// List the top 30, and remove entries
    Rankings(rankings::Rankings),
    /// Copy a relay's data, also while it runs
    Backup(backup::Backup),
}

fn main() -> ExitCode {
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(help) if matches!(help.kind(), ErrorKind::DisplayHelp | ErrorKind::DisplayVersion) => help.exit(),
        Err(usage) => {
            let text = usage.to_string();
            let cause: Vec<_> = text.lines().take_while(|line| !line.is_empty()).map(str::trim).collect();
            // A wrong variable is reported as its flag.
            let flag =
                text.split("'--").nth(1).and_then(|rest| rest.split([' ', '\'']).next()).unwrap_or_default();
            let variable = format!("WARPBACK_{}", flag.to_uppercase().replace('-', "_"));
            let hint = std::env::var_os(&variable).map_or(String::new(), |_| format!("{variable} is set; "));
            eprintln!("{} ({hint}see --help)", cause.join(" "));
            return ExitCode::from(2);
        }
    };
    // The usual 1,024 files are fewer than one busy room has sockets. A refusal leaves that limit as it was.
    rlimit::increase_nofile_limit(u64::MAX).ok();
    let outcome = match cli.command.unwrap_or(Command::Serve(cli.serve.into())) {
        Command::Serve(serve) => serve.run(),
        Command::Export(export) => export.run(),
        Command::Sim(sim) => games::run(&sim.game, &sim),
        Command::Load(load) => games::run(&load.game, &load),
        Command::Course(course) => course.run(),
        Command::Worlds(worlds) => worlds.run(),
        Command::Rankings(rankings) => rankings.run(),
        Command::Backup(backup) => backup.run(),
    };
    outcome.map_or_else(
        |error| {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}
