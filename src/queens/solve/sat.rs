//! `sat`: the puzzle as a Boolean formula, for the clause-learning solver BatSat.
//!
//! Each free square gets a variable, which is true if the square has a queen. Each open row and
//! column needs at least one queen, and each line of any kind takes at most one. With one given
//! queen on a 4 by 4 board, six squares are free:
//!
//! ```text
//! . Q . .     rows:        (a)   (b or c)   (d or e or f)
//! . . . a     columns:     (b or d)   (c or e)   (a or f)
//! b . c .     at most one: (not b or not c)   (not a or not c)   (not c or not f)   and so on
//! d . e f
//! ```
//!
//! A *literal* is a variable or its negation, and a *clause* is an "or" of literals, as above.
//!
//! BatSat is used because it is pure Rust, builds quickly, and can be stopped and resumed.

use batsat::{Callbacks, ClauseKind, Lit, SolverInterface, SolverOpts, lbool};
use oorandom::Rand32;

use super::Answer;
use super::reduced::{ReducedPuzzle, require_memory};
use super::resumable::Effort;
use crate::queens::{Completion, Puzzle, Square};
use crate::{Context, Error, Solver};

/// The formula takes about 375 MB at this limit, by [`BYTES_PER_SQUARE`].
const MAX_FREE_SQUARES: usize = 250_000;
/// Looking for the free squares takes time that grows with the square of this.
const MAX_OPEN_ROWS: usize = 20_000;
/// What a free square takes in BatSat, with its share of the clauses.
const BYTES_PER_SQUARE: u64 = 1500;

/// Up to this many squares of a line exclude each other pair by pair.
const PAIRWISE: usize = 16;
/// A longer line is split into groups of this size, each with a variable for "has the queen".
const GROUP: usize = 4;

/// The effort of one conflict (a dead end, from which a clause is learnt), and what each free
/// square adds to it.
const CONFLICT_EFFORT: Effort = 15_000;
const SQUARE_EFFORT: Effort = 50;

/// The solver `sat`.
pub(crate) struct Sat;

/// Stops the solver when the context says so, or its share of effort is spent.
struct StopCondition<'a> {
    context: &'a Context,
    conflicts_left: u64,
}

impl Callbacks for StopCondition<'_> {
    fn on_new_clause(&mut self, _: &[Lit], _: ClauseKind) {
        self.conflicts_left = self.conflicts_left.saturating_sub(1);
    }

    fn stop(&self) -> bool {
        self.conflicts_left == 0 || self.context.check().is_err()
    }
}

/// BatSat, loaded with the formula of a puzzle.
pub(super) struct SatSearch<'a> {
    reduced: ReducedPuzzle<'a>,
    solver: batsat::Solver<StopCondition<'a>>,
    /// Each free square, and the literal that says that it has a queen.
    squares: Vec<(Square, Lit)>,
}

impl<'a> SatSearch<'a> {
    pub(super) fn new(reduced: ReducedPuzzle<'a>, context: &'a Context) -> Result<Self, Error> {
        let mut free_squares = Vec::new();
        for &row in &reduced.rows {
            context.check()?;
            free_squares.extend(reduced.free_in(row).map(|(_, square)| square));
        }
        require_memory("sat", free_squares.len() as u64 * BYTES_PER_SQUARE, context)?;

        let options = SolverOpts {
            // Rare restarts suit these formulas, whose refutations are long.
            luby_restart: false,
            restart_inc: 1.5,
            // Filling the board from one corner leads into a huge dead end.
            rnd_init_act: true,
            random_seed: Rand32::new(reduced.puzzle.seed().unwrap_or(0))
                .rand_range(1..1 << 30)
                .into(),
            ..SolverOpts::default()
        };
        let mut solver = batsat::Solver::new(options, StopCondition { context, conflicts_left: 0 });
        let size = reduced.puzzle.size();
        let mut squares = Vec::new();
        // Each literal four times, with the number of each of its lines.
        let mut by_line = Vec::new();
        for square in free_squares {
            // Guessing "queen" rules out many squares; guessing "empty" teaches little.
            let queen = Lit::new(solver.new_var(lbool::TRUE, true), true);
            squares.push((square, queen));
            by_line.extend(square.lines(size).map(|line| (line, queen)));
        }
        by_line.sort_unstable();

        let mut lines_without_square = 2 * reduced.rows.len();
        let mut search = SatSearch { reduced, solver, squares };
        for line in by_line.chunk_by(|a, b| a.0 == b.0) {
            context.check()?;
            let queens: Vec<Lit> = line.iter().map(|&(_, queen)| queen).collect();
            let is_row_or_column = line[0].0 < 2 * size as usize;
            if is_row_or_column {
                search.add_clause(&queens);
                lines_without_square -= 1;
            }
            search.at_most_one(queens);
        }
        if lines_without_square > 0 {
            // The empty clause, which is false.
            search.add_clause(&[]);
        }
        Ok(search)
    }

    fn add_clause(&mut self, clause: &[Lit]) {
        self.solver.add_clause_reuse(&mut clause.to_vec());
    }

    /// Allows at most one of `literals`. A clause for each pair would be too many on a long line,
    /// so each group of it gets a *commander* variable, and at most one of those is allowed.
    fn at_most_one(&mut self, mut literals: Vec<Lit>) {
        while literals.len() > PAIRWISE {
            literals = literals.chunks(GROUP).map(|group| self.commander(group)).collect();
        }
        self.exclude_pairs(&literals);
    }

    /// Allows at most one of `group`, and returns a literal that each of them implies.
    fn commander(&mut self, group: &[Lit]) -> Lit {
        let commander = Lit::new(self.solver.new_var_default(), true);
        for &member in group {
            self.add_clause(&[!member, commander]);
        }
        self.exclude_pairs(group);
        commander
    }

    /// Adds "not both" for each pair of `literals`.
    fn exclude_pairs(&mut self, literals: &[Lit]) {
        for (index, &one) in literals.iter().enumerate() {
            for &other in &literals[..index] {
                self.add_clause(&[!one, !other]);
            }
        }
    }

    /// Searches until there is an answer, or `effort` is spent. What was learnt is kept.
    pub(super) fn run(&mut self, effort: Effort) -> Result<Answer, Error> {
        let per_conflict = CONFLICT_EFFORT + SQUARE_EFFORT * self.squares.len() as Effort;
        self.solver.cb_mut().conflicts_left = effort.div_ceil(per_conflict);
        let result = self.solver.solve_limited(&[]);
        if result == lbool::TRUE {
            let is_true = |(_, queen): &&(_, Lit)| self.solver.value_lit(*queen) == lbool::TRUE;
            let queens = self.squares.iter().filter(is_true).map(|&(square, _)| square);
            Ok(Answer::Found(self.reduced.complete(queens)))
        } else if result == lbool::FALSE {
            Ok(Answer::Unsatisfiable)
        } else {
            self.solver.cb().context.check().map(|()| Answer::Unknown)
        }
    }
}

impl Solver<Completion> for Sat {
    fn name(&self) -> &str {
        "sat"
    }

    fn description(&self) -> &str {
        "The BatSat clause-learning solver, on the squares that are still free"
    }

    fn admit(&self, puzzle: &Puzzle) -> Result<(), Error> {
        let rows = puzzle.open_rows();
        let has_too_many = |reduced: ReducedPuzzle| reduced.has_more_free_than(MAX_FREE_SQUARES);
        if rows > MAX_OPEN_ROWS
            || rows * rows > MAX_FREE_SQUARES
                // This spares a mostly blocked board the search below, which cannot be stopped.
                && puzzle.unblocked_squares() > MAX_FREE_SQUARES as u64
                && ReducedPuzzle::new(puzzle).is_some_and(has_too_many)
        {
            return Err(Error::Input(format!(
                "the board is too large for sat, whose limits are {MAX_FREE_SQUARES} free squares \
                 and {MAX_OPEN_ROWS} queens to place"
            )));
        }
        Ok(())
    }

    fn solve(&self, puzzle: &Puzzle, context: &Context) -> Result<Answer, Error> {
        self.admit(puzzle)?;
        let Some(reduced) = ReducedPuzzle::new(puzzle) else { return Ok(Answer::Unsatisfiable) };
        SatSearch::new(reduced, context)?.run(Effort::MAX)
    }
}
