//! The cards that the page shows beside the board: the rules, and the choice of a bot.

use super::{input::STRENGTHS, words};
use warpback_web::{Card, Lang};

/// The card for a player who is waiting for an opponent. `pick` is the bot that is selected with the keys.
pub fn waiting(pick: usize, lang: Lang) -> Card {
    with_rules(Card::new(words::waiting(lang)), lang).choices(words::offer(lang), &bots(lang), Some(pick))
}

/// The card for a player whose game is over, and who has no person to play again.
pub fn next_opponent(pick: usize, lang: Lang) -> Card {
    Card::new("").choices(words::offer(lang), &bots(lang), Some(pick))
}

/// The card for a player who has asked for the rules. `bot` is the current bot, while it can still be changed.
pub fn rules(bot: Option<usize>, lang: Lang) -> Card {
    let card = with_rules(Card::new(words::rules_title(lang)), lang);
    let [easy, fair, hard] = bots(lang);
    match bot {
        Some(_) => card.choices(words::offer(lang), &[easy, fair, hard, words::close(lang)], bot),
        None => card.choices("", &[words::close(lang)], None),
    }
}

fn with_rules(card: Card, lang: Lang) -> Card {
    words::rules(lang).into_iter().fold(card, Card::paragraph)
}

fn bots(lang: Lang) -> [&'static str; 3] {
    STRENGTHS.map(|strength| words::strength(strength, lang))
}
