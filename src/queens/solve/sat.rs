//! `sat`: clause learning, by the BatSat crate.
//!
//! Each square that is still free gets a variable. Each open row and column needs at least one
//! queen, and each line of any kind takes at most one.

use batsat::{Callbacks, ClauseKind, Lit, SolverInterface, SolverOpts, lbool};
use oorandom::Rand32;

use super::open::{Open, open_rows};
use super::{Answer, Effort, require_memory};
use crate::queens::{Completion, Puzzle, Square};
use crate::{Context, Error, Solver};

const MAX_FREE_SQUARES: usize = 250_000;
/// Looking for the free squares takes time that grows with the square of this.
const MAX_OPEN_ROWS: usize = 20_000;
const BYTES_PER_SQUARE: u64 = 1500;

/// Up to this many squares of a line exclude each other pair by pair.
const PAIRWISE: usize = 16;
/// A longer line is split into groups of this size, each with a variable for "has the queen".
const GROUP: usize = 4;

/// The effort of one conflict, and what each free square adds to it.
const CONFLICT_EFFORT: Effort = 15_000;
const SQUARE_EFFORT: Effort = 50;

pub(crate) struct Sat;

/// Stops the solver when the context says so, or its share of effort is spent.
struct Leash<'a> {
    context: &'a Context,
    conflicts_left: u64,
}

impl Callbacks for Leash<'_> {
    fn on_new_clause(&mut self, _: &[Lit], _: ClauseKind) {
        self.conflicts_left = self.conflicts_left.saturating_sub(1);
    }

    fn stop(&self) -> bool {
        self.conflicts_left == 0 || self.context.check().is_err()
    }
}

pub(super) struct Formula<'a> {
    open: Open<'a>,
    solver: batsat::Solver<Leash<'a>>,
    squares: Vec<(Square, Lit)>,
}

impl<'a> Formula<'a> {
    pub(super) fn new(open: Open<'a>, context: &'a Context) -> Result<Self, Error> {
        let options = SolverOpts {
            // Rare restarts suit these formulas, whose refutations are long.
            luby_restart: false,
            restart_inc: 1.5,
            // Filling the board from one corner leads into a huge dead end.
            rnd_init_act: true,
            random_seed: Rand32::new(open.puzzle.seed().unwrap_or(0)).rand_range(1..1 << 30).into(),
            ..SolverOpts::default()
        };
        let mut solver = batsat::Solver::new(options, Leash { context, conflicts_left: 0 });
        let size = open.puzzle.size();
        let (mut squares, mut by_line) = (Vec::new(), Vec::new());
        for &row in &open.rows {
            context.check()?;
            for (_, square) in open.free_in(row) {
                // Guessing "queen" strikes out many squares; guessing "empty" teaches little.
                let queen = Lit::new(solver.new_var(lbool::TRUE, true), true);
                squares.push((square, queen));
                by_line.extend(square.lines(size).map(|line| (line, queen)));
            }
        }
        require_memory("sat", squares.len() as u64 * BYTES_PER_SQUARE, context)?;
        by_line.sort_unstable();

        let mut lines_unserved = 2 * open.rows.len();
        let mut formula = Formula { open, solver, squares };
        for line in by_line.chunk_by(|a, b| a.0 == b.0) {
            context.check()?;
            let queens: Vec<Lit> = line.iter().map(|&(_, queen)| queen).collect();
            let is_row_or_column = line[0].0 < 2 * size as usize;
            if is_row_or_column {
                formula.add(&queens);
                lines_unserved -= 1;
            }
            formula.at_most_one(queens);
        }
        if lines_unserved > 0 {
            formula.add(&[]);
        }
        Ok(formula)
    }

    fn add(&mut self, clause: &[Lit]) {
        self.solver.add_clause_reuse(&mut clause.to_vec());
    }

    /// The commander encoding, which is linear in the length of the line.
    fn at_most_one(&mut self, mut literals: Vec<Lit>) {
        while literals.len() > PAIRWISE {
            literals = literals.chunks(GROUP).map(|group| self.commander(group)).collect();
        }
        self.exclude_pairs(&literals);
    }

    /// Allows at most one of `group`, and returns a literal that each of them implies.
    fn commander(&mut self, group: &[Lit]) -> Lit {
        let commander = Lit::new(self.solver.new_var_default(), true);
        group.iter().for_each(|&member| self.add(&[!member, commander]));
        self.exclude_pairs(group);
        commander
    }

    fn exclude_pairs(&mut self, literals: &[Lit]) {
        for (index, &one) in literals.iter().enumerate() {
            literals[..index].iter().for_each(|&other| self.add(&[!one, !other]));
        }
    }

    /// Searches until there is an answer, or `effort` is spent. What was learnt is kept.
    pub(super) fn run(&mut self, effort: Effort) -> Result<Answer, Error> {
        let each = CONFLICT_EFFORT + SQUARE_EFFORT * self.squares.len() as Effort;
        self.solver.cb_mut().conflicts_left = effort.div_ceil(each);
        let result = self.solver.solve_limited(&[]);
        if result == lbool::TRUE {
            let is_true = |(_, queen): &&(_, Lit)| self.solver.value_lit(*queen) == lbool::TRUE;
            let queens = self.squares.iter().filter(is_true).map(|&(square, _)| square);
            Ok(Answer::Found(self.open.complete(queens)))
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
        let rows = open_rows(puzzle);
        let is_crowded = |open: Open| open.has_more_free_than(MAX_FREE_SQUARES);
        if rows > MAX_OPEN_ROWS
            || rows * rows > MAX_FREE_SQUARES && Open::new(puzzle).is_some_and(is_crowded)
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
        let Some(open) = Open::new(puzzle) else { return Ok(Answer::Unsatisfiable) };
        Formula::new(open, context)?.run(Effort::MAX)
    }
}
