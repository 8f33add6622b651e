//! Draws search trees, one below the other, with the root at the top and a level for each queen.
//!
//! Each leaf gets the same width, and a node stands above the middle of its leaves. A tree that is a
//! part of the plain search is drawn on top of a pale copy of that, which shows what it leaves out.

use std::collections::HashMap;

use super::canvas::{Canvas, INK, MARGIN, PALE, PALETTE, Pixel, SOLID, TOP};
use crate::report::units;
use crate::runtime::{WalkedNode, WalkedTree};

const WIDTH: f64 = 1100.0;
const LEVEL_HEIGHT: f64 = 26.0;
/// The pixels above each tree, for its name and its figures.
const HEADING: f64 = 50.0;

/// `plain` is the tree of plain backtracking on the same board.
pub(crate) fn draw(n: u32, trees: &[(&str, WalkedTree)], plain: &WalkedTree) -> String {
    let levels = trees.iter().map(|(_, tree)| tree.nodes_by_depth.len()).max().unwrap_or(0);
    let height = HEADING + LEVEL_HEIGHT * levels.max(plain.nodes_by_depth.len()) as f64;
    let size = (WIDTH + 2.0 * MARGIN, TOP + height * trees.len() as f64);
    let title = format!("Search trees for N={n}: ● solution, × dead end, pale where left out");
    let mut canvas = Canvas::new(&title, size);
    for (index, (name, WalkedTree { nodes, .. })) in trees.iter().enumerate() {
        let top = TOP + height * index as f64;
        let within_plain = places_within(nodes, &plain.nodes);
        let whole = if within_plain.is_some() { &plain.nodes } else { nodes };
        let (pixels, leaf_width) = lay_out(whole, top + HEADING - MARGIN);
        let edge =
            |(index, node): (usize, &WalkedNode)| Some([pixels[node.parent?], pixels[index]]);
        let places = within_plain.unwrap_or_else(|| (0..nodes.len()).collect());
        let width = (leaf_width / 3.0).clamp(0.5, 1.5);
        if whole.len() > nodes.len() {
            canvas.strokes(whole.iter().enumerate().filter_map(edge), (PALE, width, SOLID));
        }
        canvas.strokes(places.iter().filter_map(|&it| edge((it, &whole[it]))), (INK, width, SOLID));

        let leaves = |is_solution| {
            let of_kind =
                nodes.iter().zip(&places).filter(|(it, _)| it.ending == Some(is_solution));
            Vec::from_iter(of_kind.map(|(_, &place)| pixels[place]))
        };
        let (solutions, dead_ends) = (leaves(true), leaves(false));
        let arm = (leaf_width / 3.0).clamp(1.5, 4.0);
        let cross = |&(x, y): &Pixel| [-arm, arm].map(|dx| [(x - dx, y - arm), (x + dx, y + arm)]);
        canvas.strokes(dead_ends.iter().flat_map(cross), (PALETTE[1], arm / 2.0, SOLID));
        canvas.strokes(solutions.iter().map(|&it| [it, it]), (PALETTE[2], 2.0 * arm + 4.0, SOLID));

        let [all, solutions, dead_ends] =
            [nodes.len(), solutions.len(), dead_ends.len()].map(|it| units::count(it as u64));
        let heading = format!("{name}: nodes {all}, solutions {solutions}, dead ends {dead_ends}");
        canvas.label(&heading, (MARGIN, top + MARGIN), "start", INK);
    }
    canvas.finish()
}

/// The index in `whole` of each of `nodes`, if the same keys lead to it from the root.
fn places_within(nodes: &[WalkedNode], whole: &[WalkedNode]) -> Option<Vec<usize>> {
    let indices: HashMap<_, _> = whole.iter().map(|it| (it.parent, it.key)).zip(0..).collect();
    let mut places = Vec::new();
    for node in nodes {
        places.push(*indices.get(&(node.parent.map(|parent| places[parent]), node.key))?);
    }
    Some(places)
}

/// The place of each node, with the root at the height `top`; and the width of a leaf.
fn lay_out(nodes: &[WalkedNode], top: f64) -> (Vec<Pixel>, f64) {
    // A node comes before its children, so going backwards sees them first.
    let mut leaves = Vec::from_iter(nodes.iter().map(|it| f64::from(it.ending.is_some())));
    for (index, node) in nodes.iter().enumerate().rev() {
        node.parent.into_iter().for_each(|parent| leaves[parent] += leaves[index]);
    }
    let leaf_width = WIDTH / nodes.iter().filter(|it| it.ending.is_some()).count() as f64;
    let (mut pixels, mut leaves_before) = (Vec::<Pixel>::new(), 0.0);
    for (node, leaves) in nodes.iter().zip(leaves) {
        let y = node.parent.map_or(top, |parent| pixels[parent].1 + LEVEL_HEIGHT);
        pixels.push((MARGIN + leaf_width * (leaves_before + leaves / 2.0), y));
        leaves_before += f64::from(node.ending.is_some());
    }
    (pixels, leaf_width)
}
