//! A new socket's first message: who is this, and where do they want to go?

use crate::{
    cluster::{self, Placement, Referral, Seeker},
    limits::admission::{ALL_CLIENTS, Peer},
    net::socket::{Received, Socket},
    room_names::as_code,
    rooms::table::{Directory, Visitor, is_public},
};
use hyper::upgrade::OnUpgrade;
use std::{future::poll_fn, time::Duration};
use unicode_normalization::UnicodeNormalization;
use warpback_core::{
    Level,
    driver::{CloseCode, Fault, Hello, JoinRequest, TextCleaner},
};

const HELLO_TIMEOUT: Duration = Duration::from_secs(10);
const MAX_ROOM_NAME: usize = 32;
const OTHER_ORIGIN: Fault =
    Fault(CloseCode::Origin, "this page's origin is not among the relay's allowed_origins");

pub async fn receive(
    upgrade: OnUpgrade,
    peer: Peer,
    referral: Referral,
    is_allowed: bool,
    directory: Directory,
) {
    let Some(mut socket) = Socket::accept(upgrade, peer).await else { return };
    let place = if is_allowed { directory.admission().join(&socket.peer) } else { Err(OTHER_ORIGIN) };
    match place {
        Ok(place) => socket.place = Some(place),
        Err(ALL_CLIENTS) if matches!(referral, Referral::None | Referral::Anew) => {
            return directory.pass_on(socket, &referral, ALL_CLIENTS);
        }
        Err(fault) => return directory.close_socket(socket, Some(fault)),
    }
    let received = tokio::select! {
        received = poll_fn(|context| socket.poll_receive(context)) => received,
        () = tokio::time::sleep(HELLO_TIMEOUT) => Received::Fault(Fault(CloseCode::Stalled, "no greeting came")),
        () = directory.closing() => Received::Fault(crate::rooms::table::RESTARTING),
    };
    let wish = match received {
        Received::Message(bytes) => read(&bytes),
        Received::PingOrPong => Err(Fault(CloseCode::Malformed, "the first message is not a greeting")),
        Received::Fault(fault) => Err(fault),
        Received::Gone => return,
    };
    let (hello, request) = match wish {
        Ok(wish) => wish,
        Err(fault) => return directory.close_socket(socket, Some(fault)),
    };
    match find_game(&hello, &directory) {
        Ok(game) => route(socket, game, request, referral, directory).await,
        Err(fault) => match cluster::forward(&directory, &hello, request.room.as_deref()) {
            Some(directions) => directory.send_on(socket, &directions),
            None => directory.close_socket(socket, Some(fault)),
        },
    }
}

/// Takes a visitor to a room here, or sends them to the relay that has theirs.
pub async fn route(
    socket: Socket,
    game: usize,
    mut request: JoinRequest,
    referral: Referral,
    directory: Directory,
) {
    if matches!(referral, Referral::Matched(_) | Referral::Anew) {
        request.room = None;
    }
    let address = socket.peer.address;
    let placed = async {
        let place = Seeker::new(&directory, game, &request, &referral).await?.place(address).await?;
        let is_here = matches!(place, Placement::Here { .. });
        Ok((place, if is_here { prepare_level(game, &mut request, &directory).await? } else { None }))
    };
    match placed.await {
        Ok((Placement::Here { room, is_stored }, level)) => {
            request.room.take_if(|asked| *asked != room);
            directory.admit((game, room), Visitor { socket, request, level, is_stored });
        }
        Ok((Placement::There(directions), _)) => directory.send_on(socket, &directions),
        Err(fault) => directory.close_socket(socket, Some(fault)),
    }
}

/// A public room's level is the relay's to choose.
async fn prepare_level(
    game: usize,
    request: &mut JoinRequest,
    directory: &Directory,
) -> Result<Option<Level>, Fault> {
    let has_say = !request.spectate && request.room.as_deref().is_some_and(|room| !is_public(room));
    match directory.games()[game].levels.as_ref().zip(request.level.take().filter(|_| has_say)) {
        Some((levels, spec)) => levels.prepare(spec).await.map(Some),
        None => Ok(None),
    }
}

fn read(bytes: &[u8]) -> Result<(Hello, JoinRequest), Fault> {
    let (hello, mut request) = Hello::parse(bytes)?;
    request.room = request.room.as_deref().map(room_name).transpose()?;
    Ok((hello, request))
}

fn find_game(hello: &Hello, directory: &Directory) -> Result<usize, Fault> {
    let game = directory.games().iter().position(|game| game.name == hello.game);
    let game = game.ok_or(Fault(CloseCode::UnknownGame, "this relay does not have that game"))?;
    if directory.games()[game].rules != hello.rules {
        return Err(Fault(CloseCode::Versions, "the page and the relay were built from different rules"));
    }
    Ok(game)
}

/// Friends meet however they type a name: in any case, and in full or half width.
pub fn room_name(typed: &str) -> Result<String, Fault> {
    let name = TextCleaner::NATIVE.clean(&typed.nfkc().collect::<String>().to_lowercase(), MAX_ROOM_NAME + 1);
    if name.is_empty() || TextCleaner::NATIVE.clean(&name, MAX_ROOM_NAME) != name {
        return Err(Fault(CloseCode::BadRoom, "a room's name must have 1 to 32 visible characters"));
    }
    Ok(as_code(&name).unwrap_or(name))
}
