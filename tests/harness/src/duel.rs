//! A bomber match between two players, with any number of spectators.

use crate::{Relay, Visitor, eventually};
use serde_json::Value;
use warpback_core::{TurnTaking, driver::JoinRequest};
use warpback_games::bomber::{Board, Bomber, Click};

/// The clients of one bomber room.
pub struct Duel {
    /// The players, in the order of their seats.
    players: [Visitor<Bomber>; 2],
    /// The spectators, who read nothing until the caller makes them.
    pub spectators: Vec<Visitor<Bomber>>,
}

/// Reads until the visitor's confirmed state has reached `turn`, and returns its board.
pub fn await_turn(visitor: &mut Visitor<Bomber>, turn: u16) -> Board {
    loop {
        if let Some(state) = visitor.client.state() {
            let game = &state.confirmed.game;
            if !game.is_waiting() && game.board.turn >= turn {
                return game.board;
            }
        }
        visitor.step(&mut |_| Click::None);
    }
}

impl Duel {
    /// Opens the room, and returns once everyone has joined and both players have the first board.
    pub fn start(relay: &Relay, spectators: usize) -> Self {
        rlimit::increase_nofile_limit(4096).unwrap();
        let request =
            JoinRequest { room: Some("duel".into()), turn_seconds: Some(120), ..JoinRequest::default() };
        let mut players = [(); 2].map(|()| relay.visit::<Bomber>(request.clone()));
        for player in &mut players {
            player.await_welcome();
        }
        players.sort_by_key(|player| player.client.seat());
        let spectate = |_| relay.visit(JoinRequest { spectate: true, ..request.clone() });
        let mut duel = Self { players, spectators: (0..spectators).map(spectate).collect() };
        eventually(Value::from(spectators), || relay.json("/api/rooms")["rooms"][0]["spectators"].clone());
        // The players had no frame while the spectators connected. After a second of that a client asks for a
        // snapshot, and the room holds the turn until the client has shown it. Two round trips see that through.
        for _ in 0..2 {
            duel.players.iter_mut().for_each(Visitor::assert_alive);
        }
        duel.await_turn(0);
        duel
    }

    /// Waits until both players have reached `turn`, and returns the board.
    fn await_turn(&mut self, turn: u16) -> Board {
        self.players.each_mut().map(|player| await_turn(player, turn))[0]
    }

    /// Plays the game's default move, which is the safest. Returns the next board once both players have it.
    pub fn play(&mut self) -> Board {
        let board = self.await_turn(0);
        let controller =
            &mut |game: &Bomber| if game.board == board { game.default_move() } else { Click::None };
        let mover = &mut self.players[board.mover()];
        mover.frame(controller);
        while mover.client.state().unwrap().predicted.game.board == board {
            mover.step(controller);
        }
        self.await_turn(board.turn + 1)
    }
}
