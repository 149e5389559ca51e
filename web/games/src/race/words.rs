//! Race's text, in English and Japanese.

use warpback_core::{Game, Seat, Standing};
use warpback_games::race::{Entry, Race};
use warpback_web::{GameOver, Lang, Text, format_time};

const BOTS: [(&str, &str); 8] = [
    ("Gale", "ハヤテ"),
    ("Comet", "スイセイ"),
    ("Swift", "ツバメ"),
    ("Ember", "ホムラ"),
    ("Otter", "カワウソ"),
    ("Dart", "ヤジリ"),
    ("Plum", "ウメ"),
    ("Bolt", "イナズマ"),
];

pub fn text(lang: Lang) -> Text {
    lang.pick(
        Text::new("Race", "↑ drives, ↓ brakes, ← → steer. Hold Space to drift, let go to boost. X: back on the road. C: courses.")
            .touch("Left thumb steers. Hold Drift in a bend, let go to boost.", &["Gas", "Brake", "Drift"])
            .columns("Points", "Lap")
            .time("Best lap"),
        Text::new("レース", "↑で加速、↓でブレーキ、←→でハンドル。スペースでドリフト、離すとブースト。Xで復帰、Cでコース選択。")
            .touch("左でハンドル。カーブでドリフト、離すとブースト。", &["アクセル", "ブレーキ", "ドリフト"])
            .columns("得点", "周")
            .time("ベストラップ"),
    )
}

pub fn bot_name(seat: Seat, lang: Lang) -> String {
    let ((english, japanese), round) = (BOTS[seat.index() % BOTS.len()], seat.index() / BOTS.len());
    let number = if round == 0 { String::new() } else { format!(" {}", round + 1) };
    lang.pick([english, &number, " (bot)"], [japanese, &number, "(ボット)"]).concat()
}

pub fn time(ticks: u32) -> String {
    format_time(f64::from(ticks) / f64::from(Race::TICK_HZ))
}

pub fn ordinal(rank: u32, lang: Lang) -> String {
    let ending = match (rank % 10, rank / 10) {
        (_, 1) => "th",
        (1, _) => "st",
        (2, _) => "nd",
        (3, _) => "rd",
        _ => "th",
    };
    format!("{rank}{}", lang.pick(ending, "位"))
}

pub fn lap(lap: u8, laps: u8, lang: Lang) -> String {
    format!("{} {lap}/{laps}", lang.pick("Lap", "ラップ"))
}

pub fn best(ticks: u32, lang: Lang) -> String {
    format!("{} {}", lang.pick("Best", "ベスト"), time(ticks))
}

/// Writes the seconds by which a driver is behind a ghost, or ahead of it.
pub fn gap(seconds: f32) -> String {
    let hundredths = (seconds.abs() * 100.0).round() as u32;
    format!("{}{}.{:02}", if seconds > 0.0 { "+" } else { "−" }, hundredths / 100, hundredths % 100)
}

pub fn last_lap(lang: Lang) -> &'static str {
    lang.pick("Last lap!", "ファイナルラップ！")
}

pub fn waiting(lang: Lang) -> &'static str {
    lang.pick("Hit the gas to start the race", "アクセルでレース開始")
}

pub fn late(lang: Lang) -> &'static str {
    lang.pick("You are in the next race", "次のレースから参加します")
}

pub fn wrong_way(lang: Lang) -> &'static str {
    lang.pick("WRONG WAY", "逆走中！")
}

pub fn stuck(lang: Lang) -> &'static str {
    lang.pick("Stuck? Keep the gas down for a tow", "アクセルを押し続けると復帰します")
}

pub fn closing(seconds: u32, lang: Lang) -> String {
    lang.pick(format!("The race ends in {seconds} s"), format!("レース終了まで{seconds}秒"))
}

pub fn others_racing(lang: Lang) -> &'static str {
    lang.pick("Finished! Waiting for the others", "ゴール！ほかの人を待っています")
}

pub fn result_heads(lang: Lang) -> [&'static str; 4] {
    lang.pick(["#", "Driver", "Time", "Best lap"], ["#", "ドライバー", "タイム", "ベスト"])
}

pub fn game_over(standing: Standing, entry: Option<&Entry>, is_time_trial: bool, lang: Lang) -> GameOver {
    if is_time_trial {
        let best = entry.and_then(|entry| entry.best_lap).map(|ticks| best(ticks, lang));
        let headline = lang.pick("Time trial over", "タイムアタック終了");
        return GameOver::new(headline, best.clone().unwrap_or_default()).won(best.is_some());
    }
    let next =
        lang.pick("The next race starts when everyone is ready.", "全員の準備ができたら次のレースです。");
    let Some((rank, ticks)) = standing.rank.zip(entry.and_then(|entry| entry.time)) else {
        return GameOver::new(lang.pick("Out of time", "時間切れ"), next);
    };
    let headline = match rank {
        1 => lang.pick("You win!", "優勝！").into(),
        _ => {
            lang.pick(format!("You came {}", ordinal(rank, lang)), format!("{}でゴール", ordinal(rank, lang)))
        }
    };
    GameOver::new(headline, format!("{}{} {next}", time(ticks), lang.pick(".", "。"))).won(rank <= 3)
}
