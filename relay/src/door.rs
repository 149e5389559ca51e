//! A new socket's first message: who is this, and where do they want to go?

use crate::{
    admission::Peer,
    codes::{as_code, is_private},
    directory::{Directory, Visitor, is_public},
    socket::{Heard, Socket},
};
use hyper::upgrade::OnUpgrade;
use std::{future::poll_fn, net::IpAddr, time::Duration};
use unicode_normalization::UnicodeNormalization;
use warpback_core::{
    Level,
    driver::{Cleaner, Fault, Greeting, Refusal, Request},
};

const GREETING_TIMEOUT: Duration = Duration::from_secs(10);
const MAX_ROOM_NAME: usize = 32;
const OTHER_ORIGIN: Fault =
    Fault(Refusal::Origin, "this page's origin is not among the relay's allowed_origins");

pub async fn receive(upgrade: OnUpgrade, peer: Peer, is_allowed: bool, directory: Directory) {
    let Some(mut socket) = Socket::accept(upgrade, peer).await else { return };
    let place = if is_allowed { directory.admission().join(&socket.peer) } else { Err(OTHER_ORIGIN) };
    match place {
        Ok(place) => socket.place = Some(place),
        Err(fault) => return directory.dismiss(socket, Some(fault)),
    }
    let heard = tokio::select! {
        heard = poll_fn(|context| socket.poll_hear(context)) => heard,
        () = tokio::time::sleep(GREETING_TIMEOUT) => Heard::Fault(Fault(Refusal::Stalled, "no greeting came")),
        () = directory.closing() => Heard::Fault(crate::directory::RESTARTING),
    };
    let wish = match heard {
        Heard::Message(bytes) => read(&bytes, &directory),
        Heard::Pulse => Err(Fault(Refusal::Malformed, "the first message is not a greeting")),
        Heard::Fault(fault) => Err(fault),
        Heard::Gone => return,
    };
    let address = socket.peer.address;
    let prepared = async {
        let (game, mut request) = wish?;
        let is_stored = check_name(game, &request, address, &directory).await?;
        Ok((game, prepare_level(game, &mut request, &directory).await?, is_stored, request))
    };
    match prepared.await {
        Ok((game, level, is_stored, request)) => {
            directory.admit(game, Visitor { socket, request, level, is_stored })
        }
        Err(fault) => directory.dismiss(socket, Some(fault)),
    }
}

/// Counts a guess at a code. Returns whether a public or private room is a stored world, which anyone may open.
async fn check_name(
    game: usize,
    request: &Request,
    address: IpAddr,
    directory: &Directory,
) -> Result<bool, Fault> {
    let Some(room) = request.room.as_deref().filter(|room| is_public(room) || is_private(room)) else {
        return Ok(false);
    };
    let is_stored = directory.is_stored(game, room).await;
    if is_private(room) {
        directory.guesses().count(address, is_stored || directory.is_open(game, room))?;
    }
    Ok(is_stored)
}

/// A public room's level is the relay's to choose.
async fn prepare_level(
    game: usize,
    request: &mut Request,
    directory: &Directory,
) -> Result<Option<Level>, Fault> {
    let has_say = !request.spectate && request.room.as_deref().is_some_and(|room| !is_public(room));
    match directory.games()[game].levels.as_ref().zip(request.level.take().filter(|_| has_say)) {
        Some((levels, plan)) => levels.prepare(plan).await.map(Some),
        None => Ok(None),
    }
}

fn read(bytes: &[u8], directory: &Directory) -> Result<(usize, Request), Fault> {
    let (greeting, mut request) = Greeting::parse(bytes)?;
    let game = directory.games().iter().position(|game| game.name == greeting.game);
    let game = game.ok_or(Fault(Refusal::UnknownGame, "this relay does not have that game"))?;
    if directory.games()[game].rules != greeting.rules {
        return Err(Fault(Refusal::Versions, "the page and the relay were built from different rules"));
    }
    request.room = request.room.as_deref().map(room_name).transpose()?;
    Ok((game, request))
}

/// Friends meet however they type a name: in any case, and in full or half width.
pub fn room_name(typed: &str) -> Result<String, Fault> {
    let name = Cleaner::NATIVE.clean(&typed.nfkc().collect::<String>().to_lowercase(), MAX_ROOM_NAME + 1);
    if name.is_empty() || Cleaner::NATIVE.clean(&name, MAX_ROOM_NAME) != name {
        return Err(Fault(Refusal::BadRoom, "a room's name must have 1 to 32 visible characters"));
    }
    Ok(as_code(&name).unwrap_or(name))
}
