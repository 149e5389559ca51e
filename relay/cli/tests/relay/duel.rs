//! Two bomber players in one room, with an audience.

use super::harness::*;
use warpback_core::TurnTaking;
use warpback_games::bomber::{Board, Bomber, Click};

pub struct Duel {
    players: [Visitor<Bomber>; 2],
    pub audience: Vec<Visitor<Bomber>>,
}

/// Reads until the relay's board has this turn.
pub fn await_turn(visitor: &mut Visitor<Bomber>, turn: u16) -> Board {
    loop {
        let game = visitor.client.state().map(|picture| &picture.confirmed.game);
        if let Some(game) = game.filter(|game| !game.is_waiting() && game.board.turn >= turn) {
            return game.board;
        }
        visitor.turn(&mut |_| Click::None);
    }
}

impl Duel {
    pub fn start(relay: &Relay, spectators: usize) -> Self {
        rlimit::increase_nofile_limit(4096).unwrap();
        let request =
            JoinRequest { room: Some("duel".into()), turn_seconds: Some(120), ..JoinRequest::default() };
        let mut players = [(); 2].map(|()| relay.visit::<Bomber>(request.clone()));
        players.iter_mut().for_each(|player| drop(player.welcome()));
        players.sort_by_key(|player| player.client.seat());
        let watch = |_| relay.visit(JoinRequest { spectate: true, ..request.clone() });
        let mut duel = Self { players, audience: (0..spectators).map(watch).collect() };
        eventually(Value::from(spectators), || relay.json("/api/rooms")["rooms"][0]["spectators"].clone());
        // A page that has had no frame for a second takes a snapshot, and the room waits until it has shown that.
        (0..2).for_each(|_| duel.players.iter_mut().for_each(Visitor::assert_alive));
        duel.await_turn(0);
        duel
    }

    pub fn await_turn(&mut self, turn: u16) -> Board {
        self.players.each_mut().map(|player| await_turn(player, turn))[0]
    }

    /// Plays the safest move, and returns once both players have the board that follows.
    pub fn play(&mut self) -> Board {
        let board = self.await_turn(0);
        let hands = &mut |game: &Bomber| if game.board == board { game.default_move() } else { Click::None };
        let mover = &mut self.players[board.mover()];
        mover.frame(hands);
        while mover.client.state().unwrap().predicted.game.board == board {
            mover.turn(hands);
        }
        self.await_turn(board.turn + 1)
    }
}
