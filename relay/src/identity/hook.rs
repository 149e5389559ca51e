//! Lets a host's own code refuse a join.

use std::{net::IpAddr, sync::Arc, time::Duration};
use tokio::sync::Semaphore;
use warpback_core::driver::{CloseCode, Fault};

/// The most calls of the hook that run at once, each on a thread of its own.
const MAX_RUNNING: usize = 32;
/// This is under the 5 s for which a page waits for its welcome.
const TIMEOUT: Duration = Duration::from_secs(3);
/// A WebSocket's close frame has room for no more.
const MAX_REASON_BYTES: usize = 123;

const NO_ANSWER: Fault = Fault(CloseCode::Busy, "the relay could not decide whether to let this player in");

/// Someone who is about to enter a room, as [`Arcade::on_join`](crate::Arcade::on_join) is told of them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Join {
    /// The game's name.
    pub game: &'static str,
    /// The room's name, or its code if it is private.
    pub room: String,
    /// The player's public id.
    pub player: String,
    /// The `sub` of their ticket, or `None` for a guest.
    pub subject: Option<String>,
    /// The name in their ticket, or else the one that they typed. The room has not cleaned it yet.
    pub name: String,
    /// Whether they only want to watch. A page also watches while it asks for a name.
    pub is_spectator: bool,
    /// Their IP address, as the `trusted_proxies` report it.
    pub address: IpAddr,
}

type Decide = dyn Fn(&Join) -> Result<(), String> + Send + Sync;

/// Why a visitor is not let into the room that was found for them.
#[derive(Debug, PartialEq)]
pub enum Refusal {
    ByRelay(Fault),
    /// The host's own sentence, cut to fit a close frame.
    ByHost(String),
}

impl Refusal {
    /// Makes a refusal by the host's own code or game, and cuts its sentence to what a close frame can carry.
    pub fn by_host(reason: String) -> Self {
        Self::ByHost(reason[..reason.floor_char_boundary(MAX_REASON_BYTES)].into())
    }
}

impl From<Fault> for Refusal {
    fn from(fault: Fault) -> Self {
        Self::ByRelay(fault)
    }
}

pub struct JoinHook {
    decide: Arc<Decide>,
    running: Arc<Semaphore>,
}

impl JoinHook {
    pub fn new(decide: impl Fn(&Join) -> Result<(), String> + Send + Sync + 'static) -> Self {
        Self { decide: Arc::new(decide), running: Arc::new(Semaphore::new(MAX_RUNNING)) }
    }

    /// Runs the hook away from the rooms' threads, so it may block. If it panics or takes too long, nobody is let in.
    pub async fn check(&self, join: Join) -> Result<(), Refusal> {
        let deciding = async {
            let permit = self.running.clone().acquire_owned().await.ok()?;
            let decide = self.decide.clone();
            let call = move || {
                let _permit = permit;
                decide(&join)
            };
            tokio::task::spawn_blocking(call).await.ok()
        };
        let verdict = tokio::time::timeout(TIMEOUT, deciding).await.ok().flatten().ok_or(NO_ANSWER)?;
        verdict.map_err(Refusal::by_host)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn join(name: &str) -> Join {
        let (room, player) = Default::default();
        Join {
            game: "tag",
            room,
            player,
            subject: None,
            name: name.into(),
            is_spectator: false,
            address: [192, 0, 2, 1].into(),
        }
    }

    #[tokio::test]
    async fn a_refusal_fits_a_close_frame_and_a_panic_lets_nobody_in() {
        let hook = JoinHook::new(|join| match join.name.as_str() {
            "welcome" => Ok(()),
            "refused" => Err("満".repeat(100)),
            _ => panic!("the hook has a bug"),
        });
        assert_eq!(hook.check(join("welcome")).await, Ok(()));
        assert_eq!(hook.check(join("refused")).await, Err(Refusal::ByHost("満".repeat(41))));
        assert_eq!(hook.check(join("unlucky")).await, Err(NO_ANSWER.into()));
    }
}
