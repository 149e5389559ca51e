//! The liveliest public room that has a place, or else the first unused name.

use super::Seeker;
use crate::{
    cluster::registry::{LeaseRequest, Registry, RelayId},
    cluster::{ClusterState, Referral, lease_name},
    games::entry::GameEntry,
    rooms::table::{NOBODY_THERE, is_public, public_name},
};
use warpback_core::driver::Fault;

/// How many rooms are offered to the registry in each try. A crowd fills many before the next bulletins.
const TRIES: [usize; 5] = [8, 32, 128, 512, 2048];

impl Seeker<'_> {
    pub(super) async fn quick_match(&self) -> Result<(RelayId, String), Fault> {
        let cluster = self.cluster;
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
            let granted = match cluster.claim(&wishes, &shunned).await {
                Some(granted) => {
                    let refused = granted.as_ref().map_or(wishes.len(), |(index, _)| *index);
                    // A page that came back may have been refused what others can have.
                    if !matches!(self.referral, Referral::Back(_)) {
                        cluster.view().count_spent(&wishes[..refused]);
                    }
                    granted
                }
                None if wishes.iter().any(|wish| wish.relay.as_ref() != Some(&cluster.me)) => continue,
                None => cluster.stand_in.claim(&cluster.me, &wishes, &[]).await.ok().flatten(),
            };
            let Some((index, holder)) = granted else { continue };
            let room = rooms.swap_remove(index);
            // A world's room is where its data is, whoever has the lease.
            let holder =
                wishes[index].relay.clone().filter(|_| self.homes.contains_key(&room)).unwrap_or(holder);
            let mut view = cluster.view();
            if view.status(&holder).is_some_and(|it| !it.lists(self.game.name, &room)) {
                view.count_sent(&holder, self.weight());
            }
            return Ok((holder, room));
        }
        Err(self.no_relay())
    }

    fn candidates(
        &self,
        view: &ClusterState,
        shunned: &[RelayId],
    ) -> impl Iterator<Item = (String, LeaseRequest)> {
        let (&GameEntry { name: game, rules, seats, .. }, spectate) = (self.game, self.request.spectate);
        let open = view.public_rooms(game, (!spectate).into()).into_iter();
        let open = open.filter(move |(holder, ..)| !shunned.contains(holder));
        let open = open.map(|(holder, name, room)| (name.clone(), holder.clone(), room.slots()));

        let chosen = self.choose_relay(view, false).filter(|_| !spectate);
        let (is_alone, can_open) = (view.trouble.is_some(), chosen.is_some());
        let stored = self.homes.keys().filter(move |name| is_alone && is_public(name)).cloned();
        let stored = stored.filter(move |name| !view.presumed().any(|(_, it)| it.lists(game, name)));
        let first = if is_alone { self.cluster.first_stand_in } else { 1 };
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
        let all = open.chain(unopened).map(move |(room, relay, slots)| {
            let name = lease_name(game, &room);
            (room, LeaseRequest { name, relay: Some(relay), slots: Some(slots) })
        });
        all.filter(move |(_, wish)| spectate || !view.is_spent(wish))
    }
}
