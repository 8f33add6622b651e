//! Perft: the number of move sequences of a given length. Wins and draws do not end them.

use std::marker::PhantomData;

use super::dispatch::dispatch;
use super::{Checker, Position};
use crate::runtime::tree::{self, Tree};
use crate::{Context, Error, Simd};

/// Far beyond what any machine will finish, and it keeps the stack of waiting nodes small.
pub(crate) const MAX_DEPTH: u32 = 20;

/// The plies that one kernel call counts: at most some hundred thousand boards.
const KERNEL_DEPTH: u32 = 3;

/// The sequences of `depth` moves from `position`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sequences {
    pub(crate) position: Position,
    pub(crate) depth: u32,
}

pub(crate) fn admit(depth: u32) -> Result<(), Error> {
    if depth > MAX_DEPTH {
        return Err(Error::Input(format!("perft {depth} is too deep: the limit is {MAX_DEPTH}")));
    }
    Ok(())
}

/// Counts on the context's scheduler. The last ply is counted without being made.
pub(super) fn count<C: Checker>(sequences: &Sequences, context: &Context) -> Result<u128, Error> {
    let &Sequences { position, depth } = sequences;
    admit(depth)?;
    let tree = MoveTree { depth, simd: context.simd(), checker: PhantomData };
    tree::count(&tree, vec![Node { board: C::new(&position), depth }], context)
}

struct MoveTree<C> {
    depth: u32,
    simd: Simd,
    checker: PhantomData<C>,
}

struct Node<C> {
    board: C,
    depth: u32,
}

impl<C: Checker> Tree for MoveTree<C> {
    type Node = Node<C>;

    fn default_cutoff(&self) -> u32 {
        // A few thousand tasks, unless they would be so small that spawning them shows.
        match self.depth {
            0..=2 => 0,
            3..=5 => 1,
            _ => 2,
        }
    }

    fn split(&self, node: &Node<C>, spawn: &mut dyn FnMut(Node<C>)) {
        if node.depth > 1 {
            node.board.for_each_move(|mv| {
                let mut board = node.board.clone();
                board.make(mv);
                spawn(Node { board, depth: node.depth - 1 });
            });
        }
    }

    fn is_small(&self, node: &Node<C>) -> bool {
        node.depth <= KERNEL_DEPTH
    }

    fn count(&self, Node { board, depth }: Node<C>) -> u64 {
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

// Recursion cannot be inlined into a kernel, so the last plies are spelled out. They are passed as
// closures, because a function would go through a shim that is not inlined either.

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

#[inline(always)]
fn sum_over_moves<C: Checker>(board: &C, count: impl Fn(&C) -> u64) -> u64 {
    let (mut sum, mut next) = (0, board.clone());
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
