//! Values that are checked in the same way in a flag, in the environment and in the file.

use crate::{Arcade, unknown_game};
use serde::de::{Deserialize, Deserializer, Error, Visitor};
use std::{fmt, marker::PhantomData, str::FromStr, sync::OnceLock};

/// One that is written as text.
#[derive(Clone)]
pub struct Text<T>(pub T);

impl<T: FromStr> FromStr for Text<T> {
    type Err = T::Err;

    fn from_str(text: &str) -> Result<Self, T::Err> {
        text.trim().parse().map(Self)
    }
}

impl<'de, T: FromStr<Err = String>> Deserialize<'de> for Text<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        // A fault that a visitor returns has the place of this value, and not that of the list around it.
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

#[derive(Clone)]
pub struct Listen(pub String);

impl FromStr for Listen {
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

/// Neither clap nor serde hands a value its context, and a fault found later would have no flag or line.
static GAMES: OnceLock<Vec<&str>> = OnceLock::new();

pub fn know_games(arcade: &Arcade) {
    GAMES.get_or_init(|| arcade.names());
}

#[derive(Clone)]
pub struct GameName(pub String);

impl FromStr for GameName {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, names) = (text.to_lowercase(), GAMES.get_or_init(Vec::new));
        if names.contains(&name.as_str()) { Ok(Self(name)) } else { Err(unknown_game(text, names)) }
    }
}

pub fn some_games<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Vec<Text<GameName>>>, D::Error> {
    let games = Vec::deserialize(from)?;
    if games.is_empty() { Err(D::Error::custom("name at least one game")) } else { Ok(Some(games)) }
}

#[derive(Clone, serde::Deserialize)]
#[serde(try_from = "i64")]
pub struct Limit(pub usize);

const LIMITS: &str = "give a whole number from 1 to 1000000";

impl TryFrom<i64> for Limit {
    type Error = &'static str;

    fn try_from(number: i64) -> Result<Self, Self::Error> {
        (1..=1_000_000).contains(&number).then_some(Self(number as usize)).ok_or(LIMITS)
    }
}

impl FromStr for Limit {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.trim().parse::<i64>().map_err(|_| LIMITS)?.try_into()
    }
}
