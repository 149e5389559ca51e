//! Snake's text, in English and Japanese.

use warpback_core::Standing;
use warpback_web::{GameOver, Lang, Text};

pub fn text(lang: Lang) -> Text {
    lang.pick(
        Text::new("Snake", "Steer with the mouse or ← →. Click or Space dashes. Make them run into you.")
            .touch("Drag to steer, hold Dash. Make them run into you!", &["Dash"])
            .columns("Length", "Kills"),
        Text::new("スネーク", "マウスか ← → で曲がる、クリックかスペースでダッシュ。相手をぶつけさせよう！")
            .touch("ドラッグで曲がる、ダッシュで加速。相手をぶつけさせよう！", &["ダッシュ"])
            .columns("長さ", "撃破"),
    )
}

pub fn rank(rank: u32, count: u32, lang: Lang) -> String {
    lang.pick(format!("Rank {rank} of {count}"), format!("{count}匹中 {rank}位"))
}

pub fn kill(victim: &str, lang: Lang) -> String {
    lang.pick(["Got ", victim, "!"], ["", victim, "を撃破！"]).concat()
}

pub fn game_over(standing: Standing, killer: Option<&str>, lang: Lang) -> GameOver {
    let headline = match killer {
        Some(killer) => lang.pick(["You ran into ", killer], [killer, "にぶつかった"]).concat(),
        None => lang.pick("You hit the wall", "壁にぶつかった").into(),
    };
    let (length, kills) = (standing.score as u32, standing.tally);
    let plural = if kills == 1 { "" } else { "s" };
    let summary =
        lang.pick(format!("Length {length}, {kills} kill{plural}"), format!("長さ{length}、撃破{kills}"));
    GameOver::new(headline, summary)
}

pub fn faded(lang: Lang) -> &'static str {
    lang.pick("Safe for now. Steer to go", "いまは安全です。操作でスタート")
}
