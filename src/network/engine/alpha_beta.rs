//! One thread's search: alpha-beta, with a narrow window for every move after the first.

use std::cmp::Reverse;

use super::leaves::{self, Window, Worth};
use super::ordering::{Hints, Refutations};
use super::table::Entry;
use super::team::Team;
use super::trail::Trail;
use super::{Analysis, MAX_DEPTH, Score};
use crate::network::dispatch::dispatch;
use crate::network::game::Game;
use crate::network::{Move, Playable};

/// Well under a millisecond, and more than any position has moves: depth 1 is never cut short.
const NODES_PER_POLL: u64 = 1024;
/// From this depth on, moves are worth sorting by their estimates, and sharing among threads.
const COSTLY_DEPTH: u8 = 3;

pub(super) struct Searcher<'a, C> {
    team: &'a Team<'a>,
    board: C,
    trail: Trail,
    refutations: Refutations,
    /// For each ply, the best line from there, and room for its moves.
    lines: Vec<Vec<Move>>,
    lists: Vec<Vec<(i32, Move)>>,
    root_depth: u32,
    nodes: u64,
    next_poll: u64,
}

/// The search is of no more use: time is up, or another thread has finished this depth.
struct Abandoned;

/// A position in the middle of its search.
struct Node {
    ply: usize,
    depth: u8,
    window: Window,
    best: Option<(Score, Move)>,
}

impl Node {
    /// Takes note of a move's score, and says whether it is within or above the window.
    #[inline(always)]
    fn improves(&mut self, mv: Move, score: Score) -> bool {
        if self.best.is_none_or(|(best, _)| score > best) {
            self.best = Some((score, mv));
        }
        let improves = score > self.window.alpha;
        self.window.alpha = self.window.alpha.max(score);
        improves
    }

    #[inline(always)]
    fn is_refuted(&self) -> bool {
        self.window.alpha >= self.window.beta
    }
}

impl<'a, C: Playable> Searcher<'a, C> {
    pub(super) fn new(game: &Game, team: &'a Team<'a>) -> Self {
        Searcher {
            team,
            board: C::new(game.position()),
            trail: Trail::new(game),
            refutations: Refutations::new(),
            lines: vec![Vec::new(); MAX_DEPTH as usize + 1],
            lists: vec![Vec::new(); MAX_DEPTH as usize],
            root_depth: 0,
            nodes: 0,
            next_poll: NODES_PER_POLL,
        }
    }

    pub(super) fn nodes(&self) -> u64 {
        self.nodes
    }

    /// Searches to `depth` and reports to the team. False if the whole search must stop.
    pub(super) fn deepen(&mut self, depth: u32) -> bool {
        self.root_depth = depth;
        if let Ok(score) = self.search(0, depth as u8, Window::FULL) {
            self.team.report(Analysis { depth, score, line: self.lines[0].clone(), nodes: 0 });
        }
        self.team.context.check().is_ok()
    }

    /// The value for the mover of a position without a network; outside `window`, a bound on it.
    fn search(&mut self, ply: usize, depth: u8, window: Window) -> Result<Score, Abandoned> {
        self.poll()?;
        let (key, to_root) = (self.trail.key(), -(ply as i16));
        // Searching the last ply again costs less than the table's cache miss.
        let stored = if depth > 1 { self.team.table.get(key) } else { None };
        // A wide window is searched even so, to have its line.
        if let Some(entry) = stored.filter(|entry| entry.depth == depth && window.is_narrow()) {
            let (at_least, at_most) =
                (entry.at_least.nearer(to_root), entry.at_most.nearer(to_root));
            if at_least >= window.beta {
                return Ok(at_least);
            } else if at_most <= window.alpha {
                return Ok(at_most);
            }
        }

        let mut node = Node { ply, depth, window, best: None };
        let hints = self.refutations.hints(&self.board, stored.map(|entry| entry.best), ply);
        let mut list = std::mem::take(&mut self.lists[ply]);
        if depth == 1 {
            self.try_last_moves(&mut node, hints, &mut list);
        } else {
            self.try_moves(&mut node, hints, &mut list)?;
        }
        self.lists[ply] = list;

        let Some((score, best)) = node.best else { return Ok(Score::DRAW) };
        if node.is_refuted() {
            self.refutations.record(self.trail.mover(), best, ply, depth);
        }
        if depth > 1 {
            let value = score.nearer(-to_root);
            let at_least = if score > window.alpha { value } else { -Score::INFINITE };
            let at_most = if score < window.beta { value } else { Score::INFINITE };
            self.team.table.insert(key, Entry { best, depth, at_least, at_most });
        }
        Ok(score)
    }

    fn poll(&mut self) -> Result<(), Abandoned> {
        if self.nodes >= self.next_poll {
            self.next_poll = self.nodes + NODES_PER_POLL;
            if self.team.has_settled(self.root_depth) || self.team.context.check().is_err() {
                return Err(Abandoned);
            }
        }
        Ok(())
    }

    fn try_moves(
        &mut self,
        node: &mut Node,
        hints: Hints,
        list: &mut Vec<(i32, Move)>,
    ) -> Result<(), Abandoned> {
        let (team, is_costly) = (self.team, node.depth >= COSTLY_DEPTH);
        let mut put_off = Vec::new();
        let mut try_or_put_off = |searcher: &mut Self, node: &mut Node, mv| {
            let key = searcher.trail.key_after(mv);
            // The first move sets the window for the rest, so every thread helps with it.
            if !is_costly || node.best.is_none() {
                searcher.try_move(node, mv)?;
            } else if team.is_claimed(key) {
                put_off.push(mv);
            } else {
                team.claiming(key, || searcher.try_move(node, mv))?;
            }
            Ok(node.is_refuted())
        };
        for mv in hints.into_iter().flatten() {
            if try_or_put_off(self, node, mv)? {
                return Ok(());
            }
        }
        self.rank_moves(node, hints, list);
        for &(_, mv) in list.iter() {
            if try_or_put_off(self, node, mv)? {
                return Ok(());
            }
        }
        for mv in put_off {
            self.try_move(node, mv)?;
            if node.is_refuted() {
                break;
            }
        }
        Ok(())
    }

    fn try_move(&mut self, node: &mut Node, mv: Move) -> Result<(), Abandoned> {
        let ply = node.ply;
        self.nodes += 1;
        self.lines[ply + 1].clear();
        let score = match self.worth(mv, ply) {
            Worth::Final(score) => score,
            Worth::Estimate(_) => {
                self.board.make(mv);
                self.trail.push(mv);
                let score = self.search_reply(node);
                self.trail.pop();
                self.board.undo(mv);
                score?
            }
        };
        if node.improves(mv, score) && !node.is_refuted() {
            let (here, below) = self.lines.split_at_mut(ply + 1);
            here[ply].clear();
            here[ply].push(mv);
            here[ply].extend(&below[0]);
        }
        Ok(())
    }

    /// Most moves after the first are no better, and a narrow window proves that sooner.
    fn search_reply(&mut self, node: &Node) -> Result<Score, Abandoned> {
        let &Node { ply, depth, window, best } = node;
        if best.is_some() && !window.is_narrow() {
            let score = -self.search(ply + 1, depth - 1, window.narrowed().flipped())?;
            if score <= window.alpha || score >= window.beta {
                return Ok(score);
            }
        }
        Ok(-self.search(ply + 1, depth - 1, window.flipped())?)
    }

    fn worth(&mut self, mv: Move, ply: usize) -> Worth {
        dispatch(
            self.team.context.simd(),
            #[inline(always)]
            || leaves::worth(&mut self.board, &self.trail, mv, ply, Window::FULL),
        )
    }

    /// Lists the moves other than `hints`, the most promising first.
    fn rank_moves(&mut self, node: &Node, hints: Hints, list: &mut Vec<(i32, Move)>) {
        let mover = self.trail.mover();
        list.clear();
        self.board.for_each_move(|mv| {
            if !hints.contains(&Some(mv)) {
                list.push((self.refutations.merit(mover, mv), mv));
            }
        });
        if node.depth >= COSTLY_DEPTH {
            for (merit, mv) in list.iter_mut() {
                *merit = self.worth(*mv, node.ply).score().0.into();
            }
        }
        list.sort_unstable_by_key(|&(merit, _)| Reverse(merit));
    }

    /// The last ply, as one kernel.
    fn try_last_moves(&mut self, node: &mut Node, hints: Hints, list: &mut Vec<(i32, Move)>) {
        let alpha = node.window.alpha;
        list.clear();
        list.extend(hints.into_iter().flatten().map(|mv| (0, mv)));
        dispatch(
            self.team.context.simd(),
            #[inline(always)]
            || {
                let mut board = self.board.clone();
                for is_hinted in [true, false] {
                    if !is_hinted {
                        list.clear();
                        board.for_each_move(|mv| list.push((0, mv)));
                    }
                    for &(_, mv) in list.iter() {
                        self.nodes += 1;
                        let worth =
                            leaves::worth(&mut board, &self.trail, mv, node.ply, node.window);
                        if node.improves(mv, worth.score()) && node.is_refuted() {
                            return;
                        }
                    }
                }
            },
        );
        if let Some((_, best)) = node.best.filter(|&(score, _)| score > alpha) {
            self.lines[node.ply].clear();
            self.lines[node.ply].push(best);
        }
    }
}
