//! The `network-search` workload: the engine at a fixed depth.

use oorandom::Rand32;

use super::common::{CheckerSolver, DEFAULT_SEED, builds_on};
use crate::network::engine::{self, Analysis, Score};
use crate::network::game::Game;
use crate::network::{BitboardChecker, EngineChecker, seeded};
use crate::{Case, Context, Error, Scheduler, Selection, Solver, Verdict, Workload};

const DEFAULT_DEPTHS: [u32; 3] = [2, 3, 4];
/// How far into a random game each position is: six are in the add phase, two in the step phase.
const PLIES: [u32; 8] = [2, 5, 8, 11, 14, 17, 20, 23];

/// A position counts as undecided if a search to this depth finds no forced win or loss.
const UNDECIDED_DEPTH: u32 = 4;

/// Times the engine on eight seeded positions.
pub(crate) struct SearchWorkload;

/// The positions to search, and how deep.
pub(crate) struct SearchInput {
    games: Vec<Game>,
    depth: u32,
}

/// Draws positions after `plies` random moves until one is undecided. In most of them someone wins
/// at once, which would leave nothing to search.
fn undecided_game(plies: u32, random: &mut Rand32) -> Result<Game, Error> {
    let serial = Context::builder().threads(1).build()?;
    loop {
        let game = Game::new(seeded::unfinished_position(plies, random));
        let analysis = engine::search::<BitboardChecker>(&game, UNDECIDED_DEPTH, &serial)?;
        if analysis.score.plies_to_win().is_none() {
            return Ok(game);
        }
    }
}

impl SearchInput {
    fn analyze<C: EngineChecker>(&self, context: &Context) -> Result<Vec<Analysis>, Error> {
        let analyze = |game| {
            let analysis = engine::search::<C>(game, self.depth, context)?;
            // The engine settles for less depth when it must stop; a benchmark may not.
            context.check().map(|()| analysis)
        };
        self.games.iter().map(analyze).collect()
    }
}

impl Workload for SearchWorkload {
    type Input = SearchInput;
    type Answer = Vec<Score>;

    fn name(&self) -> &str {
        "network-search"
    }

    fn description(&self) -> &str {
        "Value eight seeded Network positions by alpha-beta to depth N"
    }

    fn cases(&self, selection: &Selection) -> Result<Vec<Case<SearchInput>>, Error> {
        selection.refuse_puzzles(self.name())?;
        let seed = selection.seed.unwrap_or(DEFAULT_SEED);
        let case = |&depth: &u32| {
            engine::check_depth(depth)?;
            let load = move || {
                let mut random = Rand32::new(seed);
                let games = PLIES.iter().map(|&plies| undecided_game(plies, &mut random));
                Ok(SearchInput { games: games.collect::<Result<_, _>>()?, depth })
            };
            Ok(Case::new(format!("{depth}-seed-{seed}"), load).sized(depth))
        };
        selection.sizes.as_deref().unwrap_or(&DEFAULT_DEPTHS).iter().map(case).collect()
    }

    /// There is no reference, but the values depend on neither the checker nor the threads.
    fn check(&self, _: &SearchInput, _: &Vec<Score>) -> Verdict {
        Verdict::Unchecked
    }

    fn summary(&self, scores: &Vec<Score>) -> String {
        scores.iter().map(Score::to_string).collect::<Vec<_>>().join(", ")
    }
}

impl<C: EngineChecker> Solver<SearchWorkload> for CheckerSolver<C> {
    fn name(&self) -> &str {
        C::NAME
    }

    fn description(&self) -> &str {
        C::DESCRIPTION
    }

    fn builds_on(&self) -> Option<&str> {
        builds_on::<C>()
    }

    fn solve(&self, input: &SearchInput, context: &Context) -> Result<Vec<Score>, Error> {
        Ok(input.analyze::<C>(context)?.iter().map(|analysis| analysis.score).collect())
    }

    fn nodes(&self, input: &SearchInput, context: &Context) -> Result<Option<u64>, Error> {
        // What a parallel search prunes depends on the threads' timing, and the count must not.
        let serial = context.with_threads(1)?;
        Ok(Some(input.analyze::<C>(&serial)?.iter().map(|analysis| analysis.nodes).sum()))
    }

    fn admit_scheduler(&self, scheduler: Scheduler) -> Result<(), Error> {
        engine::admit_scheduler(scheduler)
    }

    fn is_parallel(&self) -> bool {
        true
    }

    fn is_vectorized(&self) -> bool {
        true
    }
}
