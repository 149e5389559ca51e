//! Each room runs as one task, which drives the core's `Room` with real sockets and the real clock.

mod admitting;
mod context;
mod draining;
mod opening;
mod parking;
mod running;

pub use context::RoomContext;
pub use opening::Opening;

use crate::{
    room_names::for_log,
    rooms::{
        faults::RESTARTING,
        table::{Arrivals, RoomKey},
    },
};
use futures::{FutureExt, future::BoxFuture};
use running::{Ending, RoomTask};
use std::panic::AssertUnwindSafe;
use warpback_core::{
    Game,
    driver::{CloseCode, Fault},
};

const CRASHED: Fault = Fault(CloseCode::Crashed, "the game's rules failed; the relay's log says where");

/// Runs one room of a game, from its opening to its end. The game's type is erased, so that one list holds every game's.
pub type RoomRunner = fn(Opening, Arrivals, RoomContext) -> BoxFuture<'static, ()>;

pub fn runner<G: Game>() -> RoomRunner {
    |opening, arrivals, context| Box::pin(run::<G>(opening, arrivals, context))
}

async fn run<G: Game>(mut opening: Opening, mut arrivals: Arrivals, context: RoomContext) {
    let key = &opening.key.clone();
    tracing::info!(game = G::NAME, room = for_log(&key.name), seats = opening.seats, "room opened");
    let mut parked = None;
    let mut next_visitor = arrivals.recv().await.map(|visitor| *visitor);
    loop {
        let Some(visitor) = next_visitor else { break leave_table(&context, key, arrivals, RESTARTING) };
        let mut task = match catch_crash::<G, _>(key, opening.open::<G>(parked, &context)).await.flatten() {
            Ok(opened) => RoomTask::new(key.clone(), opened, &context),
            Err(fault) => {
                leave_table(&context, key, arrivals, fault);
                break context.closer.close(visitor.socket, Some(fault));
            }
        };
        match catch_crash::<G, _>(key, task.run(visitor, &mut arrivals)).await {
            Ok(Ending::Parked) => parked = Some(task.park()),
            Ok(Ending::Closed) => {
                leave_table(&context, key, arrivals, RESTARTING);
                break task.redirect_everyone().await;
            }
            // After a panic the state may be half stepped, so nothing more of it is ranked or saved.
            Err(fault) => {
                leave_table(&context, key, arrivals, fault);
                break task.close_everyone(fault);
            }
        }
        next_visitor = parking::await_visitor(key, &mut arrivals, &context).await;
    }
    tracing::info!(game = G::NAME, room = for_log(&key.name), "room closed");
}

/// Runs code that calls the game's rules. A panic in it is logged, and ends only this room.
async fn catch_crash<G: Game, T>(key: &RoomKey, work: impl Future<Output = T>) -> Result<T, Fault> {
    AssertUnwindSafe(work).catch_unwind().await.map_err(|panic| {
        let cause =
            panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        tracing::error!(
            game = G::NAME,
            room = for_log(&key.name),
            cause,
            "the rules panicked, so the room has ended"
        );
        CRASHED
    })
}

/// Removes the room from the table, and turns away those who were on their way into it.
fn leave_table(context: &RoomContext, key: &RoomKey, arrivals: Arrivals, fault: Fault) {
    for socket in context.relay.table.remove(key, arrivals) {
        context.closer.close(socket, Some(fault));
    }
}
