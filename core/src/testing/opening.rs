//! Searches for the commands that get a game under way, such as "ready" in a lobby of the game's own making.

use super::{
    Script, mutate,
    play_detector::PlayDetector,
    random_players::{Opening, RandomPlayers, advance},
};
use crate::{
    api::{Dice, Game, GameState, Setup},
    protocol::encode,
};
use std::collections::BTreeMap;

/// How long a game is given to begin by itself, and after some commands.
const UNASKED_SECONDS: u32 = 60;
const ASKED_SECONDS: u32 = 12;
/// How many random commands are drawn, how many different ones are tried alone, and how many are tried in pairs.
const DRAWS: u32 = 1000;
const SINGLES: usize = 32;
const PAIRED: usize = 8;

/// Finds an opening after which play begins, by its `calm_until`. A script is trusted to send its own commands.
pub fn find_opening<G: Game>(setup: &Setup, script: Option<Script<G>>) -> Option<Opening<G>> {
    let start = GameState::<G>::new(setup);
    let attempt = |commands: Vec<G::Command>, seconds: u32| {
        let (mut state, mut detector) = (start.clone(), PlayDetector::default());
        let mut opening = Opening { commands, calm_until: u32::MAX };
        let mut players = RandomPlayers::with_opening(script, opening.clone(), setup.seed());
        while !detector.has_begun() && state.tick < seconds * G::TICK_HZ {
            let changes = players.choose(&state).ok()?;
            advance(&mut state, &changes);
            if state.tick % G::TICK_HZ == 1 % G::TICK_HZ {
                detector.observe(&state);
            }
        }
        opening.calm_until = state.tick;
        detector.has_begun().then_some(opening)
    };
    attempt(Vec::new(), UNASKED_SECONDS).or_else(|| {
        let commands = if script.is_none() { simplest_commands::<G>() } else { Vec::new() };
        let paired = &commands[..commands.len().min(PAIRED)];
        let singles = commands.iter().map(|only| vec![only.clone()]);
        let pairs =
            paired.iter().flat_map(|first| paired.iter().map(|second| vec![first.clone(), second.clone()]));
        singles.chain(pairs).find_map(|commands| attempt(commands, ASKED_SECONDS))
    })
}

/// Lists different commands, those with the smallest fields first, so that every variant comes before a second team's.
fn simplest_commands<G: Game>() -> Vec<G::Command> {
    let mut dice = Dice::new(1);
    let drawn = (0..DRAWS).filter_map(|_| mutate::arbitrary::<G::Command>(&mut dice));
    let by_simplicity = |command: G::Command| {
        let bytes = encode(&command);
        let fields: u32 = bytes.iter().skip(1).map(|byte| u32::from(*byte)).sum();
        ((fields, bytes), command)
    };
    BTreeMap::from_iter(drawn.map(by_simplicity)).into_values().take(SINGLES).collect()
}
