//! Why the relay closes a connection.

/// The WebSocket close codes that the relay sends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CloseCode {
    /// The relay is stopping, and the client should connect again.
    Restarting = 1001,
    /// A frame broke the WebSocket protocol.
    BrokenFrame = 1002,
    /// A text message or a close reason was not UTF-8.
    NotUtf8 = 1007,
    /// A message was too long.
    Oversized = 1009,
    /// The relay is at one of its limits, and may have room later.
    Busy = 1013,
    /// A message could not be decoded.
    Malformed = 4000,
    /// The client has another protocol or other rules than the relay.
    Versions = 4001,
    /// The relay does not have the game.
    UnknownGame = 4002,
    /// A spectator asked for a room that is not open.
    NoRoom = 4003,
    /// The room has no free seat, or takes no more spectators.
    Full = 4004,
    /// Another connection has taken the seat with the same token.
    Replaced = 4005,
    /// The room's name is not allowed.
    BadRoom = 4006,
    /// The client sent messages too quickly.
    Flooding = 4007,
    /// The client has stopped sending or reading.
    Stalled = 4008,
    /// The relay stores all the worlds that it may.
    NoMoreWorlds = 4009,
    /// The stored world cannot be opened.
    BadWorld = 4010,
    /// The level that the client brought was refused.
    BadLevel = 4011,
    /// The room's owner has sent the client out.
    Kicked = 4012,
    /// No private room has that code.
    NoSuchCode = 4013,
    /// The client's address has tried too many wrong codes.
    Guessing = 4014,
    /// The page's origin is not allowed.
    Origin = 4015,
    /// The game's rules panicked, which ended the room.
    Crashed = 4016,
    /// The room is on another relay, whose address the client has just been sent.
    Elsewhere = 4017,
    /// The world is stored on a relay of the cluster that cannot be reached now.
    Away = 4018,
    /// The client's ticket was refused, or the relay requires one and the client has none.
    BadTicket = 4019,
    /// The room takes no newcomers, or none from the client's address.
    Closed = 4020,
    /// The host's own code has refused the join. The reason is for the player to read.
    Refused = 4021,
    /// The host or a moderator has banned the client's id or address. The reason says until when.
    Banned = 4022,
    /// The host or a moderator has closed the room, or deleted its world.
    Ended = 4023,
    /// The client's address holds its whole share of rooms.
    OverShare = 4024,
    /// The room's name has one of the host's blocked words in it.
    BlockedName = 4025,
    /// A socket was not added to the connection whose key it showed. That connection goes on without it.
    NotAdded = 4026,
}

/// A reason to close a connection: the close code, and the sentence that is sent with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fault(pub CloseCode, pub &'static str);

impl Fault {
    /// A message is longer than [`MAX_CLIENT_MESSAGE_BYTES`](super::MAX_CLIENT_MESSAGE_BYTES).
    pub const OVERSIZED: Fault = Fault(CloseCode::Oversized, "a message is longer than 2048 bytes");
    /// The same token came in on another connection.
    pub const REPLACED: Fault = Fault(CloseCode::Replaced, "another tab has taken this seat");
}
