//! The liveliest public room that has a place, or else the first unused name.

use super::Seeker;
use crate::{
    cluster::registry::{Holder, Registry, Wish},
    cluster::{Referral, View, lease_name},
    games::entry::Hosted,
    rooms::table::{NOBODY_THERE, is_public, public_name},
};
use warpback_core::driver::Fault;

/// How many rooms are offered to the registry in each try. A crowd fills many before the next bulletins.
const TRIES: [usize; 5] = [8, 32, 128, 512, 2048];

impl Seeker<'_> {
    pub(super) async fn quick_match(&self) -> Result<(Holder, String), Fault> {
        let fleet = self.fleet;
        for count in TRIES {
            let (shunned, (mut rooms, wishes)): (_, (Vec<_>, Vec<_>)) = {
                let view = self.directory.view();
                let shunned = view.shunned(self.game.name, self.game.rules, self.unreachable(&view));
                let candidates = self.candidates(&view, &shunned).take(count).unzip();
                (shunned, candidates)
            };
            if self.request.spectate {
                let first = wishes.into_iter().find_map(|wish| wish.relay);
                return first.zip(rooms.into_iter().next()).ok_or(NOBODY_THERE);
            }
            let granted = match fleet.claim(&wishes, &shunned).await {
                Some(granted) => {
                    let refused = granted.as_ref().map_or(wishes.len(), |(index, _)| *index);
                    // A page that came back may have been refused what others can have.
                    if !matches!(self.referral, Referral::Back(_)) {
                        fleet.view().count_spent(&wishes[..refused]);
                    }
                    granted
                }
                None if wishes.iter().any(|wish| wish.relay.as_ref() != Some(&fleet.me)) => continue,
                None => fleet.stand_in.claim(&fleet.me, &wishes, &[]).await.ok().flatten(),
            };
            let Some((index, holder)) = granted else { continue };
            let room = rooms.swap_remove(index);
            // A world's room is where its data is, whoever has the lease.
            let holder =
                wishes[index].relay.clone().filter(|_| self.homes.contains_key(&room)).unwrap_or(holder);
            let mut view = fleet.view();
            if view.bulletin(&holder).is_some_and(|it| !it.lists(self.game.name, &room)) {
                view.count_sent(&holder, self.weight());
            }
            return Ok((holder, room));
        }
        Err(self.no_relay())
    }

    fn candidates(&self, view: &View, shunned: &[Holder]) -> impl Iterator<Item = (String, Wish)> {
        let (&Hosted { name: game, rules, seats, .. }, spectate) = (self.game, self.request.spectate);
        let open = view.public_rooms(game, (!spectate).into()).into_iter();
        let open = open.filter(move |(holder, ..)| !shunned.contains(holder));
        let open = open.map(|(holder, name, room)| (name.clone(), holder.clone(), room.places()));

        let chosen = self.choose_relay(view, false).filter(|_| !spectate);
        let (is_alone, can_open) = (view.trouble.is_some(), chosen.is_some());
        let stored = self.homes.keys().filter(move |name| is_alone && is_public(name)).cloned();
        let stored = stored.filter(move |name| !view.presumed().any(|(_, it)| it.lists(game, name)));
        let first = if is_alone { self.fleet.first_stand_in } else { 1 };
        let numbered = view.unused_numbers(game, first).map(public_name);
        let unopened = stored.chain(numbered).take_while(move |_| can_open);
        let unopened = unopened.filter_map(move |name| {
            let keeper = |home: &String| {
                let mut able = view.fresh().filter(|(_, it)| it.takes_rooms && it.offers(game, rules));
                able.find(|(holder, it)| it.data == *home && !shunned.contains(holder))
                    .map(|(it, _)| it.clone())
            };
            let relay = self.homes.get(&name).map_or(chosen.clone(), keeper)?;
            Some((name, relay, 0..seats.grant(None).into()))
        });
        let all = open.chain(unopened).map(move |(room, relay, places)| {
            let name = lease_name(game, &room);
            (room, Wish { name, relay: Some(relay), places: Some(places) })
        });
        all.filter(move |(_, wish)| spectate || !view.is_spent(wish))
    }
}
