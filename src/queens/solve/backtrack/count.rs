//! Counting by tightest-first search, on the schedulers.

use oorandom::Rand32;

use super::board::{Board, Cell};
use super::search::Search;
use crate::queens::solve::{POLL_EFFORT, Step, require_memory};
use crate::{Context, Error};

/// Unless the user sets a cutoff, tasks spawn tasks until each has about this share of the tree.
const SMALLEST_SHARE: f64 = 1.0 / 2048.0;

const PROBES: u32 = 128;

struct Task {
    queens: Vec<Cell>,
    /// How many of the queens were a choice, and not forced.
    depth: u32,
    share: f64,
}

pub(in crate::queens::solve) fn count(board: &Board, context: &Context) -> Result<u128, Error> {
    let copies = context.threads() as u64 + 1;
    require_memory("counting on these threads", copies * Board::bytes(board.puzzle()), context)?;
    let mut workers = vec![(None, 0); context.threads()];
    let root = Task { queens: Vec::new(), depth: 0, share: 1.0 };
    context.run_tasks(vec![root], &mut workers, |(own, sum), task, spawned| {
        let board = own.get_or_insert_with(|| board.clone());
        for &queen in &task.queens {
            board.place(queen);
            context.check()?;
        }
        let splits = context.cutoff().map_or(task.share > SMALLEST_SHARE, |at| task.depth < at);
        if let Some(line) = board.tightest().filter(|line| splits && line.width > 0) {
            let mut cursor = 0;
            spawned.extend((0..line.width).map(|_| Task {
                queens: [&task.queens[..], &[board.next_cell(line, &mut cursor)]].concat(),
                depth: task.depth + u32::from(line.width > 1),
                share: task.share / f64::from(line.width),
            }));
        } else {
            *sum += count_here(board, context)?;
            context.advance(task.share);
        }
        task.queens.iter().for_each(|_| board.lift());
        Ok(())
    })?;
    Ok(workers.iter().map(|(_, sum)| sum).sum())
}

fn count_here(board: &mut Board, context: &Context) -> Result<u128, Error> {
    let (mut search, mut effort, mut found) = (Search::exhaustive(), POLL_EFFORT, 0);
    loop {
        match search.step(board, &mut effort) {
            Step::Found(()) => found += 1,
            Step::Paused => effort = context.check().map(|()| POLL_EFFORT)?,
            Step::Exhausted => return Ok(found),
        }
    }
}

/// The size of the tree that [`count`] searches, by Knuth's random probes.
pub(in crate::queens::solve) fn estimate_nodes(board: &mut Board) -> f64 {
    let (mut random, mut nodes) = (Rand32::new(0), 0.0);
    for _ in 0..PROBES {
        let mut level = 1.0;
        while let Some(line) = board.tightest().filter(|line| line.width > 0) {
            level *= f64::from(line.width);
            nodes += level;
            let mut cursor = 0;
            for _ in 0..random.rand_range(0..line.width.into()) {
                board.next_cell(line, &mut cursor);
            }
            board.place(board.next_cell(line, &mut cursor));
        }
        while board.rows_left() < board.side() {
            board.lift();
        }
    }
    nodes / f64::from(PROBES)
}
