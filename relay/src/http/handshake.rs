//! The handshake takes a request for `/ws` through the WebSocket upgrade and admission control, and reads the page's
//! first message, the hello. That says who the visitor is, and names a game and perhaps a room, which the router finds.
//! Or else it shows a key, with which the socket is added to a connection that is open already.

use super::{
    app_state::AppState,
    origin,
    response::{Response, items_of, reply},
};
use crate::{
    cluster::Referral,
    limits::{Peer, admission::TOO_MANY_CLIENTS, strain::Strain},
    net::{
        socket::{Received, Socket},
        socket_keys::AddedSocket,
    },
    room_names,
    rooms::{LocalRelay, RESTARTING, Router, Visitor, matchmaking::redirect_for_other_game},
};
use base64::{Engine, prelude::BASE64_STANDARD};
use bytes::Bytes;
use hyper::{HeaderMap, Method, StatusCode, header::*, upgrade::OnUpgrade};
use std::{
    future::poll_fn,
    time::{Duration, Instant},
};
use tokio_tungstenite::tungstenite::handshake::derive_accept_key;
use warpback_core::driver::{AddedHello, CloseCode, Fault, Hello, JoinRequest, RulesId};

const HELLO_TIMEOUT: Duration = Duration::from_secs(10);
/// Someone who is over a limit holds a place in the reserve until their hello shows whether they are returning.
const RESERVE_HELLO_TIMEOUT: Duration = Duration::from_secs(2);
const MAX_PINGS_BEFORE_HELLO: u32 = 100;

const OTHER_ORIGIN: Fault =
    Fault(CloseCode::Origin, "this page's origin is not among the relay's allowed_origins");
const NO_HELLO: Fault = Fault(CloseCode::Stalled, "no greeting came");
const NOT_A_HELLO: Fault = Fault(CloseCode::Malformed, "the first message is not a greeting");
/// A relay that is behind makes pages see stalls, and more sockets would put it further behind.
const STRAINED: Fault = Fault(CloseCode::NotAdded, "the relay is too busy for more sockets");

/// Answers `/ws`, and starts a task that does the rest of the handshake.
pub fn upgrade(
    method: Method,
    headers: HeaderMap,
    query: String,
    upgrade: Option<OnUpgrade>,
    peer: Peer,
    app: AppState,
) -> Response {
    let has = |name, wanted: &str| items_of(&headers, name).any(|item| item.eq_ignore_ascii_case(wanted));
    let is_websocket =
        has(CONNECTION, "upgrade") && has(UPGRADE, "websocket") && has(SEC_WEBSOCKET_VERSION, "13");
    let Some(upgrade) = upgrade.filter(|_| method == Method::GET && is_websocket) else {
        let mut refusal = reply(
            StatusCode::UPGRADE_REQUIRED,
            "text/plain",
            "this address takes WebSockets of version 13 only\n",
        )?;
        refusal.headers_mut().insert(UPGRADE, HeaderValue::from_static("websocket"));
        refusal.headers_mut().insert(SEC_WEBSOCKET_VERSION, HeaderValue::from_static("13"));
        return Ok(refusal);
    };
    let is_key = |key: &&HeaderValue| BASE64_STANDARD.decode(key).is_ok_and(|bytes| bytes.len() == 16);
    let Some(key) = headers.get(SEC_WEBSOCKET_KEY).filter(is_key) else {
        return reply(
            StatusCode::BAD_REQUEST,
            "text/plain",
            "Sec-WebSocket-Key must be 16 bytes in base64\n",
        );
    };
    let is_allowed_origin = is_allowed_origin(&headers, &app);
    let referral = Referral::from_query(&query);
    app.router.tasks.clone().spawn(async move {
        let Some(socket) = Socket::accept(upgrade, peer).await else { return };
        // A page cannot read the answer to a refused upgrade, so it is let in this far to be told the reason.
        if is_allowed_origin {
            admit(socket, referral, app).await;
        } else {
            app.router.closer.close(socket, Some(OTHER_ORIGIN));
        }
    });
    hyper::Response::builder()
        .status(StatusCode::SWITCHING_PROTOCOLS)
        .header(CONNECTION, "upgrade")
        .header(UPGRADE, "websocket")
        .header(SEC_WEBSOCKET_ACCEPT, derive_accept_key(key.as_bytes()))
        .body(Bytes::new())
}

/// A page that any relay of the cluster has served is allowed, whatever `allowed_origins` says.
fn is_allowed_origin(headers: &HeaderMap, app: &AppState) -> bool {
    let origin = headers.get(ORIGIN).and_then(|origin| origin.to_str().ok());
    origin::is_allowed(&app.config, headers)
        || origin.is_some_and(|origin| app.router.relay.cluster.state().is_relay_origin(origin))
}

async fn admit(mut socket: Socket, referral: Referral, AppState { router, authenticator, .. }: AppState) {
    let closer = &router.closer;
    let turn_away = |socket, fault| match fault {
        // A page that has been redirected here is not sent on again, or two full relays would pass it back and forth.
        TOO_MANY_CLIENTS if matches!(referral, Referral::None | Referral::Rematch) => {
            closer.redirect_to_others(socket, &referral, TOO_MANY_CLIENTS);
        }
        fault => closer.close(socket, Some(fault)),
    };
    match router.admission.join(&socket.peer) {
        Ok(permit) => socket.permit = Some(permit),
        Err(fault) => return turn_away(socket, fault),
    }
    let message = match receive_first_message(&mut socket, &router.relay).await {
        Ok(Some(message)) => message,
        Ok(None) => return closer.close(socket, None),
        Err(fault) => return turn_away(socket, fault),
    };
    if let Some(hello) = AddedHello::decode(&message) {
        return add_to_connection(socket, hello, &router);
    }
    let (hello, mut request) = match parse_hello(&message) {
        Ok(hello) => hello,
        Err(fault) => return turn_away(socket, fault),
    };
    if let Some(fault) = socket.is_over_limit().filter(|_| !may_be_returning(&hello, &request, &router.relay))
    {
        return turn_away(socket, fault);
    }
    // This comes before any answer that would say which rooms there are.
    let credentials = match authenticator.authenticate(&hello.game, &mut request, socket.peer.address) {
        Ok(credentials) => credentials,
        Err(fault) => return closer.close(socket, Some(fault)),
    };
    let rules = RulesId { version: hello.rules, fingerprint: request.fingerprint };
    match find_game(&hello.game, rules, &router.relay) {
        Ok(game) => router.route(Visitor::new(socket, request, credentials), game, referral).await,
        Err(fault) => {
            match redirect_for_other_game(&router.relay, &hello.game, rules, request.room.as_deref()) {
                Some(redirect) => closer.redirect(socket, &redirect),
                None => closer.close(socket, Some(fault)),
            }
        }
    }
}

/// Hands a socket to the connection whose key it has shown.
fn add_to_connection(mut socket: Socket, AddedHello { key, first_message }: AddedHello, router: &Router) {
    let admitted = router.socket_keys.redeem(key, Instant::now()).and_then(|connection| {
        if *router.relay.table.strain.get() != Strain::None {
            return Err(STRAINED);
        }
        socket.permit = Some(router.admission.add_socket(&socket.peer)?);
        Ok(connection)
    });
    match admitted {
        // If the connection has ended a moment ago, the socket is dropped.
        Ok(connection) => _ = connection.send(AddedSocket { socket, first_message }),
        Err(fault) => router.closer.close(socket, Some(fault)),
    }
}

/// Returns `None` if the page leaves first.
async fn receive_first_message(socket: &mut Socket, relay: &LocalRelay) -> Result<Option<Bytes>, Fault> {
    let (patience, too_late) =
        socket.is_over_limit().map_or((HELLO_TIMEOUT, NO_HELLO), |fault| (RESERVE_HELLO_TIMEOUT, fault));
    let first_message = async {
        for _ in 0..MAX_PINGS_BEFORE_HELLO {
            match poll_fn(|context| socket.poll_receive(context)).await {
                Received::Message(bytes) => return Ok(Some(bytes)),
                Received::PingOrPong => {}
                Received::AskForKey => break,
                Received::Fault(fault) => return Err(fault),
                Received::Closed => return Ok(None),
            }
        }
        Err(NOT_A_HELLO)
    };
    tokio::select! {
        message = first_message => message,
        () = tokio::time::sleep(patience) => Err(too_late),
        () = relay.table.closed() => Err(RESTARTING),
    }
}

/// Reads a hello, and cleans the room's name in it.
fn parse_hello(message: &[u8]) -> Result<(Hello, JoinRequest), Fault> {
    let (hello, mut request) = Hello::parse(message)?;
    request.room = request.room.as_deref().map(room_names::clean).transpose()?;
    Ok((hello, request))
}

/// Whether a seat may be being kept for this visitor. Only their room can tell for sure.
fn may_be_returning(hello: &Hello, request: &JoinRequest, relay: &LocalRelay) -> bool {
    !request.spectate && request.room.as_ref().is_some_and(|room| relay.has_open_room(&hello.game, room))
}

/// Returns the index of the page's game, if this relay has it with the same rules.
fn find_game(game: &str, rules: RulesId, relay: &LocalRelay) -> Result<usize, Fault> {
    let game =
        relay.find_game(game).ok_or(Fault(CloseCode::UnknownGame, "this relay does not have that game"))?;
    if !relay.games[game].rules.may_be(rules) {
        return Err(Fault(CloseCode::Versions, "the page and the relay were built from different rules"));
    }
    Ok(game)
}
