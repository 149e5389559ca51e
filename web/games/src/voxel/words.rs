//! Voxel's text, in English and Japanese.

use warpback_core::{Seat, Standing};
use warpback_web::{GameOver, Lang, Text};

const BLOCKS: [(&str, &str); 9] = [
    ("Planks", "板"),
    ("Brick", "レンガ"),
    ("Stone", "石"),
    ("Log", "丸太"),
    ("Glass", "ガラス"),
    ("Tiles", "かわら"),
    ("Lantern", "ちょうちん"),
    ("Grass", "草"),
    ("Blossom", "さくら"),
];
const BOTS: [(&str, &str); 4] = [("Fern", "シダ"), ("Moss", "コケ"), ("Flint", "ヒウチ"), ("Reed", "アシ")];

pub fn text(lang: Lang) -> Text {
    lang.pick(
        Text::new(
            "Voxel",
            "Click to look about. WASD walks, Space jumps. Left click digs and hits, right click builds, 1 to 9 picks. G shows your ghost.",
        )
        .touch("Left thumb walks, right thumb looks. Dig, build, and mind the zombies!", &["Jump", "Dig", "Build"])
        .columns("Zombies", "Blocks"),
        Text::new(
            "ボクセル",
            "クリックで視点操作。WASDで歩く、スペースでジャンプ。左クリックで掘る・攻撃、右クリックで置く、1〜9で選ぶ。Gでゴースト。",
        )
        .touch("左で歩く、右で見まわす。掘って、作って、ゾンビに注意！", &["ジャンプ", "掘る", "置く"])
        .columns("ゾンビ", "ブロック"),
    )
}

pub fn block(slot: usize, lang: Lang) -> &'static str {
    lang.pick(BLOCKS[slot].0, BLOCKS[slot].1)
}

pub fn bot_name(seat: Seat, lang: Lang) -> String {
    let (english, japanese) = BOTS[seat.index() % BOTS.len()];
    lang.pick([english, " (bot)"], [japanese, "(ボット)"]).concat()
}

pub fn slew(lang: Lang) -> &'static str {
    lang.pick("Zombie down!", "ゾンビ撃破！")
}

pub fn read_only(lang: Lang) -> &'static str {
    lang.pick("Read-only. Stuck? Hold dig to start again", "閲覧専用です。「掘る」長押しでやり直し")
}

pub fn cut_off(lang: Lang) -> &'static str {
    lang.pick("No connection, so you cannot build or dig", "接続が切れているため、編集できません")
}

pub fn full(lang: Lang) -> &'static str {
    lang.pick(
        "This world is full: only changed blocks can change",
        "変更数が上限です。変更済みの場所だけ編集できます",
    )
}

pub fn ghost(metres: f32, lang: Lang) -> String {
    let tenths = (metres * 10.0) as u32;
    format!("{} {}.{} m", lang.pick("Your ghost is behind by", "ゴーストとの距離"), tenths / 10, tenths % 10)
}

pub fn game_over(standing: Standing, [has_given_up, has_fallen]: [bool; 2], lang: Lang) -> GameOver {
    let headline = match has_fallen {
        _ if has_given_up => lang.pick("Back to the meadow", "草原にもどろう"),
        true => lang.pick("You fell too far", "高いところから落ちた"),
        false => lang.pick("The zombies got you", "ゾンビにやられた"),
    };
    let kills = standing.score as u32;
    let plural = if kills == 1 { "" } else { "s" };
    // A world may have no zombies, so a count of none is left out.
    let count = match kills {
        0 => String::new(),
        _ => lang.pick(format!("{kills} zombie{plural} down. "), format!("ゾンビ撃破{kills}。")),
    };
    GameOver::new(headline, count + lang.pick("What you built stays.", "作ったものは残ります。"))
}
