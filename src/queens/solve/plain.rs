//! The solutions of a small board without constraints, in lexicographic order: three masks a row,
//! as in the `bitboard` counter, on a stack that can be left and resumed.

use super::{Effort, Resumable, Step};
use crate::queens::Placement;

/// A set of columns is a 32-bit word.
const MAX_SIZE: u32 = 32;

const NODE_EFFORT: Effort = 4;

/// Progress is judged from the queens of this many rows.
const PROGRESS_ROWS: usize = 4;

/// The board as one row sees it.
#[derive(Clone, Copy, Default)]
struct Row {
    open: u32,
    left: u32,
    right: u32,
    untried: u32,
}

pub(super) struct Plain {
    size: usize,
    /// The row being tried, until the search ends.
    depth: Option<usize>,
    rows: [Row; MAX_SIZE as usize + 1],
}

impl Plain {
    pub(super) fn new(size: u32) -> Plain {
        let open = ((1u64 << size) - 1) as u32;
        let mut rows = [Row::default(); _];
        rows[0] = Row { open, untried: open, left: 0, right: 0 };
        Plain { size: size as usize, depth: Some(0), rows }
    }

    fn columns(&self, rows: usize) -> impl DoubleEndedIterator<Item = u32> {
        self.rows[..=rows].windows(2).map(|pair| (pair[0].open ^ pair[1].open).trailing_zeros())
    }
}

impl Resumable for Plain {
    fn step(&mut self, effort: &mut Effort) -> Step {
        let Some(mut depth) = self.depth.take() else { return Step::Exhausted };
        if self.size == 0 {
            return Step::Found(Placement::new(Vec::new()));
        }
        let mut row = self.rows[depth];
        while *effort > 0 {
            while row.untried == 0 {
                let Some(above) = depth.checked_sub(1) else { return Step::Exhausted };
                (depth, row) = (above, self.rows[above]);
            }
            *effort = effort.saturating_sub(NODE_EFFORT);
            let queen = row.untried & row.untried.wrapping_neg();
            row.untried ^= queen;
            self.rows[depth] = row;
            let (open, left, right) =
                (row.open ^ queen, (row.left | queen) << 1, (row.right | queen) >> 1);
            (depth, row) = (depth + 1, Row { open, left, right, untried: open & !(left | right) });
            if open == 0 {
                (self.rows[depth], self.depth) = (row, Some(depth));
                return Step::Found(Placement::new(self.columns(depth).collect()));
            }
        }
        (self.rows[depth], self.depth) = (row, Some(depth));
        Step::Paused
    }

    fn done(&self) -> f64 {
        let Some(depth) = self.depth else { return 1.0 };
        let columns = self.columns(depth.min(PROGRESS_ROWS)).rev();
        columns.fold(0.0, |below, column| (f64::from(column) + below) / self.size as f64)
    }
}
