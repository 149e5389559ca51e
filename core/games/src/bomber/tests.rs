//! Tests of bomber's rules and of its bot.

use super::{tuning::*, *};
use warpback_core::math::IVec2;

fn at(x: i32, y: i32) -> Cell {
    Cell::at(IVec2::new(x, y)).unwrap()
}

fn cells(coordinates: &[(i32, i32)]) -> Cells {
    coordinates.iter().map(|&(x, y)| at(x, y)).collect()
}

/// A board with nothing on it but the pillars, and the first seat to move.
fn bare(first: Cell, second: Cell) -> Board {
    let none = Cells::default();
    let mut board =
        Board { crates: none, flames: none, spares: none, ..Board::new(&mut Dice::new(1), false) };
    (board.fighters[0].cell, board.fighters[1].cell) = (first, second);
    board
}

fn bomb(cell: Cell, fuse: u8) -> Option<Bomb> {
    Some(Bomb { cell, fuse, fire: 2, is_second_seats: false })
}

fn fates(board: &Board) -> [Option<Fate>; 2] {
    board.fighters.map(|fighter| fighter.fate)
}

fn choose(board: &Board, strength: Strength, dice: &mut Dice) -> Click {
    let mut search = Search::new(*board, strength, dice);
    std::iter::repeat_with(|| search.slice()).flatten().next().unwrap()
}

#[test]
fn every_board_is_symmetric_and_both_fighters_can_move() {
    for seed in 0..100 {
        let board = Board::new(&mut Dice::new(seed), false);
        for set in [board.walls, board.crates, board.flames, board.spares] {
            assert_eq!(set.iter().map(Cell::opposite).collect::<Cells>(), set);
        }
        assert_eq!((board.fighters[0].cell.opposite(), board.clicks().count()), (board.fighters[1].cell, 6));
    }
}

#[test]
fn a_click_must_be_on_a_free_neighbour_and_bombs_run_out() {
    let mut board = Board { crates: cells(&[(2, 0)]), ..bare(at(2, 1), at(2, 2)) };
    for (cell, objection) in [
        (at(2, 1), Objection::NotNextToYou),
        (at(1, 0), Objection::NotNextToYou),
        (at(1, 1), Objection::NotFree),
        (at(2, 0), Objection::NotFree),
        (at(2, 2), Objection::NotFree),
    ] {
        assert_eq!(
            [Click::Step(cell), Click::Bomb(cell)].map(|click| board.objection(click)),
            [Some(objection); 2]
        );
    }
    board = bare(at(8, 0), at(4, 4));
    assert_eq!(board.objection(Click::Step(at(0, 1))), Some(Objection::NotNextToYou));
    board.bombs[..2].copy_from_slice(&[bomb(at(0, 0), 5), bomb(at(0, 8), 5)]);
    assert_eq!(
        [Click::Step, Click::Bomb].map(|click| board.objection(click(at(7, 0)))),
        [None, Some(Objection::NoBombsLeft)]
    );
}

#[test]
fn a_bomb_counts_down_in_turns_and_burns_as_far_as_its_fire_but_not_through_pillars() {
    let mut board = bare(at(2, 2), at(8, 8));
    board.play(Click::Bomb(at(3, 2)));
    let steps =
        [(8, 7), (2, 3), (8, 8), (2, 4), (8, 7), (2, 5)].map(|(x, y)| board.play(Click::Step(at(x, y)))[0]);
    assert!(steps[..5].iter().all(|fire| fire.is_empty()));
    assert_eq!((steps[5], fates(&board)), (cells(&[(1, 2), (2, 2), (3, 2), (4, 2), (5, 2)]), [None; 2]));
}

#[test]
fn blasts_chain_and_the_coming_fire_is_known() {
    let mut board = bare(at(8, 8), at(4, 4));
    board.bombs[..4].copy_from_slice(&[
        bomb(at(4, 2), 6),
        bomb(at(2, 2), 6),
        bomb(at(0, 2), 1),
        bomb(at(8, 0), 6),
    ]);
    let threat = board.threat(1);
    let chain = board.play(Click::Step(at(7, 8)));
    assert_eq!(
        [at(0, 0), at(2, 0), at(4, 0)].map(|cell| chain.iter().position(|link| link.has(cell))),
        [Some(0), Some(1), Some(2)]
    );
    assert_eq!(
        (chain.into_iter().fold(Cells::default(), Cells::with), board.bombs.iter().flatten().count()),
        (threat, 1)
    );
    assert_eq!((fates(&board), board.winner()), ([None, Some(Fate::Burnt)], Some(0)));
}

#[test]
fn a_crate_stops_a_blast_and_uncovers_a_power_up_which_works() {
    let mut board = Board {
        crates: cells(&[(1, 0), (2, 0)]),
        flames: cells(&[(1, 0), (0, 1)]),
        spares: cells(&[(7, 8)]),
        ..bare(at(6, 8), at(4, 4))
    };
    board.bombs[0] = bomb(at(0, 0), 1);
    board.play(Click::Step(at(7, 8)));
    assert_eq!(
        (board.crates, board.flames, board.fighters[0].bombs),
        (cells(&[(2, 0)]), cells(&[(1, 0)]), BOMBS[0] + 1)
    );
    board.fighters[1].cell = at(0, 0);
    for click in [Click::Step(at(1, 0)), Click::Step(at(8, 8)), Click::Bomb(at(0, 0))] {
        board.play(click);
    }
    assert_eq!(board.bombs.iter().flatten().map(|bomb| bomb.fire).collect::<Vec<_>>(), [FIRE[0] + 1]);
}

#[test]
fn a_player_with_no_legal_action_suffocates() {
    let mut board = Board { crates: cells(&[(0, 1)]), ..bare(at(2, 0), at(0, 0)) };
    board.play(Click::Bomb(at(1, 0)));
    assert_eq!(fates(&board), [None, Some(Fate::Suffocated)]);
}

#[test]
fn both_burnt_is_a_draw() {
    let mut board = bare(at(0, 0), at(4, 0));
    board.bombs[0] = bomb(at(2, 0), 1);
    board.play(Click::Step(at(1, 0)));
    assert_eq!((fates(&board), board.is_over(), board.winner()), ([Some(Fate::Burnt); 2], true, None));
}

#[test]
fn the_board_closes_from_the_edge_over_every_cell_and_crushes() {
    assert!(Board::falls_after(CLOSING_TURN - 1).is_empty());
    let mut board = Board { turn: CLOSING_TURN, ..bare(at(4, 4), at(8, 8)) };
    assert_eq!(
        (CLOSING_TURN..CLOSING_TURN + 33).map(Board::falls_after).fold(board.walls, Cells::with),
        Cell::all().collect()
    );
    board.play(Click::Step(at(4, 3)));
    assert!(board.walls.has(at(0, 0)) && fates(&board) == [None, Some(Fate::Crushed)]);
}

#[test]
fn every_game_ends_and_the_default_move_is_always_allowed() {
    for seed in 0..300 {
        let mut dice = Dice::new(seed);
        let mut board = Board::new(&mut dice, seed % 2 == 0);
        while !board.is_over() {
            let (clicks, safest): (Vec<_>, _) = (board.clicks().collect(), search::safest_step(&board));
            assert!(clicks.contains(&safest) && clicks.iter().all(|click| board.objection(*click).is_none()));
            board.play(if seed < 100 { clicks[dice.below(clicks.len() as u32) as usize] } else { safest });
            assert!(board.turn <= CLOSING_TURN + 33);
        }
    }
}

/// Run this with `SOAK=1` and `--nocapture` to play more games and see the win rates.
#[test]
fn each_strength_wins_seven_in_ten_decided_games_against_the_one_below() {
    let seeds: u32 = if std::env::var_os("SOAK").is_some() { 100 } else { 12 };
    for (stronger, weaker) in [(Strength::Fair, Strength::Easy), (Strength::Hard, Strength::Fair)] {
        let (mut decided, mut won, mut first_won, mut turns) = (0, 0, 0, 0);
        for (seed, strong_seat) in (0..seeds.into()).flat_map(|seed| [(seed, 0), (seed, 1)]) {
            let mut dice = Dice::new(seed);
            let mut board = Board::new(&mut dice, false);
            while !board.is_over() {
                board.play(choose(
                    &board,
                    if board.mover() == strong_seat { stronger } else { weaker },
                    &mut dice,
                ));
            }
            decided += u32::from(board.winner().is_some());
            won += u32::from(board.winner() == Some(strong_seat));
            first_won += u32::from(board.winner() == Some(0));
            turns += u32::from(board.turn);
        }
        println!(
            "{stronger:?} beat {weaker:?} in {won} of {decided}; the first mover won {first_won}; {} turns a game",
            turns / (2 * seeds)
        );
        assert!(decided > seeds && won * 10 >= decided * 7);
    }
}

#[test]
fn a_slice_looks_at_no_more_than_its_share_of_positions() {
    let mut dice = Dice::new(1);
    let mut search = Search::new(bare(at(2, 2), at(4, 4)), Strength::Hard, &mut dice);
    let slices = (1..).find(|_| search.slice().is_some()).unwrap();
    assert!(
        (BOT_POSITIONS / SLICE_POSITIONS..=2 * BOT_POSITIONS / SLICE_POSITIONS).contains(&slices),
        "{slices}"
    );
}

#[test]
fn every_machine_agrees() {
    warpback_core::sync_test::<Bomber>();
}
