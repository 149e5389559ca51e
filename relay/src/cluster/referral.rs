//! Why a page comes to a relay: the query of the address that another relay gave it. Anyone can forge one, so
//! none of them gets a visitor anything that asking would not.

#[derive(Clone, PartialEq)]
pub enum Referral {
    None,
    /// The room that it asks for is here, or is to be opened here.
    Sent,
    /// A quick match has kept it a place in this room.
    Matched(String),
    /// It could not reach the relay that it was sent to, whose id this is.
    Back(String),
    /// Its public room is closing, so it wants a quick match.
    Anew,
}

impl Referral {
    pub fn from_query(query: &str) -> Self {
        match query {
            "sent" => Self::Sent,
            "anew" => Self::Anew,
            back if back.starts_with("back=") => Self::Back(back["back=".len()..].into()),
            room if crate::rooms::table::is_public(room) => Self::Matched(room.into()),
            _ => Self::None,
        }
    }

    /// One address of a text message, as `Redirects` in the core reads it.
    pub fn to(&self, public_url: &str) -> String {
        let query = match self {
            Self::None => String::new(),
            Self::Sent => "?sent".into(),
            Self::Back(id) => format!("?back={id}"),
            Self::Anew => "?anew".into(),
            Self::Matched(room) => format!("?{room}"),
        };
        format!("{}ws{query} ", public_url.replacen("http", "ws", 1))
    }
}
