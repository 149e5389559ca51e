//! Closes sockets in the background, with a reason or with a redirect to another relay.

use super::faults::RESTARTING;
use crate::{
    cluster::{Cluster, Referral},
    metrics::Metrics,
    net::socket::Socket,
};
use std::{
    sync::Arc,
    time::{Duration, UNIX_EPOCH},
};
use tokio_util::task::TaskTracker;
use warpback_core::driver::{CloseCode, Fault};

const ELSEWHERE: Fault = Fault(CloseCode::Elsewhere, "the room is on another relay");
/// RFC 3339 cannot write a time after the year 9999.
const LATEST: i64 = 253_402_300_799;

#[derive(Clone)]
pub struct SocketCloser {
    cluster: Arc<Cluster>,
    metrics: Arc<Metrics>,
    tasks: TaskTracker,
}

impl SocketCloser {
    /// Each close runs as one of `tasks`, so that a relay which stops can wait until every page has its reason.
    pub fn new(cluster: Arc<Cluster>, metrics: Arc<Metrics>, tasks: TaskTracker) -> Self {
        Self { cluster, metrics, tasks }
    }

    /// Closes a socket. If that is because this relay is stopping, the page is redirected to another where possible.
    pub fn close(&self, socket: Socket, fault: Option<Fault>) {
        match fault {
            Some(RESTARTING) => self.redirect_to_others(socket, &Referral::None, RESTARTING),
            fault => self.close_here(socket, fault),
        }
    }

    /// Closes the socket of someone whom the host's own code has refused, with its sentence for them.
    pub fn refuse(&self, socket: Socket, reason: String) {
        self.metrics.count_drop(CloseCode::Refused);
        self.tasks.spawn(socket.close_with(Some((CloseCode::Refused, reason))));
    }

    /// Closes the socket of someone who is banned until this time. The page reads the time from the reason.
    pub fn close_banned(&self, socket: Socket, until: i64) {
        let until = humantime::format_rfc3339_seconds(
            UNIX_EPOCH + Duration::from_secs(until.clamp(0, LATEST) as u64),
        );
        self.metrics.count_drop(CloseCode::Banned);
        self.tasks.spawn(socket.close_with(Some((CloseCode::Banned, format!("banned until {until}")))));
    }

    /// Redirects a page to the other relays. If there are none, it closes the socket with `fault`.
    pub fn redirect_to_others(&self, socket: Socket, referral: &Referral, fault: Fault) {
        // While Redis is away the others cannot know that this relay refuses visitors. They would send the page back
        // here, unless it is marked as having bounced.
        let bounced = Referral::Bounced(String::new());
        let referral = if self.cluster.is_registry_away() { &bounced } else { referral };
        match self.cluster.redirect_to_others(referral) {
            Some(redirect) => self.redirect(socket, &redirect),
            None => self.close_here(socket, Some(fault)),
        }
    }

    /// Sends a page the addresses to try next, and closes its socket.
    pub fn redirect(&self, mut socket: Socket, addresses: &str) {
        let fault = socket.write_text(addresses).err().unwrap_or(ELSEWHERE);
        self.tasks.spawn(socket.close(Some(fault)));
    }

    fn close_here(&self, socket: Socket, fault: Option<Fault>) {
        if let Some(Fault(code, reason)) = fault {
            self.metrics.count_drop(code);
            tracing::debug!(address = %socket.peer.address, reason, "socket closed");
        }
        self.tasks.spawn(socket.close(fault));
    }
}
