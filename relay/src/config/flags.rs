//! Lays the command line and the environment over the settings file.

use super::settings::Config;
use clap::{ArgMatches, Args, Command, FromArgMatches, parser::ValueSource};
use std::path::Path;

/// The settings that flags and variables gave. Flatten it into a command to give that command a flag for each setting.
///
/// It keeps clap's matches and not a [`Config`], which could not say which values were given and which are defaults.
pub struct ConfigFlags(ArgMatches);

impl ConfigFlags {
    /// Returns the settings from the file, or the defaults, with these flags and variables laid over them.
    pub fn over_file(&self, path: Option<&Path>) -> anyhow::Result<Config> {
        let mut config = Config::from_file(path)?;
        config.update_from_arg_matches(&self.0)?;
        Ok(config)
    }
}

impl Args for ConfigFlags {
    fn augment_args(command: Command) -> Command {
        let settings = Config::augment_args(Command::new("settings"));
        // Each help text states its default in words. Without an order of their own, the flags follow the command's.
        let flags =
            settings.get_arguments().map(|flag| flag.clone().hide_default_value(true).display_order(None));
        command.args(flags)
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for ConfigFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut given = matches.clone();
        for id in matches.ids().map(clap::Id::as_str) {
            // A default must not override the file.
            if matches.value_source(id) == Some(ValueSource::DefaultValue) {
                given.try_clear_id(id).expect("the id came from these matches");
            }
        }
        Ok(Self(given))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flag_overrides_the_file_and_a_default_does_not() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("warpback.toml");
        let text = "max_rooms = 5\nmax_clients = 6\ndata = 'kept'\ntrusted_proxies = ['10.0.0.1']";
        std::fs::write(&file, text).unwrap();
        let command = ConfigFlags::augment_args(Command::new("test"));
        let matches = command.get_matches_from(["test", "--max-rooms", "2000"]);
        let config = ConfigFlags::from_arg_matches(&matches).unwrap().over_file(Some(&file)).unwrap();
        assert_eq!(config.max_rooms.get(), 2000);
        assert_eq!(config.max_clients.get(), 6);
        assert_eq!(config.max_clients_per_address.get(), 256);
        assert_eq!(config.data, folder.path().join("kept"));
        assert!(config.is_trusted_proxy([10, 0, 0, 1].into()));
    }
}
