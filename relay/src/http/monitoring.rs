//! `/healthz` and `/metrics`.

use super::{
    app_state::AppState,
    response::{Response, reply},
};
use crate::{
    admin::Problem,
    metrics::{self, Metrics},
    rooms::LocalRelay,
};
use hyper::StatusCode;

/// Lists what is wrong, if anything. Only a relay that is draining answers 503: after the other faults it still plays,
/// and a restart would not help.
pub fn health(app: AppState) -> Response {
    let problems = app.admin.problems();
    let is_draining = problems.contains(&Problem::Draining);
    let mut text = String::new();
    for problem in problems {
        match problem {
            Problem::Draining => {
                text += "draining: rooms are moving to other relays, and no new room opens here\n"
            }
            Problem::Behind => text += "behind: ticks are late, so new expensive rooms are refused\n",
            Problem::FarBehind => {
                text += "behind: ticks are very late, so new named and private rooms are refused\n"
            }
            Problem::NotSaving => text += "saving has stopped, and play goes on; the log says why\n",
            Problem::RedisAway => {
                let cause = app.router.relay.cluster.state().registry_error.clone().unwrap_or_default();
                text += &format!("Redis is away, and play goes on in this relay's rooms: {cause}\n");
            }
            // This is a fault in the settings, and not in the relay's health.
            Problem::UnknownProxy => {}
        }
    }
    if text.is_empty() {
        text += "ok\n";
    }
    reply(if is_draining { StatusCode::SERVICE_UNAVAILABLE } else { StatusCode::OK }, "text/plain", text)
}

pub fn metrics(app: AppState) -> Response {
    set_gauges(&app.router.metrics, &app.router.relay);
    app.router.metrics.added_sockets.set(app.router.admission.count_added_sockets() as i64);
    reply(StatusCode::OK, metrics::CONTENT_TYPE, app.router.metrics.text())
}

fn set_gauges(metrics: &Metrics, relay: &LocalRelay) {
    let mut rooms_by_game = vec![Vec::new(); relay.games.len()];
    relay.table.for_each(|key, entry| rooms_by_game[key.game].push(entry.status));
    for (game, rooms) in metrics.games.iter().zip(rooms_by_game) {
        game.rooms.set(rooms.len() as i64);
        game.clients.set(rooms.iter().map(|room| room.clients as i64).sum());
        game.tick_hz.set(rooms.iter().filter_map(|room| room.tick_hz).reduce(f64::min).unwrap_or(0.0));
    }
    metrics.saving_stopped.set(relay.storage.has_stopped_saving().into());
    metrics.tasks.set(tokio::runtime::Handle::current().metrics().num_alive_tasks() as i64);
    let state = relay.cluster.state();
    metrics.relays.set(state.count_live() as i64);
    metrics.redis_away.set(state.registry_error.is_some().into());
}
