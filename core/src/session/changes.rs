//! What has changed in a session since it was last stored. Most of a session seldom changes, so only that is written.

use super::{Admission, Cast, Chat, Leavers, Ownership, Receipts, SeatHolder, Session};
use crate::api::Seat;
use serde::{Deserialize, Serialize};

/// Each part is there only if it has changed.
#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SessionChanges {
    seats: Vec<(Seat, Option<SeatHolder>)>,
    ownership: Option<Ownership>,
    chat: Option<Chat>,
    admission: Option<Admission>,
    leavers: Option<Leavers>,
    receipts: Option<Receipts>,
    cast: Option<Cast>,
}

impl Session {
    /// Returns how this session differs from an earlier copy, if it does, and brings that copy up to date.
    pub(crate) fn changes_since(&self, copy: &mut Session) -> Option<SessionChanges> {
        let seats = self.seating.all().zip(copy.seating.all_mut());
        let changes = SessionChanges {
            seats: seats.filter_map(|((seat, holder), old)| Some((seat, renew(old, holder)?))).collect(),
            ownership: renew(&mut copy.ownership, &self.ownership),
            chat: renew(&mut copy.chat, &self.chat),
            admission: renew(&mut copy.admission, &self.admission),
            leavers: renew(&mut copy.leavers, &self.leavers),
            receipts: renew(&mut copy.receipts, &self.receipts),
            cast: renew(&mut copy.cast, &self.cast),
        };
        (changes != SessionChanges::default()).then_some(changes)
    }

    /// Applies what [`changes_since`](Self::changes_since) has returned.
    pub(crate) fn apply(&mut self, changes: SessionChanges) {
        for (seat, holder) in changes.seats {
            if let Some(slot) = self.seating.all_mut().nth(seat.index()) {
                *slot = holder;
            }
        }
        replace(&mut self.ownership, changes.ownership);
        replace(&mut self.chat, changes.chat);
        replace(&mut self.admission, changes.admission);
        replace(&mut self.leavers, changes.leavers);
        replace(&mut self.receipts, changes.receipts);
        replace(&mut self.cast, changes.cast);
    }
}

/// Makes `old` equal to `new`, and returns a copy of that if it was not.
fn renew<T: Clone + PartialEq>(old: &mut T, new: &T) -> Option<T> {
    (old != new).then(|| {
        old.clone_from(new);
        new.clone()
    })
}

fn replace<T>(part: &mut T, changed: Option<T>) {
    if let Some(changed) = changed {
        *part = changed;
    }
}
