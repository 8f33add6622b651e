//! Whole boards by every route, against the published counts.

use std::sync::Arc;

use oorandom::Rand32;

use super::super::board::Order;
use super::super::by_color::{ByColor, Color};
use super::super::choice::Way;
use super::super::counting::Counting;
use super::super::enumeration::Enumeration;
use super::super::method::Method;
use super::super::part::Part;
use super::super::sifting::Sifting;
use super::super::uneven::UnevenJoin;
use super::super::{Decomposition, Plan};
use super::{METHODS, count_items, or_usual, orders, plan_in, preferring, serial, usual};
use crate::queens::known;
use crate::{Context, Scheduler, Simd};

/// Each piece of a board, with its twelfths. Checks their sum.
fn subtotals(
    plan: &Plan,
    method: impl Fn(&Part) -> Box<dyn Method>,
    context: &Context,
) -> Vec<(usize, u128)> {
    let items = plan.strips().map(|pieces| plan.work_item(pieces)).collect();
    let pieces = count_items(plan, items, method, context);
    let total = pieces.iter().map(|piece| piece.1).sum::<u128>();
    assert_eq!(total, 12 * known::total(plan.n()).unwrap(), "N = {}, {context:?}", plan.n());
    pieces
}

/// Checks that `method` leaves the subtotals of a board as they usually are.
fn assert_usual_subtotals(
    plan: &Plan,
    method: impl Fn(&Part) -> Box<dyn Method>,
    context: &Context,
) {
    let expected = subtotals(plan, usual, &serial(Simd::best()));
    assert_eq!(subtotals(plan, method, context), expected, "N = {}, {context:?}", plan.n());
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
        let order = match method[0] {
            Way::Count | Way::Sift => Order::Spread,
            Way::Necklaces if n.is_multiple_of(2) => Order::Necklace,
            Way::Necklaces => continue,
            _ => Order::Central,
        };
        subtotals(&plan_in(n, order), preferring(method, 0.3), &context);
    }
    for decomposition in Decomposition::ALL {
        subtotals(&Plan::new(n, Some(decomposition)).unwrap(), usual, &context);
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
#[ignore = "takes minutes, which is too long even for .ci/run"]
fn longest_board_of_22_is_right_by_its_usual_methods() {
    subtotals(&Plan::new(22, None).unwrap(), usual, &Context::builder().build().unwrap());
}

#[test]
#[ignore = "takes minutes, which is too long even for .ci/run"]
fn longest_board_of_22_is_right_by_the_uneven_join() {
    let context = Context::builder().build().unwrap();
    subtotals(&plan_in(22, Order::Central), preferring([Way::Uneven; 2], 1.0), &context);
}

#[test]
fn subtotals_do_not_depend_on_shapes_or_scheduling() {
    let mut random = Rand32::new(2);
    for scheduler in [Scheduler::Serial, Scheduler::Static, Scheduler::Rayon, Scheduler::Steal] {
        for (n, method) in (12..=15).flat_map(|n| METHODS.map(|method| (n, method))) {
            let method = preferring(method, 0.02 + 0.3 * f64::from(random.rand_float()));
            let builder = Context::builder().scheduler(scheduler).threads(3);
            let context = builder.cutoff(random.rand_range(0..3)).build().unwrap();
            orders(n)
                .for_each(|order| assert_usual_subtotals(&plan_in(n, order), &method, &context));
        }
    }
}

#[test]
fn tiles_larger_than_expected_are_split() {
    // The smallest buffer holds a fraction of a tile here.
    let cramped = or_usual(|part| Some(Sifting { room: 0, ..Sifting::new(part, 1.0)? }));
    assert_usual_subtotals(&plan_in(16, Order::Spread), cramped, &serial(Simd::best()));
}

#[test]
fn counts_that_outgrow_narrow_cells_are_widened() {
    let counting = or_usual(|part| Some(Counting { lane_bits: 4, ..Counting::new(part, 1.0)? }));
    let sifting = or_usual(|part| Some(Sifting { digit_bits: 2, ..Sifting::new(part, 1.0)? }));
    let enumeration = or_usual(|part| {
        let narrow =
            |color| Some(Arc::new(Enumeration { max_count: 63, ..Enumeration::new(color)? }));
        Some(ByColor::new(part, narrow(Color::dense(part))?, narrow(Color::sparse(part))?, 1.0))
    });
    let uneven = or_usual(|part| {
        let narrow =
            |color| Some(Arc::new(UnevenJoin { max_count: 63, ..UnevenJoin::new(color, 1.0)? }));
        Some(ByColor::new(part, narrow(Color::dense(part))?, narrow(Color::sparse(part))?, 1.0))
    });
    for plan in [14, 15].map(|n| plan_in(n, Order::Central)) {
        let context = serial(Simd::best());
        assert_usual_subtotals(&plan, &counting, &context);
        assert_usual_subtotals(&plan, &sifting, &context);
        assert_usual_subtotals(&plan, &enumeration, &context);
        assert_usual_subtotals(&plan, &uneven, &context);
    }
}
