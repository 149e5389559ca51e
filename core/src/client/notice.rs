//! What a client tells its driver.

use crate::{
    api::{Game, Seat, Standing},
    protocol::{Access, ChatLine, Moderation, NewMatch, PeoplePage, Person, PlayerId},
};

/// Something that has happened, for the page to show.
#[allow(missing_docs, reason = "the fields are named for what they hold")]
pub enum Notice<G: Game> {
    /// The room has let this client in. A spectator has no seat and no token.
    Welcome { room: String, player: PlayerId, name: String, seat: Option<Seat>, token: Option<String> },
    /// Someone has taken a seat. This includes the player, but not those who were there before them.
    Joined(Person),
    /// Someone's seat has been freed.
    Left(Person),
    /// Someone who has a seat has changed their name, which was `before`.
    Renamed { before: String, person: Person },
    /// This client's own name is now this.
    OwnName(String),
    /// This is the page of the list of people that was asked for.
    People(PeoplePage),
    /// Someone has said something.
    Chat(ChatLine),
    /// These are the room's last lines of chat. They come with each welcome.
    History(Vec<ChatLine>),
    /// This is how the room is moderated. It comes with each welcome, and whenever it changes.
    Moderation(Moderation),
    /// The player's last line of chat was over the rate limit, and was dropped.
    ChatLimited,
    /// The player's confirmed score has reached another whole number.
    Score(f64),
    /// The player's run has a new best time.
    Time(f64),
    /// The player's run has ended.
    GameOver(Standing),
    /// The player's run is no longer over: the next has begun, or they have no standing until it does.
    Playing,
    /// The player has warped, after drifting this far.
    Warp(f32),
    /// The confirmed state was found not to be the room's at this tick, and a snapshot has been asked for.
    Desync(u32),
    /// This is what the player may do in a persistent world. It comes with each welcome, and whenever it changes.
    Access(Access),
    /// The room has sent its level. `was_refused` says that the player had asked for another.
    Level { was_refused: bool },
    /// These are the room's options, as a canonical query. They come with each welcome and each change, in a game that has
    /// any. `was_refused` says that the player had asked for others.
    Options { options: String, was_refused: bool },
    /// A room that was resumed is standing still, and shows this count. It is 0 while the room waits for its players,
    /// and `None` once play goes on.
    Hold(Option<u8>),
    /// The player's match could not go on, so their seat is in a new one.
    NewMatch(NewMatch),
    /// The player's last seat ran out while they were away, and its run ended like this.
    Lapsed(Standing),
    /// The player has asked for something while there is no connection. It will be sent when there is one if it
    /// `is_kept`, and otherwise too much is waiting already, or the player has come back to another room.
    Unsent { is_kept: bool },
    /// The relay has sent this to the page's script.
    Service(String),
    /// The rules have emitted an event.
    Event(G::Event),
}
