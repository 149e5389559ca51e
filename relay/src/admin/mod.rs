//! What the host and the moderators can see and do. `docs/admin-api.md` describes it for hosts.
//!
//! - `http/admin` and `service` are the two ways in: the host's JSON routes, and a page's requests over its socket.
//! - `looking`, `acting` and `site_rooms` are what they offer.
//! - `questions` carries out the part of that which each relay of a cluster must do for itself, and `gathered` joins
//!   their answers.
//! - `replays` finds a replay on any relay, in the same way.
//! - `load` watches how this relay is coping.

mod acting;
mod error;
mod gathered;
mod load;
mod looking;
mod questions;
mod replays;
mod service;
mod site_rooms;
mod token;

pub use error::{AdminError, Answer};
pub use load::Problem;
pub use replays::{NotFound, ReplayKey};
pub use token::AdminToken;

use crate::{
    cluster::Mail,
    config::unknown_game,
    identity::{Authenticator, Scope},
    room_names,
    rooms::{LocalRelay, Router, ServiceRequest, orders::Order},
};
use load::LoadHistory;
use service::ServiceLimits;
use std::sync::{Arc, atomic::AtomicBool};
use tokio::sync::{Semaphore, mpsc};

/// How many of the pages' requests are worked on at once.
const MAX_PAGE_REQUESTS: usize = 16;

pub struct Admin {
    /// A relay of a cluster that is given none has its admin routes off.
    pub token: Option<AdminToken>,
    /// Whether a request has come through a proxy on this machine which is not among the `trusted_proxies`.
    pub has_unknown_proxy: AtomicBool,
    title: String,
    router: Arc<Router>,
    authenticator: Arc<Authenticator>,
    mail: Mail,
    load: LoadHistory,
    service_limits: ServiceLimits,
    replay_lookups: Semaphore,
}

impl Admin {
    pub fn new(
        token: Option<AdminToken>,
        title: &str,
        router: Arc<Router>,
        authenticator: Arc<Authenticator>,
    ) -> Self {
        Self {
            token,
            has_unknown_proxy: AtomicBool::default(),
            title: title.into(),
            mail: Mail::new(router.relay.cluster.clone()),
            router,
            authenticator,
            load: LoadHistory::default(),
            service_limits: ServiceLimits::default(),
            replay_lookups: Semaphore::new(replays::MAX_LOOKUPS),
        }
    }

    /// Does this layer's own work for ever. Spawn it, because it must wait its turn among the rooms to see how late they are.
    pub async fn run(self: Arc<Self>, page_requests: mpsc::Receiver<ServiceRequest>) {
        tokio::join!(
            self.keep_watching_load(),
            self.keep_enforcing(),
            self.keep_copying_listed_replays(),
            self.keep_answering_relays(),
            self.keep_serving_pages(page_requests),
        );
    }

    async fn keep_answering_relays(self: &Arc<Self>) {
        loop {
            for question in self.mail.questions().await {
                let admin = self.clone();
                tokio::spawn(async move {
                    let answer = admin.answer_other_relay(question.body.clone()).await;
                    admin.mail.answer(question, answer).await;
                });
            }
        }
    }

    async fn keep_serving_pages(self: &Arc<Self>, mut requests: mpsc::Receiver<ServiceRequest>) {
        let permits = Arc::new(Semaphore::new(MAX_PAGE_REQUESTS));
        while let Some(request) = requests.recv().await {
            let (admin, permit) = (self.clone(), permits.clone().acquire_owned().await);
            tokio::spawn(async move {
                admin.serve_page(request).await;
                drop(permit);
            });
        }
    }

    async fn keep_enforcing(&self) {
        loop {
            self.relay().storage.moderation.sanctions.added().await;
            self.relay().table.order_each(|_| Some(Order::Enforce));
        }
    }

    fn relay(&self) -> &LocalRelay {
        &self.router.relay
    }

    /// Checks a game's name and cleans a room's, as they have come in a request.
    fn check_scope(&self, Scope { game, room }: Scope) -> Result<Scope, AdminError> {
        if let Some(game) = &game
            && !self.relay().cluster.state().presumed_up().any(|(_, status)| status.games.contains_key(game))
        {
            self.find_game(game)?;
        }
        let room =
            room.map(|room| room_names::clean(&room).map_err(|fault| AdminError::Invalid(fault.1.into())));
        Ok(Scope { game, room: room.transpose()? })
    }

    /// Does the same for a request that must name one room, and returns its game and its name.
    fn check_room(&self, scope: Scope) -> Result<(String, String), AdminError> {
        let Scope { game, room } = self.check_scope(scope)?;
        game.zip(room).ok_or_else(|| AdminError::Invalid("give game and room".into()))
    }

    fn find_game(&self, name: &str) -> Result<usize, AdminError> {
        self.relay().find_game(name).ok_or_else(|| {
            let names: Vec<_> = self.relay().games.iter().map(|game| game.name).collect();
            AdminError::Invalid(unknown_game(name, &names))
        })
    }
}
