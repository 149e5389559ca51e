//! The `warpback` command.

mod course;
mod games;
mod new;

use std::process::ExitCode;

/// The subcommands that this binary adds to those of every arcade.
#[derive(clap::Subcommand)]
enum Command {
    /// Check a race course, and draw it
    Course(course::CourseCommand),
    /// Start a game of your own
    New(new::New),
}

fn main() -> ExitCode {
    games::arcade().main_with(|command| match command {
        Command::Course(course) => course.run(),
        Command::New(new) => new.run(),
    })
}
