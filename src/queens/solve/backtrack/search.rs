//! Depth-first search, tightest line first.
//!
//! On a loose board an early mistake can hide a huge barren subtree, while most other first moves
//! lead straight to a solution. So the search begins with a few short tries in random order, and
//! only the last one runs to its end.

use oorandom::Rand32;

use super::board::{Board, Line};
use super::path::Path;
use crate::queens::solve::{Effort, Step};

const RESTARTS: u64 = 16;
/// The squares of a line that are compared for the first queen, and the chance in comparing.
const CANDIDATES: u16 = 8;
const NOISE: u32 = 4;

pub(super) struct Search {
    path: Path,
    state: State,
    random: Rand32,
    /// Whether a solution would end the search, so that the order of the squares matters.
    is_hopeful: bool,
    restarts_left: u64,
    /// The dead ends of this try.
    dead_ends: u64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    /// The node has not been looked at yet.
    Arrived,
    /// The node was a solution.
    Leaving,
    /// Lifting all queens for another try.
    Restarting,
}

impl Search {
    /// A search that is quick to its first solution. It still goes on to find each one once.
    pub(super) fn restarting(board: &Board) -> Search {
        let random = Rand32::new(board.puzzle().seed().unwrap_or(0));
        Search { random, is_hopeful: true, restarts_left: RESTARTS, ..Search::exhaustive() }
    }

    /// A search that wastes no work if all solutions are wanted.
    pub(super) fn exhaustive() -> Search {
        let (path, random) = (Path::default(), Rand32::new(0));
        Search {
            path,
            state: State::Arrived,
            random,
            is_hopeful: false,
            restarts_left: 0,
            dead_ends: 0,
        }
    }

    /// Searches on. A solution is left on `board`; once exhausted, `board` is as it was at first.
    pub(super) fn step(&mut self, board: &mut Board, effort: &mut Effort) -> Step<()> {
        while *effort > 0 {
            match self.state {
                State::Restarting if self.path.retreat(board, effort) => continue,
                State::Leaving => {}
                State::Arrived | State::Restarting => match board.tightest() {
                    None => {
                        (self.state, self.restarts_left) = (State::Leaving, 0);
                        return Step::Found(());
                    }
                    Some(line) if line.width > 0 => {
                        let cursor = self.first_choice(board, line);
                        self.path.branch(line, cursor);
                    }
                    Some(_) if self.has_lost_patience(board) => {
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

    /// Leaves `board` as it was at first.
    pub(super) fn abandon(mut self, board: &mut Board, effort: &mut Effort) {
        while self.path.retreat(board, effort) {}
    }

    pub(super) fn done(&self) -> f64 {
        if self.restarts_left > 0 || self.state == State::Restarting {
            0.0
        } else {
            self.path.done()
        }
    }

    /// Where in `line` to begin: at the least harmful of a few squares, give or take.
    fn first_choice(&mut self, board: &Board, line: Line) -> usize {
        if line.width == 1 || !self.is_hopeful {
            return 0;
        }
        let mut cursor = self.random.rand_range(0..board.side() as u32) as usize;
        let candidates = (0..line.width.min(CANDIDATES)).map(|_| {
            let harm = board.harm(board.next_cell(line, &mut cursor));
            (harm + self.random.rand_u32() % NOISE, cursor - 1)
        });
        candidates.min().map_or(0, |(_, place)| place)
    }

    /// Counts a dead end. Each try is allowed more of them than the one before.
    fn has_lost_patience(&mut self, board: &Board) -> bool {
        self.dead_ends += 1;
        let patience = (RESTARTS + 1 - self.restarts_left) * board.side() as u64;
        let is_lost = self.restarts_left > 0 && self.dead_ends > patience;
        if is_lost {
            (self.restarts_left, self.dead_ends) = (self.restarts_left - 1, 0);
        }
        is_lost
    }
}
