//! One thread's search: alpha-beta with null windows, known as principal variation search.
//!
//! A score is always for the side to move, so a move's score is minus that of the position after it
//! (negamax). The search carries a [`Window`] of the scores that still matter. Once a move reaches
//! `beta`, the opponent will avoid this position, and its other moves are skipped: a *cutoff*.
//!
//! With good ordering the first move is usually the best. So only it is searched with the whole
//! window. Each later move gets a *null window*, which only asks "is this better?", and so cuts off
//! far more. Say that the root has moves a, b and c:
//!
//! ```text
//! move  window       what the search finds
//! a     (-inf, inf)  a is worth 4, so alpha becomes 4
//! b     (4, 5)       the first reply holds b to 1: a cutoff, and no other reply is searched
//! c     (4, 5)       no reply holds c to 4, so c is better, but by an unknown amount
//! c     (4, inf)     searched again, c is worth 6; the principal variation now starts with c
//! ```
//!
//! The *principal variation* is the line of play in which both sides make their best moves.

use std::cmp::Reverse;

use super::evaluate::{MoveValue, evaluate_move};
use super::ordering::{FirstMoves, MoveOrdering};
use super::repetition::RepetitionHistory;
use super::score::{Score, Window};
use super::shared::SharedState;
use super::table::Entry;
use super::{Analysis, MAX_DEPTH};
use crate::network::dispatch::dispatch;
use crate::network::game::Game;
use crate::network::{EngineChecker, Move};

/// How often a thread asks whether to stop. This many nodes take well under a millisecond. They are
/// also more than any position has moves, so depth 1 is never cut short.
const NODES_PER_POLL: u64 = 1024;
/// With this many plies left, a move's subtree is large enough to repay evaluating the move to sort
/// it, and claiming it against other threads.
const COSTLY_DEPTH: u8 = 3;

/// One thread's part of a search.
pub(super) struct Searcher<'a, C> {
    shared: &'a SharedState<'a>,
    /// The position being searched. Moves are made on it and taken back.
    board: C,
    history: RepetitionHistory,
    ordering: MoveOrdering,
    /// For each ply, the principal variation from the position that is being searched there.
    variations: Vec<Vec<Move>>,
    /// For each ply, a buffer for its moves and their sort keys, so that no node allocates one.
    move_lists: Vec<Vec<(i32, Move)>>,
    /// The depth of the search that is under way.
    root_depth: u32,
    /// How many positions this thread has visited.
    pub(super) nodes: u64,
    /// The value of `nodes` at which to ask again whether to stop.
    next_poll: u64,
}

/// The search is of no more use: time is up, or another thread has finished this depth.
struct Abandoned;

/// A position in the middle of its search.
struct SearchNode {
    /// The moves from the root to here.
    ply: usize,
    /// The plies that are left to search.
    depth: u8,
    /// Its `alpha` rises as better moves are found.
    window: Window,
    /// The best of the moves tried so far.
    best: Option<(Score, Move)>,
}

impl SearchNode {
    /// Records a move's score, and says whether it raised `alpha`.
    #[inline(always)]
    fn record(&mut self, mv: Move, score: Score) -> bool {
        if self.best.is_none_or(|(best, _)| score > best) {
            self.best = Some((score, mv));
        }
        let raises_alpha = score > self.window.alpha;
        self.window.alpha = self.window.alpha.max(score);
        raises_alpha
    }

    /// Whether a move has reached `beta`, so that the others need no search.
    #[inline(always)]
    fn is_cut_off(&self) -> bool {
        self.window.alpha >= self.window.beta
    }
}

impl<'a, C: EngineChecker> Searcher<'a, C> {
    pub(super) fn new(game: &Game, shared: &'a SharedState<'a>) -> Self {
        Searcher {
            shared,
            board: C::new(game.position()),
            history: RepetitionHistory::new(game),
            ordering: MoveOrdering::new(),
            variations: vec![Vec::new(); MAX_DEPTH as usize + 1],
            move_lists: vec![Vec::new(); MAX_DEPTH as usize],
            root_depth: 0,
            nodes: 0,
            next_poll: NODES_PER_POLL,
        }
    }

    /// Searches the game's position to `depth`, and reports the result unless it was abandoned.
    pub(super) fn search_root(&mut self, depth: u32) {
        self.root_depth = depth;
        if let Ok(score) = self.search(0, depth as u8, Window::FULL) {
            let principal_variation = self.variations[0].clone();
            self.shared.report(Analysis { depth, score, principal_variation, nodes: 0 });
        }
    }

    /// The value of the current position, in which nobody has a network, to the side to move.
    ///
    /// A result inside `window` is exact. One at `alpha` or below is an upper bound on the value,
    /// and one at `beta` or above is a lower bound.
    fn search(&mut self, ply: usize, depth: u8, window: Window) -> Result<Score, Abandoned> {
        self.poll()?;
        let key = self.history.key();
        // The search counts the plies to a win from the root, and the table from the position.
        let from_root = ply as i16;
        // Searching the last ply again costs less than the table's cache miss.
        let stored = if depth > 1 { self.shared.table.get(key) } else { None };
        // Only a null window takes a stored value: a wider one needs the principal variation too.
        if let Some(entry) = stored.filter(|entry| entry.depth == depth && window.is_null()) {
            let lower_bound = entry.lower_bound.nearer(-from_root);
            let upper_bound = entry.upper_bound.nearer(-from_root);
            if lower_bound >= window.beta {
                return Ok(lower_bound);
            } else if upper_bound <= window.alpha {
                return Ok(upper_bound);
            }
        }

        let mut node = SearchNode { ply, depth, window, best: None };
        let first_moves =
            self.ordering.first_moves(&self.board, stored.map(|entry| entry.best), ply);
        let mut list = std::mem::take(&mut self.move_lists[ply]);
        if depth == 1 {
            self.try_leaf_moves(&mut node, first_moves, &mut list);
        } else {
            self.try_moves(&mut node, first_moves, &mut list)?;
        }
        self.move_lists[ply] = list;

        // With no legal move, the game is drawn.
        let Some((score, best)) = node.best else { return Ok(Score::DRAW) };
        if node.is_cut_off() {
            self.ordering.record_cutoff(self.history.mover(), best, ply, depth);
        }
        if depth > 1 {
            let value = score.nearer(from_root);
            let lower_bound = if score > window.alpha { value } else { -Score::INFINITE };
            let upper_bound = if score < window.beta { value } else { Score::INFINITE };
            self.shared.table.insert(key, Entry { best, depth, lower_bound, upper_bound });
        }
        Ok(score)
    }

    /// Now and then, checks whether this search is still of use.
    fn poll(&mut self) -> Result<(), Abandoned> {
        if self.nodes >= self.next_poll {
            self.next_poll = self.nodes + NODES_PER_POLL;
            if self.shared.has_finished(self.root_depth) || self.shared.context.check().is_err() {
                return Err(Abandoned);
            }
        }
        Ok(())
    }

    /// Searches a node's moves until a cutoff: `first_moves`, then the rest in order, and last
    /// those that were deferred because another thread had claimed them.
    fn try_moves(
        &mut self,
        node: &mut SearchNode,
        first_moves: FirstMoves,
        list: &mut Vec<(i32, Move)>,
    ) -> Result<(), Abandoned> {
        let shared = self.shared;
        let is_costly = node.depth >= COSTLY_DEPTH;
        let mut deferred = Vec::new();
        let mut try_or_defer = |searcher: &mut Self, node: &mut SearchNode, mv| {
            let key = searcher.history.key_after(mv);
            // The first move sets the window for the rest, so every thread helps with it.
            if !is_costly || node.best.is_none() {
                searcher.try_move(node, mv)?;
            } else if shared.is_claimed(key) {
                deferred.push(mv);
            } else {
                shared.with_claim(key, || searcher.try_move(node, mv))?;
            }
            Ok(node.is_cut_off())
        };
        for mv in first_moves.into_iter().flatten() {
            if try_or_defer(self, node, mv)? {
                return Ok(());
            }
        }
        self.sort_moves(node, first_moves, list);
        for &(_, mv) in list.iter() {
            if try_or_defer(self, node, mv)? {
                return Ok(());
            }
        }
        for mv in deferred {
            self.try_move(node, mv)?;
            if node.is_cut_off() {
                break;
            }
        }
        Ok(())
    }

    /// Searches one move. If it is the best so far, it starts the node's principal variation.
    fn try_move(&mut self, node: &mut SearchNode, mv: Move) -> Result<(), Abandoned> {
        let ply = node.ply;
        self.nodes += 1;
        self.variations[ply + 1].clear();
        let score = match self.move_value(mv, ply) {
            MoveValue::GameOver(score) => score,
            MoveValue::Estimate(_) => {
                self.board.make(mv);
                self.history.push(mv);
                let score = self.search_reply(node);
                self.history.pop();
                self.board.undo(mv);
                score?
            }
        };
        if node.record(mv, score) && !node.is_cut_off() {
            let (here, below) = self.variations.split_at_mut(ply + 1);
            here[ply].clear();
            here[ply].push(mv);
            here[ply].extend(&below[0]);
        }
        Ok(())
    }

    /// The score of the move that was just made at `node`. Any move but the first is tried with a
    /// null window, and searched again only if its score turns out to be inside the real one.
    fn search_reply(&mut self, node: &SearchNode) -> Result<Score, Abandoned> {
        let &SearchNode { ply, depth, window, best } = node;
        if best.is_some() && !window.is_null() {
            let score = -self.search(ply + 1, depth - 1, window.null().flipped())?;
            if score <= window.alpha || score >= window.beta {
                return Ok(score);
            }
        }
        Ok(-self.search(ply + 1, depth - 1, window.flipped())?)
    }

    /// The value of `mv` without looking past it.
    fn move_value(&mut self, mv: Move, ply: usize) -> MoveValue {
        dispatch(
            self.shared.context.simd(),
            #[inline(always)]
            || evaluate_move(&mut self.board, &self.history, mv, ply, Window::FULL),
        )
    }

    /// Lists the moves other than `first_moves`, the most promising first.
    fn sort_moves(
        &mut self,
        node: &SearchNode,
        first_moves: FirstMoves,
        list: &mut Vec<(i32, Move)>,
    ) {
        let mover = self.history.mover();
        list.clear();
        self.board.for_each_move(|mv| {
            if !first_moves.contains(&Some(mv)) {
                list.push((self.ordering.history_score(mover, mv), mv));
            }
        });
        if node.depth >= COSTLY_DEPTH {
            for (sort_key, mv) in list.iter_mut() {
                *sort_key = self.move_value(*mv, node.ply).score().0.into();
            }
        }
        list.sort_unstable_by_key(|&(sort_key, _)| Reverse(sort_key));
    }

    /// [`try_moves`](Self::try_moves) for the last ply, where moves are only evaluated.
    ///
    /// Most nodes are here, so the whole loop is one kernel, and nothing is sorted. A first pass
    /// tries `first_moves`. Unless one of them cuts off, a second generates and tries every move.
    fn try_leaf_moves(
        &mut self,
        node: &mut SearchNode,
        first_moves: FirstMoves,
        list: &mut Vec<(i32, Move)>,
    ) {
        let alpha = node.window.alpha;
        list.clear();
        list.extend(first_moves.into_iter().flatten().map(|mv| (0, mv)));
        dispatch(
            self.shared.context.simd(),
            #[inline(always)]
            || {
                let mut board = self.board.clone();
                for is_first_pass in [true, false] {
                    if !is_first_pass {
                        list.clear();
                        board.for_each_move(|mv| list.push((0, mv)));
                    }
                    for &(_, mv) in list.iter() {
                        self.nodes += 1;
                        let value =
                            evaluate_move(&mut board, &self.history, mv, node.ply, node.window);
                        if node.record(mv, value.score()) && node.is_cut_off() {
                            return;
                        }
                    }
                }
            },
        );
        if let Some((_, best)) = node.best.filter(|&(score, _)| score > alpha) {
            self.variations[node.ply].clear();
            self.variations[node.ply].push(best);
        }
    }
}
