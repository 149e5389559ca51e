//! A game with its type erased, so that one list holds them all.

use crate::{
    Assets, Poster,
    commands::{Measure, Players, ReadLevel},
    games::levels::Levels,
    rooms::task,
};
use futures::future::BoxFuture;
use warpback_core::{
    Game, Part, Seats, Setup,
    driver::{ModeDescription, at_random, check},
};

pub struct GameEntry {
    pub name: &'static str,
    pub rules: u32,
    pub scoring: Option<u32>,
    pub ranks_times: bool,
    pub levels: Option<Levels>,
    pub importer: Option<(Assets, ReadLevel)>,
    pub poster: Option<Poster>,
    pub mode: ModeDescription,
    pub seats: Seats,
    pub has_worlds: bool,
    pub check_world: fn(&[Part]) -> Result<(), String>,
    pub assets: Assets,
    pub players: Box<dyn Measure>,
    pub run_room: fn(task::Opening) -> BoxFuture<'static, ()>,
}

impl GameEntry {
    pub fn new<G: Game>(assets: Assets) -> Self {
        const { check::<G>() };
        let run_room = |opening| Box::pin(task::run::<G>(opening)) as _;
        Self {
            name: G::NAME,
            rules: G::RULES_VERSION,
            scoring: G::SCORING_VERSION,
            ranks_times: G::RANKS_TIMES,
            levels: Levels::of::<G>(),
            importer: None,
            poster: None,
            mode: ModeDescription::of::<G>(),
            seats: G::SEATS,
            has_worlds: G::LASTS,
            check_world: |parts| G::new(&Setup::new(G::SEATS.grant(None), 0)).restore(parts),
            assets,
            players: Box::new(Players(at_random::<G>)),
            run_room,
        }
    }
}
