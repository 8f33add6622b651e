//! `dancing-links`: Knuth's Algorithm X for exact cover, with the shortest item first.
//!
//! # Queens as an exact cover
//!
//! An exact cover problem has *items*, and *options* that each cover some items. A solution is a
//! set of options that covers each *primary* item exactly once, and each *secondary* item at most
//! once. Here the rows and columns are primary, and the diagonals are secondary. Each square is an
//! option, which covers its row, its column and its two diagonals.
//!
//! ```text
//! solutions():
//!     if every primary item is covered, return 1
//!     item = the primary item with the fewest options left
//!     for each option of that item:
//!         cover the option's items, which takes away all other options that have one of them
//!         add up solutions()
//!         uncover them again
//! ```
//!
//! So it does not fill the rows in order. It goes on wherever there is the least choice, and stops
//! as soon as any row or column has none:
//!
//! ```text
//! x x Q x x x
//! Q x x x x x         Three queens stand on the 6 by 6 board, and `x` marks what they attack.
//! x x x x x Q         The numbers are the options that each row and column has left.
//! x . x . x x   2
//! x . x x . x   2     A search by rows would try both squares of row 3. But column 4 has
//! x . x . x x   2     only one option, so it is filled first, with no choice to make.
//!   3   2 1
//! ```
//!
//! That visits several times fewer nodes than the row-by-row searches, but each costs far more.
//!
//! # The links
//!
//! Each item keeps its remaining options in a circular, doubly linked list, and one more such list
//! has the primary items that are still uncovered. An entry that is taken out of a list keeps its
//! own two links, so it can be put back without a search. Entries must come back in the reverse of
//! the order in which they left: that is the dance.
//!
//! ```text
//! x in the list        a <==> x <==> b
//!
//! x taken out          a <=========> b       a and b pass x by,
//!                      ^------ x ----^       but x still points at both
//!
//! take x out:    next[previous[x]] = next[x]     previous[next[x]] = previous[x]
//! put it back:   next[previous[x]] = x           previous[next[x]] = x
//! ```

use super::limits::{admit, row_cutoff};
use crate::queens::Queens;
use crate::{Context, Error, Solver, Tree};

/// A subtree with fewer queens to place is counted without checking for cancellation.
const POLL_QUEENS: u32 = 11;
/// An option has an entry for its row, its column and each of its two diagonals.
const OPTION_LEN: usize = 4;

pub(crate) struct DancingLinks;

/// Circular, doubly linked lists, whose entries are numbers.
#[derive(Clone)]
struct Lists(Vec<Links>);

/// 16 bits are enough for the largest board, and make a board quick to copy for a task.
#[derive(Clone, Copy)]
struct Links {
    previous: u16,
    next: u16,
}

impl Lists {
    /// Each entry starts as a list of its own.
    fn new(entries: usize) -> Lists {
        Lists((0..entries as u16).map(|entry| Links { previous: entry, next: entry }).collect())
    }

    fn next(&self, entry: usize) -> usize {
        self.0[entry].next.into()
    }

    fn previous(&self, entry: usize) -> usize {
        self.0[entry].previous.into()
    }

    /// Adds `entry` at the end of the list that starts with `head`.
    fn append(&mut self, head: usize, entry: usize) {
        self.0[entry] = Links { previous: self.0[head].previous, next: head as u16 };
        self.put_back(entry);
    }

    fn take_out(&mut self, entry: usize) {
        let Links { previous, next } = self.0[entry];
        self.0[usize::from(previous)].next = next;
        self.0[usize::from(next)].previous = previous;
    }

    fn put_back(&mut self, entry: usize) {
        let Links { previous, next } = self.0[entry];
        self.0[usize::from(previous)].next = entry as u16;
        self.0[usize::from(next)].previous = entry as u16;
    }
}

/// The exact cover problem that is left, once some queens are placed.
///
/// The items are numbered from 1: N rows, N columns, and then the diagonals. Entry `i` is the head
/// of item `i`'s list of options. After the heads come the options, four entries each.
#[derive(Clone)]
struct Board {
    /// The primary items that are not yet covered, with 0 as the head.
    uncovered: Lists,
    /// For each item, an entry for each option that could still cover it.
    options: Lists,
    /// How many those are, by item.
    lengths: Vec<u16>,
    /// The item whose list each entry belongs in.
    item_of: Vec<u16>,
    queens_left: u32,
}

/// The other three entries of the option that `entry` is part of. An option starts at a multiple of
/// four, so they differ from it only in the last two bits.
fn rest_of_option(entry: usize) -> [usize; OPTION_LEN - 1] {
    [entry ^ 1, entry ^ 2, entry ^ 3]
}

impl Board {
    fn empty(size: u32) -> Board {
        let n = size as usize;
        let [rows, columns, rising, falling] = [1, 1 + n, 1 + 2 * n, 1 + 4 * n];
        let heads = (falling + 2 * n).next_multiple_of(OPTION_LEN);
        let entries = heads + OPTION_LEN * n * n;
        let mut board = Board {
            uncovered: Lists::new(heads),
            options: Lists::new(entries),
            lengths: vec![0; heads],
            item_of: vec![0; entries],
            queens_left: size,
        };
        for line in middle_first(n) {
            board.uncovered.append(0, rows + line);
            board.uncovered.append(0, columns + line);
        }
        for square in 0..n * n {
            let (row, column) = (square / n, square % n);
            let items =
                [rows + row, columns + column, rising + row + column, falling + n - row + column];
            for (entry, item) in (heads + OPTION_LEN * square..).zip(items) {
                board.options.append(item, entry);
                board.lengths[item] += 1;
                board.item_of[entry] = item as u16;
            }
        }
        board
    }

    fn item(&self, entry: usize) -> usize {
        self.item_of[entry].into()
    }

    /// The first of the uncovered primary items that have the fewest options.
    fn shortest_item(&self) -> Option<usize> {
        let after = |&item: &usize| Some(self.uncovered.next(item)).filter(|&next| next != 0);
        std::iter::successors(after(&0), after).min_by_key(|&item| self.lengths[item])
    }

    /// Marks `item` as covered, and takes each of its options out of the other items' lists.
    fn cover(&mut self, item: usize) {
        // A secondary item is a list of its own there, so this does nothing to it.
        self.uncovered.take_out(item);
        let mut option = self.options.next(item);
        while option != item {
            for entry in rest_of_option(option) {
                self.options.take_out(entry);
                let other_item = self.item(entry);
                self.lengths[other_item] -= 1;
            }
            option = self.options.next(option);
        }
    }

    /// Undoes [`cover`](Self::cover), last option first.
    fn uncover(&mut self, item: usize) {
        let mut option = self.options.previous(item);
        while option != item {
            for entry in rest_of_option(option) {
                self.options.put_back(entry);
                let other_item = self.item(entry);
                self.lengths[other_item] += 1;
            }
            option = self.options.previous(option);
        }
        self.uncovered.put_back(item);
    }

    /// Calls `visit` with a queen on each option of the shortest item in turn.
    fn for_each_child(&mut self, mut visit: impl FnMut(&mut Board)) {
        let Some(item) = self.shortest_item() else { return };
        self.cover(item);
        self.queens_left -= 1;
        let mut option = self.options.next(item);
        while option != item {
            let other_items = rest_of_option(option).map(|entry| self.item(entry));
            other_items.iter().for_each(|&other| self.cover(other));
            visit(self);
            other_items.iter().rev().for_each(|&other| self.uncover(other));
            option = self.options.next(option);
        }
        self.queens_left += 1;
        self.uncover(item);
    }

    /// The number of ways to place the remaining queens.
    fn solutions(&mut self) -> u64 {
        let mut found = u64::from(self.queens_left == 0);
        self.for_each_child(|child| found += child.solutions());
        found
    }
}

/// The lines `0..n` from the middle outwards, as in 2, 1, 3, 0, 4. This order breaks the ties
/// between items, since a queen near the middle attacks more squares, and so leaves less to search.
fn middle_first(n: usize) -> impl Iterator<Item = usize> {
    (0..n).map(move |step| if step % 2 == 0 { n / 2 + step / 2 } else { n / 2 - step.div_ceil(2) })
}

// That is the whole algorithm. The rest lets it run in parallel, and enters it in the benchmarks.

/// The search on an `n` by `n` board, as a tree that a scheduler can split into tasks. Each task
/// has its own copy of the links.
struct CoverTree {
    n: u32,
}

impl Tree for CoverTree {
    type Node = Board;

    fn default_cutoff(&self) -> u32 {
        // Each waiting task holds kilobytes, so stop a level sooner than the others do.
        row_cutoff(self.n).min(3)
    }

    fn split(&self, board: &Board, mut spawn: impl FnMut(Board)) {
        board.clone().for_each_child(|child| spawn(child.clone()));
    }

    fn is_small(&self, board: &Board) -> bool {
        board.queens_left < POLL_QUEENS
    }

    fn count(&self, mut board: Board) -> u64 {
        board.solutions()
    }
}

impl Solver<Queens> for DancingLinks {
    fn name(&self) -> &str {
        "dancing-links"
    }

    fn description(&self) -> &str {
        "Knuth's exact cover, with the shortest item first"
    }

    fn builds_on(&self) -> Option<&str> {
        Some("matrix")
    }

    fn solve(&self, &n: &u32, context: &Context) -> Result<u128, Error> {
        admit(n)?;
        context.count_tree(&CoverTree { n }, vec![Board::empty(n)])
    }

    fn nodes(&self, &n: &u32, context: &Context) -> Result<Option<u64>, Error> {
        admit(n)?;
        context.count_nodes(&CoverTree { n }, vec![Board::empty(n)]).map(Some)
    }

    fn is_parallel(&self) -> bool {
        true
    }

    fn largest_default_size(&self) -> Option<u32> {
        Some(13)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The same search with no links: it finds the free squares of each line afresh.
    fn naive_nodes(n: usize, queens: &mut Vec<(usize, usize)>) -> u64 {
        let is_free = |&(row, column): &(usize, usize)| {
            let attacks = |&(r, c): &(usize, usize)| {
                r == row || c == column || r.abs_diff(row) == c.abs_diff(column)
            };
            !queens.iter().any(attacks)
        };
        let mut lines: Vec<Vec<_>> = Vec::new();
        for line in middle_first(n) {
            if queens.iter().all(|&(row, _)| row != line) {
                lines.push((0..n).map(|column| (line, column)).filter(is_free).collect());
            }
            if queens.iter().all(|&(_, column)| column != line) {
                lines.push((0..n).map(|row| (row, line)).filter(is_free).collect());
            }
        }
        let mut nodes = 1;
        for square in lines.into_iter().min_by_key(Vec::len).unwrap_or_default() {
            queens.push(square);
            nodes += naive_nodes(n, queens);
            queens.pop();
        }
        nodes
    }

    #[test]
    fn it_always_branches_on_the_line_with_the_fewest_free_squares() {
        let context = Context::builder().threads(1).build().unwrap();
        for n in 0..=8 {
            let expected = naive_nodes(n as usize, &mut Vec::new());
            assert_eq!(DancingLinks.nodes(&n, &context).unwrap(), Some(expected), "N = {n}");
        }
    }

    #[test]
    fn lines_go_from_the_middle_outwards() {
        assert_eq!(Vec::from_iter(middle_first(5)), [2, 1, 3, 0, 4]);
        assert_eq!(Vec::from_iter(middle_first(4)), [2, 1, 3, 0]);
    }
}
