//! Whole boards by every route, against the published counts.

use oorandom::Rand32;

use super::super::board::Order;
use super::super::method::{Colors, Join, Method};
use super::super::part::Part;
use super::super::shape::{EnumerationShape, JoinShape, NecklaceShape, Shape};
use super::super::{Decomposition, Plan};
use super::{METHODS, count_items, orders, plan_in, preferring, serial, usual};
use crate::queens::known;
use crate::{Context, Scheduler, Simd};

/// Each piece of a board, with its twelfths. Checks their sum.
fn subtotals(plan: &Plan, shape: impl Fn(&Part) -> Shape, context: &Context) -> Vec<(usize, u128)> {
    let items = plan.strips().map(|pieces| plan.work_item(pieces)).collect();
    let pieces = count_items(plan, items, shape, context);
    let total = pieces.iter().map(|piece| piece.1).sum::<u128>();
    assert_eq!(total, 12 * known::total(plan.n()).unwrap(), "N = {}, {context:?}", plan.n());
    pieces
}

/// Checks that `shape` leaves the subtotals of a board as they usually are.
fn assert_usual_subtotals(plan: &Plan, shape: impl Fn(&Part) -> Shape, context: &Context) {
    let expected = subtotals(plan, usual, &serial(Simd::best()));
    assert_eq!(subtotals(plan, shape, context), expected, "N = {}, {context:?}", plan.n());
}

#[test]
fn small_boards_are_right_on_every_back_end_by_every_method() {
    for plan in (0..=14).flat_map(|n| orders(n).map(move |order| plan_in(n, order))) {
        let expected = subtotals(&plan, usual, &serial(Simd::Portable));
        for (simd, method) in Simd::available().flat_map(|simd| METHODS.map(|each| (simd, each))) {
            let counted = subtotals(&plan, preferring(method, 1.0), &serial(simd));
            assert_eq!(counted, expected, "N = {}, {simd}, {method:?}", plan.n());
        }
    }
}

/// Counts the board by each method in small blocks, and by each decomposition as it usually is.
fn assert_right_by_every_route(n: u32) {
    let context = Context::builder().build().unwrap();
    for method in METHODS {
        let order = match method {
            Method::Join(_) => Order::Spread,
            Method::Enumerate(_) => Order::Central,
            Method::Necklaces if n.is_multiple_of(2) => Order::Necklace,
            Method::Necklaces => continue,
        };
        subtotals(&plan_in(n, order), preferring(method, 0.3), &context);
    }
    for decomposition in Decomposition::ALL {
        subtotals(&Plan::new(n, decomposition).unwrap(), usual, &context);
    }
}

#[test]
fn boards_up_to_17_are_right_by_every_route() {
    (15..=17).for_each(assert_right_by_every_route);
}

#[test]
#[ignore = "takes several seconds"]
fn the_board_of_18_is_right_by_every_route() {
    assert_right_by_every_route(18);
}

#[test]
#[ignore = "takes minutes, which is too long even for .ci/run"]
fn longest_boards_up_to_20_are_right_by_every_route() {
    (19..=20).for_each(assert_right_by_every_route);
}

#[test]
fn subtotals_do_not_depend_on_shapes_or_scheduling() {
    let mut random = Rand32::new(2);
    for scheduler in [Scheduler::Serial, Scheduler::Static, Scheduler::Rayon, Scheduler::Steal] {
        for (n, method) in (12..=15).flat_map(|n| METHODS.map(|method| (n, method))) {
            let [a, b, c] = [(); 3].map(|()| random.rand_range(5..150) as usize);
            let shape = |part: &Part| match preferring(method, 1.0)(part) {
                Shape::Join(shape) => {
                    Shape::Join(JoinShape { tile_sets: a, stream_sets: b, row_sets: c, ..shape })
                }
                Shape::Necklaces(_) => Shape::Necklaces(NecklaceShape { r: a / 4, s: b / 4 }),
                Shape::Enumeration(shape) => {
                    let [v, u, s] = [a, b, c].map(|side| 1 + side % 8);
                    Shape::Enumeration(EnumerationShape { v, u, s, ..shape })
                }
            };
            let builder = Context::builder().scheduler(scheduler).threads(3);
            let context = builder.cutoff(random.rand_range(0..3)).build().unwrap();
            orders(n).for_each(|order| assert_usual_subtotals(&plan_in(n, order), shape, &context));
        }
    }
}

#[test]
fn tiles_larger_than_expected_are_split() {
    // The smallest buffer holds a fraction of a tile here.
    let cramped = |part: &Part| match usual(part) {
        Shape::Join(shape) => Shape::Join(JoinShape { room: 0, ..shape }),
        other => other,
    };
    assert_usual_subtotals(&plan_in(16, Order::Spread), cramped, &serial(Simd::best()));
}

#[test]
fn counts_that_outgrow_narrow_cells_are_widened() {
    let cases = [
        (14, Method::Join(Join::Sift)),
        (15, Method::Join(Join::Sift)),
        (15, Method::Join(Join::Count)),
        (14, Method::Enumerate(Colors::Dense)),
        (15, Method::Enumerate(Colors::Both)),
    ];
    for (n, method) in cases {
        let narrow = |part: &Part| match preferring(method, 1.0)(part) {
            Shape::Necklaces(_) => unreachable!("their sums are always wide"),
            Shape::Join(shape) => Shape::Join(JoinShape { digit_bits: 2, ..shape }),
            Shape::Enumeration(shape) => {
                Shape::Enumeration(EnumerationShape { max_count: 63, ..shape })
            }
        };
        assert_usual_subtotals(&plan_in(n, Order::Central), narrow, &serial(Simd::best()));
    }
}
