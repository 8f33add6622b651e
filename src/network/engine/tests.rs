use std::time::Duration;

use oorandom::Rand32;

use super::evaluate::evaluate;
use super::*;
use crate::network::game::Game;
use crate::network::matches::{self, GameResult, Opponent};
use crate::network::status::Ending;
use crate::network::{
    ArrayChecker, BitboardChecker, Checker, EngineChecker, Move, Position, seeded,
};
use crate::{Context, Interrupt, Scheduler, Simd};

fn threads(count: usize) -> Context {
    Context::builder().threads(count).build().unwrap()
}

fn analyze(game: &Game, depth: u32) -> Analysis {
    search::<BitboardChecker>(game, depth, &threads(1)).unwrap()
}

fn unfinished_games(seed: u64, plies: impl IntoIterator<Item = u32>) -> Vec<Game> {
    let mut random = Rand32::new(seed);
    plies
        .into_iter()
        .map(|plies| Game::new(seeded::unfinished_position(plies, &mut random)))
        .collect()
}

/// Every line to the end of the game or of `depth`, with no window, table or ordering.
fn minimax(game: &mut Game, depth: u32, ply: usize) -> Score {
    let (board, mover) = (BitboardChecker::new(game.position()), game.position().mover());
    match game.ending().map(|ending| (ending, ending.win())) {
        Some((_, Some((winner, _)))) if winner == mover => return Score::win_in(ply),
        Some((_, Some(_))) => return -Score::win_in(ply),
        Some((Ending::Repetition, _)) => return Score::DRAW,
        _ if depth == 0 => {
            return evaluate(mover, &board.links(mover), &board.links(mover.opponent()));
        }
        _ => {}
    }
    let value_of = |mv| {
        game.play(mv);
        let score = -minimax(game, depth - 1, ply + 1);
        game.undo();
        score
    };
    board.moves().into_iter().map(value_of).max().unwrap_or(Score::DRAW)
}

#[test]
fn the_value_at_depth_3_is_that_of_minimax() {
    let contexts = [threads(1), threads(3)];
    let mut forced = 0;
    for mut game in unfinished_games(1, (0..=18).chain(10..=18).chain([19, 22])) {
        let expected = minimax(&mut game, 3, 0);
        forced += usize::from(expected.plies_to_win().is_some());
        for context in &contexts {
            for search in [search::<ArrayChecker>, search::<BitboardChecker>] {
                assert_eq!(search(&game, 3, context).unwrap().score, expected, "{game:?}");
            }
        }
    }
    assert!((3..27).contains(&forced), "both kinds of value should be tried, not {forced}");
}

#[test]
fn the_principal_variation_is_legal_and_leads_to_the_score() {
    for mut game in unfinished_games(2, (6..30).chain(6..30)) {
        let Analysis { score, principal_variation: line, .. } =
            search::<BitboardChecker>(&game, 4, &threads(2)).unwrap();
        line.iter().for_each(|&mv| game.play(mv));
        let at_end = minimax(&mut game, 0, line.len());
        assert_eq!(if line.len() % 2 == 0 { at_end } else { -at_end }, score, "{game:?}");
    }
}

#[test]
fn threads_schedulers_back_ends_and_table_size_leave_the_value_alone() {
    let builder = || Context::builder().threads(3);
    let schedulers = Scheduler::ALL.into_iter().filter(|&it| admit_scheduler(it).is_ok());
    let builders = schedulers.map(|scheduler| builder().scheduler(scheduler));
    let builders = builders.chain(Simd::available().map(|simd| builder().simd(simd)));
    let contexts: Vec<_> =
        builders.chain([builder().memory(1)]).map(|b| b.build().unwrap()).collect();
    for game in unfinished_games(3, [9, 12, 15]) {
        let expected = analyze(&game, 5).score;
        for context in &contexts {
            assert_eq!(search::<BitboardChecker>(&game, 5, context).unwrap().score, expected);
        }
    }
}

#[test]
fn one_thread_is_deterministic_with_either_checker() {
    for game in unfinished_games(4, [3, 14, 21]) {
        assert_eq!(analyze(&game, 4), analyze(&game, 4));
        assert_eq!(search::<ArrayChecker>(&game, 4, &threads(1)).unwrap(), analyze(&game, 4));
    }
}

/// With best play on both sides, a forced result comes exactly when it was announced.
#[test]
fn wins_are_hastened_and_losses_delayed() {
    let mut longest = 0;
    for mut game in unfinished_games(5, (10..18).cycle().take(40)) {
        let Some(mut left) = analyze(&game, 5).score.plies_to_win() else { continue };
        longest = longest.max(left.abs());
        while left != 0 {
            let analysis = analyze(&game, 7);
            assert_eq!(analysis.score.plies_to_win(), Some(left));
            game.play(analysis.best_move());
            left = left.signum() - left;
        }
        assert!(game.ending().is_some_and(|ending| ending.win().is_some()));
    }
    assert!(longest >= 4);
}

#[test]
fn repetition_counts_as_a_draw() {
    let mut rescued = 0;
    for mut game in unfinished_games(6, (20..40).cycle().take(60)) {
        let moves = |game: &Game| BitboardChecker::new(game.position()).moves();
        let back = |mv: Move| Move::step(mv.to(), mv.from().unwrap());
        let out = moves(&game)[0];
        let reply = *BitboardChecker::new(&game.position().after(out)).moves().last().unwrap();
        for &mv in &[out, reply, back(out), back(reply)].repeat(2)[..7] {
            if game.ending().is_none() && moves(&game).contains(&mv) {
                game.play(mv);
            }
        }
        if game.ending().is_none() {
            let score = analyze(&game, 2).score;
            assert_eq!(score, minimax(&mut game, 2, 0));
            rescued += usize::from(analyze(&Game::new(*game.position()), 2).score < score);
        }
    }
    assert!(rescued > 0);
}

#[test]
fn a_stopped_search_still_has_a_move() {
    let interrupt = Interrupt::new();
    interrupt.raise();
    let game = Game::new(Position::START);
    for builder in [
        Context::builder().interrupt(interrupt),
        Context::builder().timeout(Duration::from_nanos(1)),
        Context::builder().timeout(Duration::from_millis(20)),
    ] {
        let analysis =
            search::<BitboardChecker>(&game, MAX_DEPTH, &builder.build().unwrap()).unwrap();
        assert_eq!(game.position().check(analysis.best_move()), Ok(()));
    }
}

#[test]
fn depth_3_beats_a_random_player() {
    let engine = Player::new::<BitboardChecker>(threads(1), 3);
    for seed in 1..=10 {
        let played = matches::play_game(seed, &engine, Opponent::Random).unwrap();
        assert_eq!(played.result, GameResult::Won);
    }
}
