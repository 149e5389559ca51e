//! The values that the wasm sends to the page's script. `www/wasm.d.ts` documents each one. The script reads the names
//! of the fields and the variants, so they must not change.

use crate::{Card, HudPart, connection::State};
use serde::Serialize;
use warpback_core::{
    Part, Seat,
    driver::{Attendee, AttendeeStatus, ChatLine, NewMatch, Role},
    math::Vec3,
};
use wasm_bindgen::JsValue;

pub fn to_js(value: &impl Serialize) -> Result<JsValue, JsValue> {
    Ok(value.serialize(&serde_wasm_bindgen::Serializer::new().serialize_missing_as_null(true))?)
}

#[derive(Serialize)]
pub struct About {
    pub title: &'static str,
    pub how_to_play: HowToPlay,
    pub score_label: &'static str,
    pub tally_label: &'static str,
    pub time_label: &'static str,
    pub buttons: &'static [&'static str],
    pub keys: &'static [&'static [&'static str]],
    pub hud: &'static [HudPart],
    pub warp_threshold: f32,
    #[serde(rename = "looks")]
    pub has_mouse_look: bool,
    #[serde(rename = "points")]
    pub uses_pointer: bool,
    #[serde(rename = "lasts")]
    pub is_persistent: bool,
    #[serde(rename = "roams")]
    pub has_client_side_movement: bool,
    #[serde(rename = "timed")]
    pub ranks_times: bool,
}

#[derive(Serialize)]
pub struct HowToPlay {
    pub keys: &'static str,
    pub touch: &'static str,
}

#[derive(Serialize)]
pub struct Point {
    x: f32,
    y: f32,
    z: f32,
}

impl From<Vec3> for Point {
    fn from(Vec3 { x, y, z }: Vec3) -> Self {
        Self { x, y, z }
    }
}

#[derive(Serialize)]
pub struct Stats {
    pub connection: State,
    pub tick: u32,
    pub players: u32,
    pub seats: u32,
    pub position: Option<Point>,
    pub score: Option<f64>,
    pub rtt_ms: f64,
    pub drift: f32,
    pub warps: u32,
    pub desyncs: u32,
    pub down_bytes: f64,
    pub up_bytes: f64,
    pub loop_hz: u8,
}

/// This is `Row` in `www/wasm.d.ts`.
#[derive(Serialize)]
pub struct ScoreboardRow {
    pub rank: Option<u32>,
    pub seat: Seat,
    pub name: String,
    pub colour: String,
    pub bot: bool,
    pub you: bool,
    pub away: bool,
    pub score: f64,
    pub tally: u32,
    pub position: Option<Point>,
}

/// A line of chat.
#[derive(Serialize)]
pub struct Line {
    player: String,
    name: String,
    seat: Option<Seat>,
    text: String,
}

impl From<ChatLine> for Line {
    fn from(ChatLine { player, name, seat, text }: ChatLine) -> Self {
        Self { player: player.text(), name, seat, text }
    }
}

/// This is `Attendee` in `www/wasm.d.ts`.
#[derive(Serialize)]
pub struct ListedPerson {
    player: String,
    name: String,
    status: AttendeeStatus,
    role: Role,
}

impl From<Attendee> for ListedPerson {
    fn from(Attendee { player, name, status, role }: Attendee) -> Self {
        Self { player: player.text(), name, status, role }
    }
}

/// Something that has happened, for the script's listener. This is `Notice` in `www/wasm.d.ts`.
#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum ScriptNotice {
    Connection {
        state: State,
    },
    Welcome {
        room: String,
        player: String,
        name: String,
        seat: Option<Seat>,
        token: Option<String>,
    },
    Ready,
    Ended {
        reason: &'static str,
        detail: String,
    },
    Join {
        seat: Seat,
        name: String,
        you: bool,
    },
    Leave {
        seat: Seat,
        name: String,
        you: bool,
    },
    Chat(Line),
    History {
        lines: Vec<Line>,
    },
    Renamed {
        player: String,
        before: String,
        name: String,
    },
    Named {
        name: String,
    },
    People {
        after: Option<String>,
        people: Vec<ListedPerson>,
        last: bool,
    },
    Moderation {
        role: Role,
        private: bool,
        quiet: bool,
        closed: bool,
    },
    ChatLimited,
    Hold {
        count: Option<u8>,
    },
    NewMatch {
        cause: NewMatch,
    },
    Lapsed {
        score: f64,
        finished: bool,
    },
    Unsent {
        kept: bool,
    },
    Score {
        score: f64,
    },
    Gameover {
        score: f64,
        tally: u32,
        headline: String,
        summary: String,
    },
    Playing,
    Card {
        card: Option<Card>,
    },
    Notice {
        text: String,
    },
    Service {
        text: String,
    },
    Warp {
        drift: f32,
    },
    Access {
        owner: bool,
        locked: bool,
        unsaved: bool,
        new_key: Option<String>,
    },
    Level {
        #[serde(with = "serde_wasm_bindgen::preserve")]
        level: JsValue,
        id: String,
        refused: bool,
    },
    Time {
        time: f64,
    },
    Save {
        parts: Vec<Part>,
    },
}
