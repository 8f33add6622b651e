//! Counting by depth-first search, in tasks that the schedulers share out.

use oorandom::Rand32;

use super::board::{Board, Cell};
use super::depth_first::DepthFirstSearch;
use crate::queens::solve::reduced::require_memory;
use crate::queens::solve::resumable::{POLL_EFFORT, Step};
use crate::{Context, Error};

/// Unless the user sets a cutoff, tasks spawn tasks until each has about this share of the tree.
const SMALLEST_SHARE: f64 = 1.0 / 2048.0;
/// The random paths behind an estimate. It only has to choose between two methods.
const PROBES: u32 = 128;

/// A subtree to count.
struct Task {
    /// The queens that lead to it.
    queens: Vec<Cell>,
    /// How many of the queens were a choice, and not forced.
    depth: u32,
    /// Its share of the whole tree, supposing that siblings are alike.
    share: f64,
}

/// The number of ways to complete `board`.
pub(crate) fn count(board: &Board, context: &Context) -> Result<u128, Error> {
    let copies = context.threads() as u64 + 1;
    require_memory("counting on these threads", copies * Board::bytes(board.puzzle()), context)?;
    // Each worker has a copy of the board, made for its first task, and a sum.
    let mut workers = vec![(None, 0); context.threads()];
    let root = Task { queens: Vec::new(), depth: 0, share: 1.0 };
    context.run_tasks(vec![root], &mut workers, |(copy, sum), task, spawned| {
        let board = copy.get_or_insert_with(|| board.clone());
        for &queen in &task.queens {
            board.place(queen);
            context.check()?;
        }
        let splits = context.cutoff().map_or(task.share > SMALLEST_SHARE, |at| task.depth < at);
        if let Some(line) = board.most_constrained().filter(|line| splits && line.free > 0) {
            let mut cursor = 0;
            spawned.extend((0..line.free).map(|_| Task {
                queens: [&task.queens[..], &[board.next_cell(line, &mut cursor)]].concat(),
                depth: task.depth + u32::from(line.free > 1),
                share: task.share / f64::from(line.free),
            }));
        } else {
            *sum += count_serially(board, context)?;
            context.advance(task.share);
        }
        task.queens.iter().for_each(|_| board.undo());
        Ok(())
    })?;
    Ok(workers.iter().map(|(_, sum)| sum).sum())
}

fn count_serially(board: &mut Board, context: &Context) -> Result<u128, Error> {
    let mut search = DepthFirstSearch::in_order();
    let mut effort = POLL_EFFORT;
    let mut found = 0;
    loop {
        match search.step(board, &mut effort) {
            Step::Found(()) => found += 1,
            Step::Paused => effort = context.check().map(|()| POLL_EFFORT)?,
            Step::Exhausted => return Ok(found),
        }
    }
}

/// The size of the tree that [`count`] searches, by Knuth's method: follow random paths down, and
/// suppose that all nodes of a level are like the one on the path. A path that meets 3, 2 and 1
/// choices suggests 3 + 6 + 6 nodes.
pub(crate) fn estimate_nodes(board: &mut Board) -> f64 {
    let mut random = Rand32::new(0);
    let mut nodes = 0.0;
    for _ in 0..PROBES {
        let mut level_size = 1.0;
        while let Some(line) = board.most_constrained().filter(|line| line.free > 0) {
            level_size *= f64::from(line.free);
            nodes += level_size;
            let mut cursor = 0;
            for _ in 0..random.rand_range(0..line.free.into()) {
                board.next_cell(line, &mut cursor);
            }
            board.place(board.next_cell(line, &mut cursor));
        }
        while board.rows_left() < board.open_rows() {
            board.undo();
        }
    }
    nodes / f64::from(PROBES)
}
