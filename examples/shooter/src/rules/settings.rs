//! The room's options. The kit shows them and checks them, so the rules only read them.

use serde::{Deserialize, Serialize};
use warpback_core::{Choice, RoomOption, Setup};

const SCORE_LIMIT: RoomOption =
    RoomOption::number("limit", "Score limit", 1..=99, 25).japanese("勝利スコア");
const BOTS: RoomOption = RoomOption::switch("bots", "Bots", true).japanese("ボット");
const SKILL: RoomOption =
    RoomOption::choice("skill", "Bots' skill", SKILLS).japanese("ボットの強さ");
const SKILLS: &[Choice] = &[
    Choice::new("normal", "Normal").japanese("ふつう"),
    Choice::new("easy", "Easy").japanese("よわい"),
    Choice::new("hard", "Hard").japanese("つよい"),
];

pub const OPTIONS: &[RoomOption] = &[SCORE_LIMIT, BOTS, SKILL];

/// The values of the room's options.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Settings {
    /// The first team with this many knock-outs wins.
    pub score_limit: u32,
    /// Whether bots play the seats that have no person in them.
    pub has_bots: bool,
    /// How well those shoot.
    pub skill: Skill,
}

/// How well bots shoot.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Skill {
    /// They aim where an enemy is, badly, and often hold their fire.
    Easy,
    /// They allow for a part of an enemy's movement.
    Normal,
    /// They allow for all of it, and seldom hold their fire.
    Hard,
}

impl Settings {
    pub(super) fn new(setup: &Setup) -> Self {
        Self {
            score_limit: setup.number(SCORE_LIMIT).unsigned_abs(),
            has_bots: setup.is_on(BOTS),
            skill: match setup.choice(SKILL) {
                "easy" => Skill::Easy,
                "hard" => Skill::Hard,
                _ => Skill::Normal,
            },
        }
    }
}
