//! `warpback rankings`

use super::{report::Format, settings::DataFolder};
use crate::{
    Arcade,
    records::{Ranked, Records},
};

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
    },
    /// Take a name out of a game's top 30
    Remove {
        /// The game's name
        game: String,
        /// As `list` shows it
        name: String,
    },
}

impl Rankings {
    pub fn run(self, arcade: &Arcade) -> anyhow::Result<()> {
        let game = match &self.action {
            Action::List { game: None } => arcade.find(None)?.name,
            Action::List { game: Some(game) } | Action::Remove { game, .. } => game,
        };
        let records = Records::open(arcade, game, self.data.settings()?.data())?;
        let (heading, entries) = match &self.action {
            Action::List { .. } => ("Entries", records.list(self.level.as_deref())?),
            Action::Remove { name, .. } => ("Removed", records.remove(name, self.level.as_deref())?),
        };
        let line = |Ranked { level, rank, name, score, .. }: &Ranked| {
            format!("\n{level}{rank:>4}{score:>12.2}  {name}")
        };
        let readable =
            format!("{heading}: {}{}", entries.len(), entries.iter().map(line).collect::<String>());
        self.format.print(serde_json::json!({ "entries": entries }), &readable)
    }
}
