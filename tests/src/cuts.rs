//! Cuts a scripted player's link in a room of the usual size, to see whether their run outlasts that.

use warpback_core::{
    Device, Dice, Scripted,
    driver::{JoinRequest, Lag, Stepper, scripted},
};

const CUT_MS: u32 = 10_000;
/// The run must still be going this long after the link is back, with the player playing again.
const AFTERWARDS_MS: u32 = 1000;
/// How many cuts are made in one room, which saves making and warming up another for each.
const CUTS_A_ROOM: u64 = 10;

/// Makes this many cuts, and returns how many runs came through. Each comes 3 to 8 s into a stretch of play. The link goes
/// silent both ways, so the room gets no word of it, and the page then connects anew.
pub fn survivors<G: Scripted>(cuts: u64) -> u64 {
    (0..cuts / CUTS_A_ROOM).map(survivors_in_room::<G>).sum()
}

fn survivors_in_room<G: Scripted>(seed: u64) -> u64 {
    let (mut stepper, mut dice) = (Stepper::<G>::new(G::SEATS.usual(), seed), Dice::new(seed));
    stepper.add(JoinRequest::default(), Lag { rtt_ms: 60.0, jitter_ms: 10.0 });
    stepper.peers[0].controller = scripted::<G>([Device::Keys, Device::Stick][seed as usize % 2], seed);
    (0..CUTS_A_ROOM).filter(|_| survives_a_cut(&mut stepper, &mut dice)).count() as u64
}

fn survives_a_cut<G: Scripted>(stepper: &mut Stepper<G>, dice: &mut Dice) -> bool {
    let is_going = |stepper: &Stepper<G>| {
        let (game, seat) = (&stepper.room.state().game, stepper.peers[0].client.seat());
        seat.and_then(|seat| game.standing(seat)).is_some_and(|standing| !standing.finished)
    };
    loop {
        stepper.peers[0].client.again();
        stepper.run(3000 + dice.below(5000));
        if is_going(stepper) {
            break;
        }
    }
    let until = stepper.now + f64::from(CUT_MS);
    stepper.peers[0].up.stall_until(until);
    stepper.peers[0].down.stall_until(until);
    // A page that hears nothing does nothing that the room could learn of.
    stepper.peers[0].is_frozen = true;
    stepper.run(CUT_MS);
    stepper.peers[0].is_frozen = false;
    stepper.connect(0);
    stepper.run(AFTERWARDS_MS);
    stepper.peers[0].notices.clear();
    is_going(stepper)
}
