//! Depth-first search, most constrained row or column first.
//!
//! On a loose board an early mistake can lead into a huge subtree with no solution, while most
//! other first moves lead straight to one. So a search for one solution makes a few short attempts
//! in random order, restarting after each. Only the last attempt runs to its end, which keeps the
//! search complete.

use oorandom::Rand32;

use super::board::{Board, OpenLine};
use super::path::Path;
use crate::queens::solve::resumable::{Effort, Resumable, Step};
use crate::queens::{Answer, Completion, Puzzle};
use crate::{Context, Error, Solver};

/// The short attempts before the complete one. They are wasted on a board with no solution.
const RESTARTS: u64 = 16;
/// How many squares of a line are compared, to find one that attacks few others.
const CANDIDATES: u16 = 8;
/// A random number below this is added to each candidate's score, so that attempts differ.
const NOISE: u32 = 4;

/// The state of a search, but for its board, which it may share with another search.
pub(super) struct DepthFirstSearch {
    path: Path,
    state: State,
    /// Chooses where to begin in each line. Without it, squares are tried in their order.
    random: Option<Rand32>,
    restarts_left: u64,
    /// The dead ends of this attempt.
    dead_ends: u64,
}

/// What comes next.
#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    /// Look at the current node.
    Arrived,
    /// Move on from the current node, which was a solution or the last node.
    Leaving,
    /// Take all queens back for another attempt.
    Restarting,
}

impl DepthFirstSearch {
    /// A search that is quick to its first solution. It still goes on to find each one once.
    pub(super) fn with_restarts(board: &Board) -> Self {
        let random = Some(Rand32::new(board.puzzle().seed().unwrap_or(0)));
        Self { random, restarts_left: RESTARTS, ..Self::in_order() }
    }

    /// A search that wastes no work if all solutions are wanted.
    pub(super) fn in_order() -> Self {
        let path = Path::default();
        Self { path, state: State::Arrived, random: None, restarts_left: 0, dead_ends: 0 }
    }

    /// Searches on. A solution is left on `board`; once exhausted, `board` is as it was at first.
    pub(super) fn step(&mut self, board: &mut Board, effort: &mut Effort) -> Step<()> {
        while *effort > 0 {
            match self.state {
                State::Restarting if self.path.retreat(board, effort) => continue,
                State::Leaving => {}
                State::Arrived | State::Restarting => match board.most_constrained() {
                    None => {
                        // A restart from now on would find this solution again.
                        self.restarts_left = 0;
                        self.state = State::Leaving;
                        return Step::Found(());
                    }
                    Some(line) if line.free > 0 => {
                        let cursor = self.first_choice(board, line);
                        self.path.branch(line, cursor);
                    }
                    Some(_) if self.dead_end_ends_attempt(board) => {
                        self.state = State::Restarting;
                        continue;
                    }
                    Some(_) => {}
                },
            }
            if !self.path.advance(board, effort) {
                self.state = State::Leaving;
                return Step::Exhausted;
            }
            self.state = State::Arrived;
        }
        Step::Paused
    }

    /// Ends the search, and leaves `board` as it was at first.
    pub(super) fn abandon(mut self, board: &mut Board, effort: &mut Effort) {
        while self.path.retreat(board, effort) {}
    }

    /// The fraction of the search that is done. Only the last attempt counts.
    pub(super) fn progress(&self) -> f64 {
        let is_last_attempt = self.restarts_left == 0 && self.state != State::Restarting;
        if is_last_attempt { self.path.progress() } else { 0.0 }
    }

    /// The bit of `line` to begin at: of a few squares, about the one that attacks the fewest.
    fn first_choice(&mut self, board: &Board, line: OpenLine) -> usize {
        let Some(random) = self.random.as_mut().filter(|_| line.free > 1) else { return 0 };
        let mut cursor = random.rand_range(0..board.open_rows() as u32) as usize;
        let candidates = (0..line.free.min(CANDIDATES)).map(|_| {
            let attacked = board.attacked_from(board.next_cell(line, &mut cursor));
            (attacked + random.rand_u32() % NOISE, cursor - 1)
        });
        candidates.min().map_or(0, |(_, bit)| bit)
    }

    /// Counts a dead end, and says whether to restart. Attempt k may meet k for each open row.
    fn dead_end_ends_attempt(&mut self, board: &Board) -> bool {
        self.dead_ends += 1;
        let attempt = RESTARTS + 1 - self.restarts_left;
        if self.restarts_left == 0 || self.dead_ends <= attempt * board.open_rows() as u64 {
            return false;
        }
        self.restarts_left -= 1;
        self.dead_ends = 0;
        true
    }
}

/// The solver `backtrack`.
pub(crate) struct Backtrack;

impl Solver<Completion> for Backtrack {
    fn name(&self) -> &str {
        "backtrack"
    }

    fn description(&self) -> &str {
        "Complete search on bit sets, most constrained row or column first"
    }

    fn admit(&self, puzzle: &Puzzle) -> Result<(), Error> {
        Board::admit(puzzle)
    }

    fn solve(&self, puzzle: &Puzzle, context: &Context) -> Result<Answer, Error> {
        let Some(board) = Board::new(puzzle, context)? else { return Ok(Answer::Unsatisfiable) };
        BacktrackSearch::new(board).run(Effort::MAX, context)
    }
}

/// A depth-first search with a board of its own.
pub(crate) struct BacktrackSearch<'a> {
    board: Board<'a>,
    search: DepthFirstSearch,
}

impl<'a> BacktrackSearch<'a> {
    pub(crate) fn new(board: Board<'a>) -> Self {
        BacktrackSearch { search: DepthFirstSearch::with_restarts(&board), board }
    }
}

impl Resumable for BacktrackSearch<'_> {
    fn step(&mut self, effort: &mut Effort) -> Step {
        match self.search.step(&mut self.board, effort) {
            Step::Found(()) => Step::Found(self.board.placement()),
            Step::Paused => Step::Paused,
            Step::Exhausted => Step::Exhausted,
        }
    }

    fn progress(&self) -> f64 {
        self.search.progress()
    }
}
