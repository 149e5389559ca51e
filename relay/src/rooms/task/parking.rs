//! A private room that has emptied is *parked*. It drops its simulation and keeps its session, so it holds its code, its
//! owner and its bans at almost no cost. A phone may close the page's socket while its player sends the code to a friend.

use super::context::RoomContext;
use crate::rooms::table::{Arrivals, RoomKey, RoomStatus, Visitor};
use std::time::Duration;
use tokio::time::{Instant, sleep_until};
use warpback_core::driver::{LevelSpec, Session};

const PARKING: Duration = Duration::from_secs(10 * 60);

/// What a parked room is opened again from.
pub struct Parked {
    pub session: Session,
    pub level: Option<LevelSpec>,
    /// When the room's clock started. It runs on, because the session holds times.
    pub clock: Instant,
}

/// Waits for the next visitor. Returns `None` if the room must end first.
pub async fn await_visitor(key: &RoomKey, arrivals: &mut Arrivals, context: &RoomContext) -> Option<Visitor> {
    let table = &context.relay.table;
    tokio::select! {
        visitor = arrivals.recv() => return visitor.map(|visitor| *visitor),
        () = sleep_until(Instant::now() + PARKING) => {}
        () = table.draining() => {}
    }
    // The table keeps the room if a visitor has been sent to it just now.
    if table.update(key, RoomStatus::default(), 0) {
        arrivals.recv().await.map(|visitor| *visitor)
    } else {
        None
    }
}
