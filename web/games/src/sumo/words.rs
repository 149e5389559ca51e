//! Sumo's text, in English and Japanese.

use warpback_core::{Seat, Standing};
use warpback_web::{GameOver, Lang, Text, format_tenths};

/// The bots' ring names.
const BOTS: [(&str, &str); 16] = [
    ("Mochi", "もち丸"),
    ("Daifuku", "大福山"),
    ("Dango", "だんご錦"),
    ("Azuki", "あずき海"),
    ("Yuzu", "ゆず嵐"),
    ("Tofu", "とうふ岳"),
    ("Miso", "みそ乃花"),
    ("Udon", "うどん川"),
    ("Kinako", "きなこ富士"),
    ("Wasabi", "わさび竜"),
    ("Nori", "のり風"),
    ("Senbei", "せんべい島"),
    ("Matcha", "まっ茶里"),
    ("Ramen", "らーめん王"),
    ("Goma", "ごま鵬"),
    ("Taiyaki", "たいやき灘"),
];

/// The score is seconds in the ring, or wins in a room that plays in rounds, so its label fits both.
pub fn text(lang: Lang) -> Text {
    lang.pick(
        Text::new("Sumo", "Arrows push, Space is turbo. Knock the others off and stay on.")
            .touch("Drag to push, hold Turbo to charge. Stay on!", &["Turbo"])
            .columns("Score", "KO"),
        Text::new("すもう", "矢印キーで押す、スペースでターボ。相手を落として生き残れ！")
            .touch("ドラッグで押す、ターボで突進。落ちるな！", &["ターボ"])
            .columns("得点", "白星"),
    )
}

pub fn bot_name(seat: Seat, lang: Lang) -> String {
    let (english, japanese) = BOTS[seat.index() % BOTS.len()];
    let junior = if seat.index() < BOTS.len() { "" } else { lang.pick(" Jr", "二世") };
    [lang.pick(english, japanese), junior].concat()
}

pub fn fall(victim: &str, by: Option<&str>, lang: Lang) -> String {
    match by {
        Some(by) => lang.pick([by, " pushed out ", victim, ""], [by, "が", victim, "を押し出し"]).concat(),
        None => [victim, lang.pick(" stepped out", "の勇み足")].concat(),
    }
}

pub fn game_over(standing: Standing, by: Option<&str>, lang: Lang) -> GameOver {
    let headline = match by {
        Some(by) => lang.pick(["Pushed out by ", by], [by, "に押し出された"]).concat(),
        None => lang.pick("You stepped out", "勇み足！").into(),
    };
    let (time, count) = (format_tenths(standing.score), standing.tally);
    let plural = if count == 1 { "" } else { "s" };
    let summary = lang.pick(
        format!("{time} s in the ring, {count} knock-out{plural}"),
        format!("土俵に{time}秒、白星{count}"),
    );
    GameOver::new(headline, summary)
}

pub fn lifted(lang: Lang) -> &'static str {
    lang.pick("Safe for now. Move to drop in", "いまは安全です。動くと土俵入り")
}

pub fn left(count: usize, lang: Lang) -> String {
    lang.pick(format!("{count} left"), format!("残り{count}人"))
}

pub fn move_to_start(lang: Lang) -> &'static str {
    lang.pick("Move to start the round", "動くと取組開始")
}

pub fn next_round(lang: Lang) -> &'static str {
    lang.pick("You are in the next round", "次の取組から参加します")
}

pub fn out(lang: Lang) -> &'static str {
    lang.pick("You are out until the next round", "次の取組まで観戦します")
}

pub fn shrinking(lang: Lang) -> &'static str {
    lang.pick("The ring is shrinking!", "土俵がちぢむ！")
}

pub fn practice(lang: Lang) -> &'static str {
    lang.pick("Practice: there is nobody to push", "相手がいないので稽古です")
}

pub fn practice_over(lang: Lang) -> GameOver {
    GameOver::new(
        lang.pick("Practice is over", "稽古終了"),
        lang.pick("A round needs a rival: a friend, or bots.", "取組には友だちかボットが必要です。"),
    )
}

pub fn round_won(lang: Lang) -> &'static str {
    lang.pick("You win the round!", "あなたの勝ち！")
}

pub fn round_lost(winner: &str, lang: Lang) -> String {
    [winner, lang.pick(" wins the round", "の勝ち")].concat()
}

pub fn round_drawn(lang: Lang) -> &'static str {
    lang.pick("Nobody wins the round", "勝負なし")
}

pub fn round_summary(standing: Standing, lang: Lang) -> String {
    let (place, wins) = (standing.rank.unwrap_or(1), standing.score as u32);
    let plural = if wins == 1 { "" } else { "s" };
    lang.pick(format!("Place {place}. You have {wins} win{plural}."), format!("{place}位、通算{wins}勝"))
}
