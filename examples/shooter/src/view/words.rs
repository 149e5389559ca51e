//! The text, in English and Japanese.

use crate::rules::{PickupKind, Team};
use warpback_core::{Seat, Standing};
use warpback_web::{Lang, Text};

const BOTS: [(&str, &str); 12] = [
    ("Bolt", "ボルト"),
    ("Rivet", "リベット"),
    ("Gizmo", "ギズモ"),
    ("Cog", "ハグルマ"),
    ("Fuse", "ヒューズ"),
    ("Piston", "ピストン"),
    ("Dynamo", "ダイナモ"),
    ("Tin", "ブリキ"),
    ("Coil", "コイル"),
    ("Spanner", "スパナ"),
    ("Servo", "サーボ"),
    ("Spring", "ゼンマイ"),
];

pub fn text(lang: Lang) -> Text {
    // The second stick fires, so a touch screen needs no buttons.
    lang.pick(
        Text::new("Shooter", "WASD moves, the mouse aims, a click fires.")
            .touch("Left thumb moves. Right thumb aims and fires.", &[])
            .columns("KO", "Down"),
        Text::new("シューター", "WASDで移動、マウスで狙ってクリックで発射。")
            .touch("左の親指で移動、右の親指で狙って発射。", &[])
            .columns("撃破", "ダウン"),
    )
}

pub fn bot_name(seat: Seat, lang: Lang) -> String {
    let (english, japanese) = BOTS[seat.index() % BOTS.len()];
    lang.pick(english, japanese).into()
}

pub fn briefing(team: Team, lang: Lang) -> &'static str {
    match team {
        Team::Red => lang.pick("You are Red. Go!", "あなたは赤チーム。出撃！"),
        Team::Blue => lang.pick("You are Blue. Go!", "あなたは青チーム。出撃！"),
    }
}

pub fn limit(score: u32, lang: Lang) -> String {
    lang.pick(format!("First to {score}"), format!("{score}点先取"))
}

pub fn no_enemy(lang: Lang) -> &'static str {
    lang.pick(
        "The other team has nobody yet",
        "相手チームにはまだ誰もいません",
    )
}

pub fn pickup(kind: PickupKind, lang: Lang) -> &'static str {
    match kind {
        PickupKind::Health => lang.pick("Repaired", "回復"),
        PickupKind::Spread => lang.pick("Triple shot", "3連ショット"),
    }
}

pub fn knockout(by: &str, victim: &str, lang: Lang) -> String {
    lang.pick(
        format!("{by} knocked out {victim}"),
        format!("{by}が{victim}を撃破"),
    )
}

pub fn respawn(seconds: u32, lang: Lang) -> String {
    lang.pick(format!("Back in {seconds}"), format!("復活まで{seconds}秒"))
}

pub fn result(winner: Option<Team>, lang: Lang) -> &'static str {
    match winner {
        Some(Team::Red) => lang.pick("Red wins!", "赤チームの勝利！"),
        Some(Team::Blue) => lang.pick("Blue wins!", "青チームの勝利！"),
        None => lang.pick("A draw", "引き分け"),
    }
}

pub fn summary([red, blue]: [u32; 2], standing: Standing, lang: Lang) -> String {
    let (knockouts, downs) = (standing.score as u32, standing.tally);
    lang.pick(
        format!("Red {red}, Blue {blue}. You: {knockouts} KO, {downs} down."),
        format!("赤 {red} 対 青 {blue}。あなたは撃破{knockouts}、ダウン{downs}。"),
    )
}
