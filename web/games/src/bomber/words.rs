//! Bomber's text, in English and Japanese.

use warpback_games::bomber::{Board, Fate, Objection, Strength};
use warpback_web::{GameOver, Lang, Text};

pub fn text(lang: Lang) -> Text {
    lang.pick(
        Text::new("Bomber", "Click or arrows: step. Right click or Shift + arrow: bomb. H: rules.")
            .touch("Tap to step. Hold a cell to set a bomb.", &[])
            .columns("Wins", "Fire"),
        Text::new("ボンバー", "クリックか矢印キーで移動。右クリックか Shift＋矢印で爆弾。Hで遊び方。")
            .touch("タップで移動、長押しで爆弾。", &[])
            .columns("勝ち", "火力"),
    )
}

pub fn rules_title(lang: Lang) -> &'static str {
    lang.pick("How to play", "あそびかた")
}

pub fn rules(lang: Lang) -> [&'static str; 3] {
    lang.pick(
        [
            "1. One action a turn: step, or set a bomb beside you. There is no passing.",
            "2. Fuses count turns. Blasts chain, break crates and uncover power-ups.",
            "3. Burn them or box them in: whoever cannot act loses. Late on, the walls close in.",
        ],
        [
            "1. 1ターンに1手。1歩動くか、となりに爆弾を置きます。パスはできません。",
            "2. 導火線はターンで減ります。爆風は連鎖し、木箱をこわしてアイテムを出します。",
            "3. 焼くか、閉じこめれば勝ち。動けなくなったら負けです。終盤は壁がせまってきます。",
        ],
    )
}

pub fn close(lang: Lang) -> &'static str {
    lang.pick("Close", "閉じる")
}

pub fn offline_start(lang: Lang) -> &'static str {
    lang.pick("The ? button has the rules, and stronger bots.", "ルールと強いボットは「?」ボタンから。")
}

pub fn replaces_bot(name: &str, lang: Lang) -> String {
    let rest = lang.pick(
        " has taken the bot's place, so a new game begins.",
        "さんがボットと交代したため、新しい対戦を始めます。",
    );
    [name, rest].concat()
}

pub fn forfeits(name: &str, lang: Lang) -> String {
    [name, lang.pick(" has left, and forfeits the game.", "さんが退出したため、不戦敗になりました。")]
        .concat()
}

pub fn has_left(name: &str, lang: Lang) -> String {
    [name, lang.pick(" has left, so there is no rematch.", "さんが退出したため、再戦はできません。")].concat()
}

pub fn strength(strength: Strength, lang: Lang) -> &'static str {
    lang.pick(["Easy", "Fair", "Hard"], ["よわい", "ふつう", "つよい"])[strength as usize]
}

pub fn bot(of: Strength, lang: Lang) -> String {
    [strength(of, lang), lang.pick(" bot", "ボット")].concat()
}

pub fn offer(lang: Lang) -> &'static str {
    lang.pick("Play a bot", "ボットと対戦")
}

pub fn bomb(lang: Lang) -> &'static str {
    lang.pick("Bomb", "爆弾")
}

pub fn waiting(lang: Lang) -> &'static str {
    lang.pick("Waiting for an opponent", "対戦相手を待っています")
}

pub fn awaiting_rematch(lang: Lang) -> &'static str {
    lang.pick("You asked for a rematch", "再戦を申しこみました")
}

pub fn wants_rematch(name: &str, lang: Lang) -> String {
    [name, lang.pick(" wants a rematch", "が再戦を希望")].concat()
}

pub fn away(name: &str, lang: Lang) -> String {
    [name, lang.pick(" has lost the connection", "の接続が切れています")].concat()
}

pub fn your_turn(lang: Lang) -> &'static str {
    lang.pick("Your turn", "あなたの番")
}

pub fn turn_of(name: &str, lang: Lang) -> String {
    [name, lang.pick("'s turn", "の番")].concat()
}

pub fn wins(name: &str, lang: Lang) -> String {
    [name, lang.pick(" wins", "の勝ち")].concat()
}

pub fn draw(lang: Lang) -> &'static str {
    lang.pick("A draw", "引き分け")
}

pub fn closing(turns: u16, lang: Lang) -> String {
    lang.pick(format!("The walls close in: {turns}"), format!("壁がせまるまで あと{turns}"))
}

pub fn objection(objection: Objection, lang: Lang) -> &'static str {
    match objection {
        Objection::NotYourTurn => lang.pick("Not your turn", "あなたの番ではありません"),
        Objection::NotNextToYou => lang.pick("Pick a cell next to you", "となりのマスを選んでください"),
        Objection::NotFree => lang.pick("That cell is taken", "そのマスはふさがっています"),
        Objection::NoBombsLeft => lang.pick("No bombs left", "爆弾が残っていません"),
    }
}

pub fn game_over(board: &Board, seat: usize, lang: Lang) -> GameOver {
    let Some(winner) = board.winner() else {
        return GameOver::new(draw(lang), lang.pick("It got you both at once.", "相打ちです。"));
    };
    let [lost, won] = match board.fighters[1 - winner].fate {
        Some(Fate::Suffocated) => lang.pick(
            ["You had no move left.", "They had no move left."],
            ["動けなくなりました。", "相手を閉じこめました。"],
        ),
        Some(Fate::Crushed) => lang.pick(
            ["A wall fell on you.", "A wall fell on them."],
            ["壁につぶされました。", "相手が壁につぶされました。"],
        ),
        Some(Fate::Forfeited) => {
            [lang.pick("Your opponent left, and forfeits.", "相手が退出したため、不戦勝です。"); 2]
        }
        _ => lang.pick(
            ["The blast caught you.", "The blast caught them."],
            ["爆風に巻きこまれました。", "爆風が命中しました。"],
        ),
    };
    match winner == seat {
        true => GameOver::new(lang.pick("You win!", "勝利！"), won).won(true),
        false => GameOver::new(lang.pick("You lose", "敗北"), lost),
    }
}
