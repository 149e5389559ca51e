//! Types of settings' values, which are checked in the same way in a flag, in a variable and in the file.

use serde::de::{Deserialize, Deserializer, Error, Visitor};
use std::{fmt, marker::PhantomData, ops::Deref, str::FromStr, sync::OnceLock};

/// A value that is written as text and parsed by `T`'s `FromStr`, after the spaces round it are trimmed.
#[derive(Clone)]
pub struct Text<T>(T);

impl<T> Deref for Text<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: FromStr> FromStr for Text<T> {
    type Err = T::Err;

    fn from_str(text: &str) -> Result<Self, T::Err> {
        text.trim().parse().map(Self)
    }
}

impl<'de, T: FromStr<Err = String>> Deserialize<'de> for Text<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        // An error from inside a serde visitor has the position of this value, and not that of the list round it.
        struct Parser<T>(PhantomData<T>);

        impl<T: FromStr<Err = String>> Visitor<'_> for Parser<T> {
            type Value = Text<T>;

            fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
                out.write_str("text in quotes")
            }

            fn visit_str<E: Error>(self, text: &str) -> Result<Text<T>, E> {
                text.parse().map_err(E::custom)
            }
        }
        from.deserialize_str(Parser(PhantomData))
    }
}

/// A host and a port to listen on.
#[derive(Clone)]
pub struct ListenAddress(String);

impl ListenAddress {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromStr for ListenAddress {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.rsplit_once(':') {
            Some((host, port)) if !host.is_empty() && !host.contains('/') && port.parse::<u16>().is_ok() => {
                Ok(Self(text.into()))
            }
            _ => Err(format!("cannot listen on {text:?}: give a host and a port, such as 127.0.0.1:8080")),
        }
    }
}

/// The names of the host's games. They are global because neither clap nor serde hands a parser any context, and an
/// error that was found after parsing could not name its flag or line.
static GAMES: OnceLock<Vec<&str>> = OnceLock::new();

/// Says which names [`GameName`] accepts. Call it once, before any setting is parsed.
pub fn set_game_names(names: Vec<&'static str>) {
    GAMES.get_or_init(|| names);
}

/// Returns the error message for a `name` that is not among the host's games.
pub fn unknown_game(name: &str, names: &[&str]) -> String {
    format!("there is no game called {name:?}; the games are: {}", names.join(", "))
}

/// The name of one of the host's games, which may be typed in any case.
#[derive(Clone)]
pub struct GameName(String);

impl GameName {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromStr for GameName {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let name = text.to_lowercase();
        let names = GAMES.get_or_init(Vec::new);
        if names.contains(&name.as_str()) { Ok(Self(name)) } else { Err(unknown_game(text, names)) }
    }
}

/// Deserializes a list of games, and refuses an empty one.
pub fn at_least_one_game<'de, D: Deserializer<'de>>(
    from: D,
) -> Result<Option<Vec<Text<GameName>>>, D::Error> {
    let games = Vec::deserialize(from)?;
    if games.is_empty() { Err(D::Error::custom("name at least one game")) } else { Ok(Some(games)) }
}

/// A whole number from `LEAST` to 1,000,000.
#[derive(Clone, serde::Deserialize)]
#[serde(try_from = "i64")]
pub struct Limit<const LEAST: i64 = 1>(usize);

impl<const LEAST: i64> Limit<LEAST> {
    fn expected() -> String {
        format!("give a whole number from {LEAST} to 1000000")
    }

    pub fn get(&self) -> usize {
        self.0
    }
}

impl<const LEAST: i64> TryFrom<i64> for Limit<LEAST> {
    type Error = String;

    fn try_from(number: i64) -> Result<Self, Self::Error> {
        (LEAST..=1_000_000).contains(&number).then_some(Self(number as usize)).ok_or_else(Self::expected)
    }
}

impl<const LEAST: i64> FromStr for Limit<LEAST> {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.trim().parse::<i64>().map_err(|_| Self::expected())?.try_into()
    }
}
