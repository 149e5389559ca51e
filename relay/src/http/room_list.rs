//! `/api/rooms`. Every front page asks for it every few seconds, so the list is made seldom, and each answer once.

use super::{
    api::visible_rooms,
    app_state::AppState,
    cached::CachedBody,
    compression::Effort,
    response::{Response, reply, too_many_requests},
};
use crate::{
    cluster::Listing,
    identity::Scope,
    limits::{AddressRateLimiter, Peer},
    room_names,
    rooms::LocalRelay,
    system::lock,
};
use hyper::{HeaderMap, StatusCode};
use serde::{Deserialize, Serialize};
use std::{
    cmp::Reverse,
    collections::BTreeMap,
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};
use warpback_core::driver::Rate;

/// A list is used for longer the more it cost to make, so a quiet relay's is always fresh.
const LIFETIME_PER_ROOM: Duration = Duration::from_millis(1);
const MAX_LIFETIME: Duration = Duration::from_secs(2);
/// Past this many, the answer that has been asked for least gives way.
const MAX_ANSWERS_KEPT: usize = 32;
/// From a list of this many rooms, an address may have only so many answers made that nobody else has asked for.
const LONG_LIST: usize = 200;
const NEW_ANSWERS: Rate = Rate { burst: 100, interval_ms: 100.0 };

/// An unknown parameter is ignored, as it was when there were none.
#[derive(Clone, Default, PartialEq, Deserialize)]
struct Query {
    game: Option<String>,
    room: Option<String>,
    kind: Option<Kind>,
    inviting: Option<bool>,
    sort: Option<Sort>,
    per_address: Option<usize>,
    limit: Option<usize>,
    offset: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Public,
    Named,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Sort {
    Name,
    Players,
}

#[derive(Default, Serialize)]
struct Page<'a> {
    rooms: Vec<&'a Listing>,
    #[serde(skip_serializing_if = "Option::is_none")]
    total: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    games: Option<BTreeMap<&'a str, Totals>>,
}

#[derive(Default, Serialize)]
struct Totals {
    rooms: u32,
    players: u32,
    spectators: u32,
}

pub struct RoomList {
    snapshot: Mutex<Option<Arc<Snapshot>>>,
    new_answers: AddressRateLimiter,
}

struct Snapshot {
    /// The rooms of the whole cluster, in the order of this relay's games.
    rooms: Vec<Listing>,
    lists_named_rooms: bool,
    expires_at: Instant,
    answers: Mutex<Vec<KeptAnswer>>,
}

struct KeptAnswer {
    query: Query,
    visible: Option<Scope>,
    body: Arc<CachedBody>,
    uses: u64,
}

pub async fn answer(query: String, headers: HeaderMap, peer: Peer, app: AppState) -> Response {
    let mut query: Query = match serde_urlencoded::from_str(&query) {
        Ok(query) => query,
        Err(error) => {
            return reply(StatusCode::BAD_REQUEST, "text/plain", format!("cannot read the query: {error}\n"));
        }
    };
    query.room = query.room.map(|typed| room_names::clean(&typed).unwrap_or(typed));
    let (list, visible) = (&app.room_list, visible_rooms(&headers, &app));
    let snapshot = list.snapshot(&app.router.relay);
    let may_have_new_answer = || {
        snapshot.rooms.len() < LONG_LIST
            || peer.is_own_machine()
            || list.new_answers.spend(peer.counted_address())
    };
    let body = match snapshot.kept_answer(&query, &visible) {
        Some(body) => body,
        None if may_have_new_answer() => snapshot.new_answer(query, visible),
        None => return too_many_requests("more than 10 new queries a second"),
    };
    body.answer("application/json", &headers).await
}

impl Default for RoomList {
    fn default() -> Self {
        Self { snapshot: Mutex::default(), new_answers: AddressRateLimiter::new(NEW_ANSWERS) }
    }
}

impl RoomList {
    fn snapshot(&self, relay: &LocalRelay) -> Arc<Snapshot> {
        let mut snapshot = lock(&self.snapshot);
        snapshot.take_if(|snapshot| Instant::now() >= snapshot.expires_at);
        snapshot.get_or_insert_with(|| Arc::new(Snapshot::take(relay))).clone()
    }
}

impl Snapshot {
    fn kept_answer(&self, query: &Query, visible: &Option<Scope>) -> Option<Arc<CachedBody>> {
        let mut answers = lock(&self.answers);
        let kept = answers.iter_mut().find(|kept| (&kept.query, &kept.visible) == (query, visible))?;
        kept.uses += 1;
        Some(kept.body.clone())
    }

    fn new_answer(&self, query: Query, visible: Option<Scope>) -> Arc<CachedBody> {
        let json = serde_json::to_vec(&self.page(&query, &visible)).expect("a list is plain data");
        let body = Arc::new(CachedBody::new(json.into(), Effort::Quick));
        let mut answers = lock(&self.answers);
        if answers.len() == MAX_ANSWERS_KEPT {
            answers.sort_by_key(|kept| kept.uses);
            answers.remove(0);
        }
        answers.push(KeptAnswer { query, visible, body: body.clone(), uses: 0 });
        body
    }

    fn take(relay: &LocalRelay) -> Self {
        let mut rooms = relay.cluster_state().list_rooms();
        rooms.sort_by_cached_key(|room| relay.find_game(&room.game).unwrap_or(usize::MAX));
        let expires_at = Instant::now() + MAX_LIFETIME.min(LIFETIME_PER_ROOM * rooms.len() as u32);
        Self {
            rooms,
            lists_named_rooms: relay.policy.get().lists_named_rooms,
            expires_at,
            answers: Mutex::default(),
        }
    }

    fn page(&self, query: &Query, visible: &Option<Scope>) -> Page<'_> {
        // Whoever knows a room's name may ask after it, even if the host lists no named rooms.
        let is_listed = |it: &&Listing| {
            (it.public || self.lists_named_rooms || query.room.as_ref() == Some(&it.room))
                && visible.as_ref().is_some_and(|scope| scope.includes(&it.game, &it.room))
        };
        let mut rooms: Vec<_> = self.rooms.iter().filter(is_listed).collect();
        if *query == Query::default() {
            return Page { rooms, ..Page::default() };
        }
        let mut games = BTreeMap::<_, Totals>::new();
        for room in &rooms {
            let totals = games.entry(room.game.as_str()).or_default();
            totals.rooms += 1;
            totals.players = totals.players.saturating_add(room.players);
            totals.spectators = totals.spectators.saturating_add(room.spectators);
        }
        rooms.retain(|room| query.wants(room));
        if query.sort == Some(Sort::Players) {
            rooms.sort_by_key(|room| Reverse((room.players, room.spectators)));
        }
        let mut counts = BTreeMap::new();
        rooms.retain(|room| {
            let Some((opener, most)) = room.opener.zip(query.per_address) else { return true };
            let count = counts.entry(opener).or_insert(0);
            *count += 1;
            *count <= most
        });
        let total = Some(rooms.len());
        let rooms = rooms.into_iter().skip(query.offset.unwrap_or(0)).take(query.limit.unwrap_or(usize::MAX));
        Page { rooms: rooms.collect(), total, games: Some(games) }
    }
}

impl Query {
    fn wants(&self, listing: &Listing) -> bool {
        self.game.as_ref().is_none_or(|game| *game == listing.game)
            && self.room.as_ref().is_none_or(|room| *room == listing.room)
            && self.kind.is_none_or(|kind| (kind == Kind::Public) == listing.public)
            && self.inviting.is_none_or(|is_inviting| is_inviting == listing.inviting)
    }
}
