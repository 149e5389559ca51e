//! Each room runs as one task, which drives the core's `Room` with real sockets and the real clock.

mod admitting;
mod clock;
mod context;
mod ending;
mod meter;
mod moderating;
mod opening;
mod origin;
mod register;
mod replays;
mod running;
mod saving;

pub use context::RoomContext;
pub use opening::Opening;
pub use origin::{Choices, Origin, SiteRoom};

use crate::{
    room_names::for_log,
    rooms::{
        faults::RESTARTING,
        table::{Inbox, RoomKey},
    },
};
use futures::{FutureExt, future::BoxFuture};
use running::{Outcome, RoomTask};
use std::panic::AssertUnwindSafe;
use warpback_core::{
    Game,
    driver::{CloseCode, Fault},
};

const CRASHED: Fault = Fault(CloseCode::Crashed, "the game's rules failed; the relay's log says where");

/// Runs one room of a game, from its opening to its end. The game's type is erased, so that one list holds every game's.
pub type RoomRunner = fn(Opening, Inbox, RoomContext) -> BoxFuture<'static, ()>;

pub fn runner<G: Game>() -> RoomRunner {
    |opening, inbox, context| Box::pin(run::<G>(opening, inbox, context))
}

async fn run<G: Game>(opening: Opening, mut inbox: Inbox, context: RoomContext) {
    let mut next = Some(opening);
    while let Some(opening) = next {
        next = run_once::<G>(opening, &mut inbox, &context).await;
    }
}

/// Opens the room and runs it. If it is to start again, it stays in the table, and this returns how to open it.
async fn run_once<G: Game>(
    mut opening: Opening,
    inbox: &mut Inbox,
    context: &RoomContext,
) -> Option<Opening> {
    let (key, waiting, on_opened) = (&opening.key.clone(), opening.waiting.take(), opening.on_opened.take());
    let opened = match catch_crash::<G, _>(key, opening.open::<G>(context)).await.flatten() {
        Ok(opened) => opened,
        Err(fault) => {
            leave_table(context, key, inbox, fault);
            if let Some(visitor) = waiting {
                context.closer.close(visitor.socket, Some(fault));
            }
            on_opened.map(|sender| sender.send(Err(fault)));
            return None;
        }
    };
    let (lineage, seats) = (opened.label.lineage, opened.room.state().inputs.len());
    tracing::info!(game = G::NAME, room = for_log(&key.name), seats, "room opened");
    let mut task = RoomTask::new(key.clone(), opened, context);
    let running = async {
        task.save();
        on_opened.map(|sender| sender.send(Ok(())));
        task.run(waiting, inbox).await
    };
    match catch_crash::<G, _>(key, running).await {
        Ok(Outcome::Restarted(opening)) => return Some(*opening),
        Ok(Outcome::Ended(ending)) => {
            leave_table(context, key, inbox, RESTARTING);
            task.see_off(ending).await;
        }
        Err(_) if task.is_carried_over => {
            tracing::warn!(game = G::NAME, "the match is older than these rules, so a new one is tried");
            return Some(task.restart_after_panic());
        }
        Err(fault) => {
            replays::report_crash::<G>(context, task.crash_report()).await;
            let parked = task.abandon_match();
            leave_table(context, key, inbox, fault);
            task.close_everyone(fault);
            if let Some(room) = parked {
                context.relay.cluster.deposit(&room, None).await.ok();
            }
        }
    }
    context.relay.doubts.remove(lineage);
    tracing::info!(game = G::NAME, room = for_log(&key.name), "room closed");
    None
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
fn leave_table(context: &RoomContext, key: &RoomKey, inbox: &mut Inbox, fault: Fault) {
    for socket in context.relay.table.remove(key, inbox) {
        context.closer.close(socket, Some(fault));
    }
}
