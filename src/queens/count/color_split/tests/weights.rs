//! The weights for symmetry, on boards that are too large to count.
//!
//! Were both colors' counts 1 in every cell, a part would add up to its number of cells: a product
//! of four binomial coefficients. An even board's unbalanced part also stands for its mirror image.

use super::super::part::{Axis, AxisEntry, KINDS, Part};
use super::orders;

/// How many of an axis's kept sets have each kind, with one of them as an example.
type Census = [(u128, usize); KINDS];

/// Takes the censuses of one axis, for rising `v`.
#[derive(Default)]
struct Counter {
    /// Of the sets before `next`. They are too early to tie with this `v` or a later one.
    settled: Census,
    next: usize,
}

impl Counter {
    fn census(&mut self, axis: &Axis, v: &AxisEntry) -> Census {
        /// A family of 32 sets can share its key with that of their complements.
        const MOST_TIES: usize = 64;
        let add = |census: &mut Census, index| {
            let (count, example) = &mut census[axis.kind(index, v)];
            (*count, *example) = (*count + 1, index);
        };
        let end = axis.kept(&(0..axis.sets.len()), v).end;
        while self.next + MOST_TIES < end {
            add(&mut self.settled, self.next);
            self.next += 1;
        }
        let mut census = self.settled;
        (self.next..end).for_each(|index| add(&mut census, index));
        census
    }
}

fn sum_of_weights(part: &Part) -> u128 {
    let mut counters: [Counter; 3] = Default::default();
    let mut total = 0;
    for (v, entry) in part.v.sets.iter().enumerate() {
        let us = counters[0].census(&part.u, entry);
        let rs = counters[1].census(&part.r, entry);
        let ss = counters[2].census(&part.s, entry);
        for (u_count, u) in us.into_iter().filter(|&(count, _)| count > 0) {
            for (weights, (s_count, _)) in part.weights(v, u).into_iter().zip(ss) {
                for (weight, (r_count, _)) in weights.into_iter().zip(rs) {
                    total += u128::from(weight) * u_count * r_count * s_count;
                }
            }
        }
    }
    total
}

fn binomial(n: usize, k: usize) -> u128 {
    (0..k).fold(1, |product, i| product * (n - i) as u128 / (i + 1) as u128)
}

#[test]
fn the_weights_of_a_part_add_up_to_its_cells() {
    for (n, order) in (0..=32).flat_map(|n| orders(n as u32).map(move |order| (n, order))) {
        for part in Part::all_unbounded(n, |_| order) {
            let axes = [&part.v, &part.u, &part.r, &part.s];
            let cells: u128 =
                axes.map(|axis| binomial(axis.lines.count(), axis.queens)).iter().product();
            let twins = if n % 2 == 0 && part.lead() > 0 { 2 } else { 1 };
            let dense = part.dense_queens();
            assert_eq!(sum_of_weights(&part), 12 * twins * cells, "N = {n}, {dense}, {order:?}");
        }
    }
}
