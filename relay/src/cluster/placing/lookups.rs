//! Questions that may be about a game which this relay lacks.

use super::homes;
use crate::{
    cluster::registry::{LeaseRequest, RelayId},
    cluster::{Referral, RelayStatus, lease_name, url_of},
    rooms::table::{Directory, is_public},
};
use std::collections::BTreeSet;
use warpback_core::driver::Hello;

/// For a page whose game or rules this relay lacks: the text message that sends it to one that has them.
pub fn forward(
    directory: &Directory,
    Hello { game, rules, .. }: &Hello,
    room: Option<&str>,
) -> Option<String> {
    let view = directory.view();
    let lister = room
        .filter(|room| !is_public(room))
        .and_then(|room| view.live().find(|(_, it)| it.lists(game, room)));
    let able =
        |(holder, status): (&RelayId, &RelayStatus)| status.offers(game, *rules).then(|| holder.clone());
    let holder = match lister {
        Some(lister) => able(lister),
        None => view
            .least_loaded(game, *rules)
            .or_else(|| view.presumed().filter(|(_, it)| it.takes_clients).find_map(able)),
    };
    holder.map(|holder| Referral::None.to(url_of(&holder)))
}

/// The game that a private room's code is for and, if this relay lacks it, the address of one that has it.
pub async fn find_code(directory: &Directory, code: &str) -> Option<(String, Option<String>)> {
    let cluster = directory.cluster();
    for (index, game) in directory.games().iter().enumerate() {
        if directory.is_open(index, code)
            || homes(directory, game, code).await.is_ok_and(|it| it.contains_key(code))
        {
            return Some((game.name.into(), None));
        }
    }
    let (games, listed) = {
        let view = cluster.view();
        let others = view.presumed().filter(|(holder, _)| **holder != cluster.me);
        let offers =
            others.flat_map(|(holder, it)| it.games.iter().map(move |(game, offer)| (holder, game, offer)));
        let listed = offers.clone().find(|(.., offer)| offer.rooms.contains_key(code));
        let games: BTreeSet<_> = offers.map(|(_, game, _)| game.clone()).collect();
        (Vec::from_iter(games), listed.map(|(holder, game, _)| (game.clone(), holder.clone())))
    };
    let (game, holder) = match listed {
        Some(listed) => listed,
        // It may be newer than the bulletins.
        None => {
            let wish =
                |game: &String| LeaseRequest { name: lease_name(game, code), relay: None, slots: None };
            let (index, holder) = cluster.claim(&games.iter().map(wish).collect::<Vec<_>>(), &[]).await??;
            (games[index].clone(), Some(holder).filter(|holder| *holder != cluster.me)?)
        }
    };
    let is_lacking = directory.games().iter().all(|own| own.name != game);
    Some((game, is_lacking.then(|| url_of(&holder).into())))
}
