//! `symmetry`: search about one of the board's eight orientations. Read `bitboard.rs` first.
//!
//! Turning or mirroring a solution gives a solution, and there are eight ways to do so. `bitboard`
//! finds all eight. Here we search for about one of them, and let it count for the others.
//!
//! The 5 by 5 board has 10 solutions. We find only these three, which count 2 + 4 + 4:
//!
//! ```text
//! . Q . . .              . . Q . .              . . Q . .
//! . . . . Q              Q . . . .              . . . . Q
//! . . Q . .              . . . Q .              . Q . . .
//! Q . . . .              . Q . . .              . . . Q .
//! . . . Q .              . . . . Q              Q . . . .
//! ```
//!
//! The first is its own image under every turn, so it stands for itself and its mirror image. The
//! other two are mirror images of each other, and each stands for its four turns.
//!
//! # Which solutions we search for
//!
//! The top row has exactly one queen, and so have the bottom row and the two side columns. Call an
//! edge's *distance* the number of squares from its queen to its nearer corner. (A queen in a
//! corner is on two edges, and gives both the distance 0.) We search for the solutions in which
//!
//! 1. no edge has a greater distance than the top edge, and
//! 2. the top queen is in the left half, which includes the middle column if there is one.
//!
//! So the top queen is never in the corner: all four edges would need a queen in a corner, and any two
//! corners attack each other.
//!
//! The top queen is placed first, so rule 1 closes squares for the rest of the search. That leaves
//! about a fifth of `bitboard`'s nodes. On a 7 by 7 board whose top edge has distance 1:
//!
//! ```text
//! x Q x x x x x
//! = . . . . . =     x   closed
//! x . . . . . x     =   open, and a queen here *ties*: its edge has distance 1 too
//! x . . . . . x     .   open
//! x . . . . . x
//! = . . . . . =
//! . = x x x = .
//! ```
//!
//! # What each one counts for
//!
//! Give every solution of the whole problem one point, shared equally among its edges of greatest
//! distance. If there are `t` of those, each gets `1 / t`. The points add up to the number of solutions.
//!
//! Each share lies in one of eight places: on one of four edges, with the queen in one of its two
//! halves. By symmetry all eight places collect the same sum. Our search finds just the solutions
//! with a share in the left half of the top edge. So the total is eight times their shares, and a
//! solution that we find counts `8 / t`. If the top queen is on the middle column it is in both
//! halves. We then find the solution's mirror image too, so each counts half as much.
//!
//! In the example the first board has `t = 4`, and counts 8 / 4. The others have `t = 1` and the top
//! queen in the middle, and count 8 / 1, halved.

use super::bitboard::{Bitboard, Masks, squares};
use super::limits::{POLL_ROWS, admit, row_cutoff};
use crate::queens::Queens;
use crate::{Context, Error, Scheduler, Solver, Tree};

/// `8 / 3` is not whole, so we count in thirds of a solution, and divide at the end.
const THIRDS: u64 = 3;
/// What a solution counts for, `8 / t` in thirds, by `t`. The top edge is among the `t`, so the
/// first entry is never used.
const WEIGHT_BY_TIES: [u64; 5] = [0, 24, 12, 8, 6];

pub(crate) struct Symmetry;

/// One row of the picture above, as masks.
#[derive(Clone, Copy)]
struct RowRule {
    /// The squares of the row that are still allowed, given the top queen's column.
    allowed: u32,
    /// The squares on which a queen gives an edge the same distance as the top edge.
    tying: u32,
}

impl RowRule {
    /// The rule for `row` when the top queen is in the column `top`, which is also its distance.
    /// As in `bitboard`, the leftmost square is the highest bit.
    fn new(n: u32, top: u32, row: u32) -> RowRule {
        let last = n - 1;
        let distance = |line: u32| line.min(last - line);
        let tying_columns = (1 << top) | (1 << (last - top));
        let side_columns = 1 | (1 << last);
        if row == 0 {
            RowRule { allowed: 1 << (last - top), tying: tying_columns }
        } else if row == last {
            let near_corners = (0..n).filter(|&column| distance(column) <= top);
            RowRule { allowed: near_corners.map(|column| 1 << column).sum(), tying: tying_columns }
        } else {
            RowRule {
                allowed: if distance(row) > top { !side_columns } else { !0 },
                tying: if distance(row) == top { side_columns } else { 0 },
            }
        }
    }

    /// 1 if a queen on this square ties, and otherwise 0.
    #[inline(always)]
    fn ties(self, queen: u32) -> usize {
        usize::from(self.tying & queen != 0)
    }
}

/// The sum of the weights of all the ways to fill the empty rows, which `rules` are the rules for.
/// `ties` is the `t` so far.
///
/// This is `bitboard`'s recursion with two changes: it keeps to the allowed squares, and a full
/// board adds its weight instead of 1.
fn total_weight(rules: &[RowRule], open: u32, left: u32, right: u32, ties: usize) -> u64 {
    let Some((rule, rules_below)) = rules.split_first() else { return WEIGHT_BY_TIES[ties] };
    let board = Masks { open, left, right };
    let mut weight = 0;
    for queen in squares(board.safe() & rule.allowed) {
        let next = board.place(queen);
        let next_ties = ties + rule.ties(queen);
        weight += total_weight(rules_below, next.open, next.left, next.right, next_ties);
    }
    weight
}

/// The search on an `n` by `n` board, as a tree that a scheduler can split into tasks.
struct SymmetryTree {
    n: u32,
    /// For each column of the top queen, the rules of the rows from the top down.
    rules: Vec<Vec<RowRule>>,
}

/// A node of that tree.
#[derive(Clone, Copy)]
struct Board {
    masks: Masks,
    /// The top queen's column; 0 on the empty board.
    top: usize,
    /// The `t` so far: the edges with the top edge's distance, the top edge included.
    ties: usize,
}

impl SymmetryTree {
    fn new(n: u32) -> SymmetryTree {
        let left_half = 0..n.div_ceil(2);
        let rules_for = |top| (0..n).map(|row| RowRule::new(n, top, row)).collect();
        SymmetryTree { n, rules: left_half.map(rules_for).collect() }
    }

    fn root(&self) -> Vec<Board> {
        vec![Board { masks: Masks::empty(self.n), top: 0, ties: 0 }]
    }

    /// The rules of the rows that are still empty.
    fn rules_left(&self, board: &Board) -> &[RowRule] {
        let filled_rows = self.n - board.masks.rows_left();
        &self.rules[board.top][filled_rows as usize..]
    }
}

impl Tree for SymmetryTree {
    type Node = Board;

    fn default_cutoff(&self) -> u32 {
        row_cutoff(self.n)
    }

    fn split(&self, board: &Board, mut spawn: impl FnMut(Board)) {
        // The empty board has a child for each column of the top queen, under that column's rules.
        let tops = if board.top == 0 { 1..self.rules.len() } else { board.top..board.top + 1 };
        for board in tops.rev().map(|top| Board { top, ..*board }) {
            let Some(rule) = self.rules_left(&board).first() else { return };
            for queen in squares(board.masks.safe() & rule.allowed) {
                let ties = board.ties + rule.ties(queen);
                spawn(Board { masks: board.masks.place(queen), ties, ..board });
            }
        }
    }

    fn is_small(&self, board: &Board) -> bool {
        board.masks.rows_left() < POLL_ROWS && board.top > 0
    }

    fn key(&self, board: &Board) -> Option<u32> {
        Some(board.masks.open)
    }

    fn count(&self, board: Board) -> u64 {
        let Masks { open, left, right } = board.masks;
        let weight = total_weight(self.rules_left(&board), open, left, right, board.ties);
        let is_top_in_middle = 2 * board.top as u32 + 1 == self.n;
        if is_top_in_middle { weight / 2 } else { weight }
    }
}

impl Solver<Queens> for Symmetry {
    fn name(&self) -> &str {
        "symmetry"
    }

    fn description(&self) -> &str {
        "Bitboards, with the eight-fold symmetry of the board"
    }

    fn builds_on(&self) -> Option<&str> {
        Some("mirror")
    }

    fn solve(&self, &n: &u32, context: &Context) -> Result<u128, Error> {
        admit(n)?;
        if n < 2 {
            // These boards have no four distinct edges.
            return Bitboard.solve(&n, context);
        }
        let tree = SymmetryTree::new(n);
        Ok(context.count_tree(&tree, tree.root())? / u128::from(THIRDS))
    }

    fn nodes(&self, &n: &u32, context: &Context) -> Result<Option<u64>, Error> {
        admit(n)?;
        if n < 2 {
            return Bitboard.nodes(&n, context);
        }
        let tree = SymmetryTree::new(n);
        context.count_nodes(&tree, tree.root()).map(Some)
    }

    fn is_parallel(&self) -> bool {
        true
    }

    fn all_core_rows(&self) -> &[Scheduler] {
        &[Scheduler::Rayon, Scheduler::Steal]
    }

    fn largest_default_size(&self) -> Option<u32> {
        Some(15)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rules_are_those_of_the_picture() {
        let draw = |row| -> String {
            let RowRule { allowed, tying } = RowRule::new(7, 1, row);
            let square =
                |column: u32| match (allowed >> (6 - column) & 1, tying >> (6 - column) & 1) {
                    (0, _) => 'x',
                    (_, 1) => '=',
                    _ => '.',
                };
            (0..7).map(square).collect()
        };
        let picture = ["x=xxxxx", "=.....=", "x.....x", "x.....x", "x.....x", "=.....=", ".=xxx=."];
        assert_eq!((0..7).map(draw).collect::<Vec<_>>(), picture);
    }

    #[test]
    fn five_queens_count_as_in_the_example() {
        let tree = SymmetryTree::new(5);
        let with_top = |top| tree.count(Board { top, ..tree.root()[0] }) / THIRDS;
        assert_eq!([0, 1, 2].map(with_top), [0, 2, 4 + 4]);
    }
}
