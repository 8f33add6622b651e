//! Making the CPU forget a solver between two of its runs.
//!
//! A branch predictor learns a search of a few thousand nodes by heart if it is repeated, and the
//! search then runs several times as fast as a user's single call of it would. So before each run
//! the predictor is given other work, new each time, which crowds out what it had learnt.
//!
//! That work must look like a real search. Coin flips do not reach the tables that the predictor
//! keeps for long histories. A loop that tests square after square reaches them several times as
//! fast as a search on bit masks does.

use std::hint::black_box;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::{Context, Tree, sys};

/// Each core gets about this many boards, which take about a millisecond. With fewer, Zen 5 still
/// remembers the solver. With more, a neighbor on the same core has time to empty the caches.
const BOARDS_PER_CORE: u64 = 20;
const SIDE: usize = 8;
/// The predictor gives up an old entry more readily for one that has proved useful.
const REPEATS: usize = 3;

/// Searches boards that have random squares blocked. It does so on the threads of `context`, since
/// each core has a predictor of its own. That also leaves the workers of every row equally awake.
pub(crate) fn run(context: &Context) {
    static CORES: LazyLock<usize> = LazyLock::new(sys::usable_cpus);
    static SEEDS: AtomicU64 = AtomicU64::new(0);
    let boards = BOARDS_PER_CORE * context.threads().min(*CORES) as u64;
    let first = SEEDS.fetch_add(boards, Relaxed);
    let seeds = first..first + boards;
    // A pool may run only kernels. Whatever else stops the decoy will stop the solver too.
    if black_box(context.restarted().count_tree(&Decoy, seeds.clone().collect())).is_err() {
        black_box(seeds.take(BOARDS_PER_CORE as usize).map(|seed| Decoy.count(seed)).sum::<u64>());
    }
}

struct Decoy;

impl Tree for Decoy {
    /// The seed of a board.
    type Node = u64;

    fn default_cutoff(&self) -> u32 {
        0
    }

    fn split(&self, _: &u64, _: impl FnMut(u64)) {}

    fn count(&self, seed: u64) -> u64 {
        let noise = oorandom::Rand64::new(seed.into()).rand_u64();
        // With a constant side, the compiler would unroll the loop.
        (0..REPEATS).map(|_| Board::default().search(black_box(SIDE), 0, noise)).sum()
    }
}

#[derive(Default)]
struct Board {
    columns: [bool; SIDE],
    rising: [bool; 2 * SIDE],
    falling: [bool; 2 * SIDE],
}

impl Board {
    /// Returns the number of nodes. `noise` blocks one square in sixteen.
    #[inline(never)]
    fn search(&mut self, side: usize, row: usize, noise: u64) -> u64 {
        let blocked = noise & noise >> 16 & noise >> 32 & noise >> 48;
        let mut nodes = 1;
        for column in (0..side).filter(|_| row < side) {
            let (rising, falling) = (row + column, side - row + column);
            let is_attacked = self.columns[column] | self.rising[rising] | self.falling[falling];
            if !(is_attacked | (blocked >> column & 1 == 1)) {
                (self.columns[column], self.rising[rising], self.falling[falling]) =
                    (true, true, true);
                nodes += self.search(side, row + 1, noise.rotate_left(7));
                (self.columns[column], self.rising[rising], self.falling[falling]) =
                    (false, false, false);
            }
        }
        nodes
    }
}
