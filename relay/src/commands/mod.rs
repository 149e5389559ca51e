//! The command line of every arcade.

mod backup;
mod courses;
mod data_folder;
mod export;
mod load;
mod log;
mod measure;
mod rankings;
pub mod report;
mod serve;
mod sim;
mod worlds;

pub use courses::ReadLevel;
pub use measure::{Measure, Players};

use crate::Arcade;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand, error::ErrorKind};
use std::process::ExitCode;

/// A browser multiplayer arcade. With no command, it serves.
#[derive(Parser)]
#[command(name = "warpback", version, args_conflicts_with_subcommands = true)]
struct Cli<Own: Subcommand> {
    #[command(subcommand)]
    command: Option<Command<Own>>,
    #[command(flatten)]
    serve: serve::Serve,
}

#[derive(Subcommand)]
enum Command<Own: Subcommand> {
    /// Serve the site and run the rooms
    Serve(Box<serve::Serve>),
    /// Write the site as static files
    Export(export::Export),
    /// Measure the netcode with scripted players on simulated links
    Sim(sim::SimCommand),
    /// Measure a running relay with scripted players on real sockets
    Load(load::Load),
    /// List, export, import and delete the stored worlds
    Worlds(worlds::Worlds),
    /// List the top 30, and remove entries
    Rankings(rankings::Rankings),
    /// Copy a relay's data, also while it runs
    Backup(backup::Backup),
    #[command(flatten)]
    Own(Own),
}

#[derive(Subcommand)]
pub enum NoMore {}

pub fn run<Own: Subcommand>(arcade: Arcade, run_own: fn(Own) -> anyhow::Result<()>) -> ExitCode {
    crate::config::set_game_names(arcade.names());
    let parsed = without_the_idle(Cli::<Own>::command(), &arcade).try_get_matches();
    let cli = match parsed.and_then(|matches| Cli::from_arg_matches(&matches)) {
        Ok(cli) => cli,
        Err(help) if matches!(help.kind(), ErrorKind::DisplayHelp | ErrorKind::DisplayVersion) => help.exit(),
        Err(usage) => {
            eprintln!("{}", in_one_line(&usage));
            return ExitCode::from(2);
        }
    };
    // The usual 1,024 files are fewer than one busy room has sockets. A refusal leaves that limit as it was.
    rlimit::increase_nofile_limit(u64::MAX).ok();
    let outcome = match cli.command.unwrap_or(Command::Serve(cli.serve.into())) {
        Command::Serve(serve) => serve.run(arcade),
        Command::Export(export) => export.run(arcade),
        Command::Sim(sim) => arcade.find(sim.game.as_deref()).and_then(|game| game.players.sim(&sim)),
        Command::Load(load) => arcade.find(load.game.as_deref()).and_then(|game| game.players.load(&load)),
        Command::Worlds(worlds) => worlds.run(arcade),
        Command::Rankings(rankings) => rankings.run(&arcade),
        Command::Backup(backup) => backup.run(),
        Command::Own(own) => run_own(own),
    };
    outcome.map_or_else(
        |error| {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

/// Keeps out of the help whatever none of these games has a use for.
fn without_the_idle(command: clap::Command, Arcade { games, .. }: &Arcade) -> clap::Command {
    let (has_worlds, ranks) =
        (games.iter().any(|game| game.has_worlds), games.iter().any(|game| game.scoring.is_some()));
    let has_courses = games.iter().any(|game| game.importer.is_some());
    let courses = |command: clap::Command| {
        command.mut_args(|flag| if flag.get_id() == "courses" { flag.hide(!has_courses) } else { flag })
    };
    courses(command)
        .mut_subcommands(courses)
        .mut_subcommand("worlds", |worlds| worlds.hide(!has_worlds))
        .mut_subcommand("rankings", |rankings| rankings.hide(!ranks))
        .mut_subcommand("backup", |backup| backup.hide(!has_worlds && !ranks))
}

fn in_one_line(usage: &clap::Error) -> String {
    let text = usage.to_string();
    let cause: Vec<_> = text.lines().take_while(|line| !line.is_empty()).map(str::trim).collect();
    // A wrong variable is reported as its flag.
    let flag = text.split("'--").nth(1).and_then(|rest| rest.split([' ', '\'']).next()).unwrap_or_default();
    let variable = format!("WARPBACK_{}", flag.to_uppercase().replace('-', "_"));
    let hint = std::env::var_os(&variable).map_or(String::new(), |_| format!("{variable} is set; "));
    format!("{} ({hint}see --help)", cause.join(" "))
}
