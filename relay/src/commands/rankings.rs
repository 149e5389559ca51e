//! `warpback rankings`

use super::{data_folder::DataFolder, program::Program, report::Format};
use crate::storage::leaderboards::{LeaderboardAdmin, RankedEntry};

#[derive(clap::Args)]
pub struct Rankings {
    #[command(subcommand)]
    action: Action,
    /// Only this level's list, by its id
    #[arg(long, global = true, value_name = "ID")]
    level: Option<String>,
    #[command(flatten)]
    data: DataFolder,
    #[command(flatten)]
    format: Format,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Show a game's top 30
    List {
        /// The game's name [default: the first game]
        game: Option<String>,
        /// Show every entry that is kept
        #[arg(long)]
        all: bool,
    },
    /// Take a player out of a game's leaderboard
    Remove {
        /// The game's name
        game: String,
        /// Their id as `list` shows it, or a name to remove everyone who has it
        name: String,
    },
}

impl Rankings {
    pub fn run(self, program: Program) -> anyhow::Result<()> {
        let game = match &self.action {
            Action::List { game: None, .. } => program.find(None)?.entry.name,
            Action::List { game: Some(game), .. } | Action::Remove { game, .. } => game,
        };
        let games = program.into_entries();
        let admin = LeaderboardAdmin::open(&games, game, self.data.config()?.data.as_path())?;
        let (heading, entries) = match &self.action {
            Action::List { all, .. } => ("Entries", admin.list(self.level.as_deref(), *all)?),
            Action::Remove { name, .. } => ("Removed", admin.remove(name, self.level.as_deref())?),
        };
        let ranks_times = games.iter().any(|entry| entry.name == game && entry.ranks_times);
        let shown = if ranks_times { format_time } else { format_score };
        let line = |RankedEntry { level, rank, player, name, score, .. }: &RankedEntry| {
            format!(
                "\n{level}{rank:>4}{:>12}  {:<26}  {name}",
                shown(*score),
                player.as_deref().unwrap_or("no id")
            )
        };
        let readable =
            format!("{heading}: {}{}", entries.len(), entries.iter().map(line).collect::<String>());
        self.format.print(serde_json::json!({ "entries": entries }), &readable)
    }
}

/// Cuts a score to tenths, as the page does, so that nobody is shown more than they reached.
fn format_score(score: f64) -> String {
    // The small term keeps a score that is a hair under a tenth, as floats often are, from losing that tenth.
    let tenths = (score * 10.0 + 1e-6_f64.copysign(score)) as i64;
    (tenths as f64 / 10.0).to_string()
}

/// Writes seconds as `m:ss.hh`, to the nearest hundredth, as the page does.
fn format_time(seconds: f64) -> String {
    let hundredths = (seconds * 100.0).round() as u64;
    format!("{}:{:02}.{:02}", hundredths / 6000, hundredths / 100 % 60, hundredths % 100)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_score_is_cut_to_tenths_and_a_time_has_minutes() {
        let scores = [1193.0 / 60.0, 0.7 + 0.1, 216.0, -1.26, -0.01];
        assert_eq!(scores.map(format_score), ["19.8", "0.8", "216", "-1.2", "0"]);
        assert_eq!([1699.0 / 60.0, 59.999, 605.05].map(format_time), ["0:28.32", "1:00.00", "10:05.05"]);
    }
}
