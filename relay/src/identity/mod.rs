//! Establishes who a visitor is, from their browser's secret or from a ticket that the host's site has signed.
//! `docs/accounts.md` describes this for hosts.

mod hook;
mod hs256;
mod ticket;
mod watch;

pub use hook::{Join, JoinHook, Refusal};
pub use ticket::{EXPIRED, Scope, Subject};
pub use watch::WatchTickets;

use crate::{config::Config, limits::network_hash, room_names::is_private, system::secret};
use std::net::IpAddr;
use ticket::{Ticket, TicketVerifier};
use warpback_core::driver::{CloseCode, Fault, Identity, JoinRequest, PlayerId};

const NO_TICKET: Fault = Fault(CloseCode::BadTicket, "this relay admits only players who have a ticket");
const NO_SECRET: Fault =
    Fault(CloseCode::BadTicket, "this relay has no ticket_secret, so it cannot check a ticket");

/// Who a visitor is, and what their ticket limits them to.
pub struct Credentials {
    pub identity: Identity,
    /// Their browser's secret. A client that keeps none is given one, so it is somebody new on each connection.
    pub secret: String,
    pub scope: Scope,
    /// Whether their ticket has expired. It then only takes back a seat whose token they have.
    pub has_expired: bool,
    /// Whether they are the host, who is watching from the admin page.
    pub is_host: bool,
}

pub struct Authenticator {
    verifier: Option<TicketVerifier>,
    requires_ticket: bool,
    /// A relay whose admin page is off has none.
    pub watch_tickets: Option<WatchTickets>,
}

impl Authenticator {
    pub fn new(config: &Config) -> anyhow::Result<Self> {
        let verifier = config.ticket_secret.as_deref().map(TicketVerifier::new).transpose()?;
        Ok(Self { verifier, requires_ticket: config.require_ticket, watch_tickets: None })
    }

    /// Checks a hello's secret or ticket. A ticket that names a room sends
    /// a visitor who has named none there.
    pub fn authenticate(
        &self,
        game: &str,
        request: &mut JoinRequest,
        address: IpAddr,
    ) -> Result<Credentials, Fault> {
        let source = network_hash(address);
        let secret = request.secret.clone().unwrap_or_else(secret);
        let Some(ticket) = &request.ticket else {
            if self.requires_ticket {
                return Err(NO_TICKET);
            }
            let identity = Identity::guest(&secret, source);
            return Ok(Credentials {
                identity,
                secret,
                scope: Scope::default(),
                has_expired: false,
                is_host: false,
            });
        };
        let hosts = self.watch_tickets.as_ref().filter(|_| request.spectate).and_then(|it| it.verify(ticket));
        let is_host = hosts.is_some();
        let Ticket { mut account, scope, has_expired } = hosts.map_or_else(|| self.verify(ticket), Ok)?;
        if has_expired && (request.spectate || request.token.is_none() || request.room.is_none()) {
            return Err(EXPIRED);
        }
        if let Some(room) = &scope.room {
            request.room.get_or_insert_with(|| room.clone());
            request.opens_private |= is_private(room) && !request.spectate;
        }
        scope.check(game, request.room.as_deref())?;
        account.is_moderator &= !has_expired;
        let player = PlayerId::of_subject(&account.subject);
        let identity = Identity { player, account: Some(account), has_world_key: false, source };
        Ok(Credentials { identity, secret, scope, has_expired, is_host })
    }

    /// Returns the rooms that the bearer of this ticket may be told of over HTTP, or `None` if there are none.
    pub fn visible_rooms(&self, ticket: Option<&str>) -> Option<Scope> {
        if !self.requires_ticket {
            return Some(Scope::default());
        }
        self.verify(ticket?).ok().filter(|ticket| !ticket.has_expired).map(|ticket| ticket.scope)
    }

    fn verify(&self, ticket: &str) -> Result<Ticket, Fault> {
        self.verifier.as_ref().ok_or(NO_SECRET)?.verify(ticket)
    }
}
