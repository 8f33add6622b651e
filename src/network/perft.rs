//! Perft ("performance test"): the number of move sequences of a given length.
//!
//! It is the usual test of a move generator, since one wrong move anywhere changes the count. From
//! the empty board there are 48 sequences of one move and 2,268 of two. Wins and draws do not end
//! a sequence. A *ply* is one move by one side.

use std::marker::PhantomData;

use super::dispatch::dispatch;
use super::{BitboardChecker, Checker, Move, Position};
use crate::{Context, Error, Simd, Tree};

/// Far beyond what any machine will finish, and it keeps the stack of waiting nodes small.
pub(crate) const MAX_DEPTH: u32 = 20;

/// The last plies, which one kernel call counts. Three make at most some hundred thousand boards,
/// so that the time limit is still checked often.
const KERNEL_DEPTH: u32 = 3;

/// What to count: the sequences of `depth` moves from `position`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PerftInput {
    pub(crate) position: Position,
    pub(crate) depth: u32,
}

impl PerftInput {
    /// Splits the count by its first move, which is known as "divide". `None` at depth 0.
    pub(crate) fn divide(self) -> Option<Vec<(Move, PerftInput)>> {
        let depth = self.depth.checked_sub(1)?;
        let part = |mv| (mv, PerftInput { position: self.position.after(mv), depth });
        Some(BitboardChecker::new(&self.position).moves().into_iter().map(part).collect())
    }
}

/// Refuses a depth above [`MAX_DEPTH`].
pub(crate) fn check_depth(depth: u32) -> Result<(), Error> {
    if depth > MAX_DEPTH {
        return Err(Error::Input(format!("perft {depth} is too deep: the limit is {MAX_DEPTH}")));
    }
    Ok(())
}

/// Counts on the context's scheduler. The moves of the last ply are counted, not played.
pub(super) fn count<C: Checker>(input: &PerftInput, context: &Context) -> Result<u128, Error> {
    let &PerftInput { position, depth } = input;
    check_depth(depth)?;
    let tree = MoveTree { depth, simd: context.simd(), checker: PhantomData };
    context.count_tree(&tree, vec![Subtree { board: C::new(&position), depth }])
}

/// The game tree, in the form that the schedulers split into tasks.
struct MoveTree<C> {
    /// The depth of the whole count.
    depth: u32,
    simd: Simd,
    checker: PhantomData<C>,
}

/// A subtree that is still to be counted.
struct Subtree<C> {
    board: C,
    /// The plies that are left.
    depth: u32,
}

impl<C: Checker> Tree for MoveTree<C> {
    type Node = Subtree<C>;

    fn default_cutoff(&self) -> u32 {
        // A few thousand tasks, or fewer where spawning them would cost more than they do.
        match self.depth {
            0..=2 => 0,
            3..=5 => 1,
            _ => 2,
        }
    }

    fn split(&self, node: &Subtree<C>, mut spawn: impl FnMut(Subtree<C>)) {
        if node.depth > 1 {
            node.board.for_each_move(|mv| {
                let mut board = node.board.clone();
                board.make(mv);
                spawn(Subtree { board, depth: node.depth - 1 });
            });
        }
    }

    fn is_small(&self, node: &Subtree<C>) -> bool {
        node.depth <= KERNEL_DEPTH
    }

    fn count(&self, Subtree { board, depth }: Subtree<C>) -> u64 {
        dispatch(
            self.simd,
            #[inline(always)]
            move || match depth {
                0 => 1,
                1 => board.count_moves().into(),
                2 => two_plies(&board),
                KERNEL_DEPTH => three_plies(&board),
                // A deeper node comes here only if it has no moves.
                _ => 0,
            },
        )
    }
}

// All of a kernel must be inlined (see `dispatch`), and recursion cannot be. So each of the last
// plies has a function of its own. They are passed as closures, because a function passed by name
// is called through a shim that is not inlined either.

#[inline(always)]
fn two_plies<C: Checker>(board: &C) -> u64 {
    sum_over_moves(
        board,
        #[inline(always)]
        |next| next.count_moves().into(),
    )
}

#[inline(always)]
fn three_plies<C: Checker>(board: &C) -> u64 {
    sum_over_moves(
        board,
        #[inline(always)]
        |next| two_plies(next),
    )
}

/// The sum of `count` over the boards that one move leads to.
#[inline(always)]
fn sum_over_moves<C: Checker>(board: &C, count: impl Fn(&C) -> u64) -> u64 {
    let mut sum = 0;
    let mut next = board.clone();
    board.for_each_move(
        #[inline(always)]
        |mv| {
            next.make(mv);
            sum += count(&next);
            next.undo(mv);
        },
    );
    sum
}
