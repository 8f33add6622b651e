//! `symmetry`: search an eighth of the tree.
//!
//! Every edge of the board holds one queen, at some distance from its nearer corner. Turning and
//! mirroring a solution can bring any edge to the top, with its queen in the left half. So place
//! the four edge queens first, keep only the frames in which the top one is in the left half and
//! nearest to a corner, and fill the inside as `bitboard` does.
//!
//! ```text
//! . Q . . . . .     The top queen is 1 from its corner, so the
//! +           +     other three must stand on a `+`, which are
//! +           +     at least as far from theirs.
//! :           :
//! . + + + + + .
//! ```
//!
//! If `t` edges tie for nearest, `t` of a solution's eight images are kept, and each counts `8 / t`.

use super::POLL_ROWS;
use super::bitboard::squares;
use super::lines::Lines;
use crate::harness::tree::{self, Tree};
use crate::queens::Queens;
use crate::{Context, Error, Scheduler, Solver};

/// Weights are in thirds, so that `8 / t` is whole.
const THIRDS: u64 = 3;

pub(crate) struct Symmetry;

/// The edges, in the order in which they get their queens.
#[derive(Clone, Copy)]
enum Stage {
    Top,
    Bottom,
    Left,
    Right,
    Inside,
}

#[derive(Clone, Copy)]
struct Frame {
    lines: Lines,
    stage: Stage,
    /// The top queen's distance from its corner.
    nearest: u32,
    /// The edges so far whose queen is at that distance.
    ties: u64,
}

struct Search(u32);

impl Search {
    fn root(&self) -> Vec<Frame> {
        // On these boards the edges coincide, and a solution is its only image.
        let (stage, ties) = if self.0 < 2 { (Stage::Inside, 8) } else { (Stage::Top, 0) };
        vec![Frame { lines: Lines::empty(self.0), stage, nearest: 0, ties }]
    }
}

impl Tree for Search {
    type Node = Frame;

    fn default_cutoff(&self) -> u32 {
        super::row_cutoff(self.0)
    }

    fn split(&self, &frame: &Frame, spawn: &mut dyn FnMut(Frame)) {
        let Frame { lines, nearest, .. } = frame;
        let last = self.0.saturating_sub(1);
        let mut fill_edge = |stage, square: &dyn Fn(u32) -> (u32, u32)| {
            for along in nearest..=last - nearest {
                let (row, column) = square(along);
                let ties = frame.ties + u64::from(along.min(last - along) == nearest);
                if let Some(lines) = lines.try_place(row, column) {
                    spawn(Frame { lines, stage, nearest, ties });
                }
            }
        };
        match frame.stage {
            Stage::Top => (0..self.0 / 2).for_each(|nearest| {
                spawn(Frame {
                    lines: lines.place(0, 1 << nearest),
                    stage: Stage::Bottom,
                    nearest,
                    ties: 1,
                });
            }),
            Stage::Bottom => fill_edge(Stage::Left, &|column| (last, column)),
            // A queen in the corner serves the left edge too.
            Stage::Left if nearest == 0 => {
                spawn(Frame { stage: Stage::Right, ties: frame.ties + 1, ..frame })
            }
            Stage::Left => fill_edge(Stage::Right, &|row| (row, 0)),
            Stage::Right => fill_edge(Stage::Inside, &|row| (row, last)),
            Stage::Inside => {
                if let Some(row) = lines.next_row() {
                    squares(lines.safe(row))
                        .for_each(|queen| spawn(Frame { lines: lines.place(row, queen), ..frame }));
                }
            }
        }
    }

    fn is_small(&self, frame: &Frame) -> bool {
        matches!(frame.stage, Stage::Inside) && frame.lines.rows_left() < POLL_ROWS
    }

    fn count(&self, frame: Frame) -> u64 {
        match frame.stage {
            Stage::Inside => 8 * THIRDS / frame.ties * completions(frame.lines),
            // An edge without a safe square.
            _ => 0,
        }
    }
}

fn completions(lines: Lines) -> u64 {
    let Some(row) = lines.next_row() else { return 1 };
    let mut found = 0;
    for queen in squares(lines.safe(row)) {
        let next = lines.place(row, queen);
        // Most boards are dead ends; seeing that here saves the call.
        if next.next_row().is_none_or(|row| next.safe(row) != 0) {
            found += completions(next);
        }
    }
    found
}

impl Solver<Queens> for Symmetry {
    fn name(&self) -> &str {
        "symmetry"
    }

    fn description(&self) -> &str {
        "Bitboards, with the eight-fold symmetry of the board"
    }

    fn solve(&self, &n: &u32, context: &Context) -> Result<u128, Error> {
        super::admit(n)?;
        Ok(tree::count(&Search(n), Search(n).root(), context)? / u128::from(THIRDS))
    }

    fn nodes(&self, &n: &u32, context: &Context) -> Result<Option<u64>, Error> {
        super::admit(n)?;
        tree::nodes(&Search(n), Search(n).root(), context).map(Some)
    }

    fn is_parallel(&self) -> bool {
        true
    }

    fn all_core_rows(&self) -> &[Scheduler] {
        &[Scheduler::Rayon, Scheduler::Steal]
    }

    fn largest_default_size(&self) -> Option<u32> {
        Some(16)
    }
}
