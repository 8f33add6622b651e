//! What the tests of `color-split` share.

mod blocks;
mod boards;
mod oracle;
mod running;
mod weights;

use std::sync::Mutex;

use super::board::Order;
use super::choice::{self, Way, Ways};
use super::method::Method;
use super::part::Part;
use super::task::WorkItem;
use super::{Decomposition, Job, JoinChoice, Plan};
use crate::{Context, Simd};

const METHODS: [Ways; 6] = [
    [Way::Count, Way::Count],
    [Way::Sift, Way::Count],
    [Way::Enumerate, Way::Count],
    [Way::Enumerate, Way::Enumerate],
    [Way::Uneven, Way::Uneven],
    [Way::Necklaces, Way::Necklaces],
];

/// The orders that the n by n board can have.
fn orders(n: u32) -> impl Iterator<Item = Order> {
    let has_necklaces = n > 0 && n.is_multiple_of(2);
    [Order::Spread, Order::Central].into_iter().chain(has_necklaces.then_some(Order::Necklace))
}

fn serial(simd: Simd) -> Context {
    Context::builder().threads(1).simd(simd).build().unwrap()
}

/// The plan whose parts all have one order.
fn plan_in(n: u32, order: Order) -> Plan {
    Plan::of_parts(n, Decomposition::usual(n), Part::all(n as usize, |_| order))
}

/// The method that a count with enough memory uses.
fn usual(part: &Part) -> Box<dyn Method> {
    JoinChoice::Fastest.method(part, 1.0)
}

/// Uses `ways` wherever they can work, or else at least the way of the dense color.
fn preferring(ways: Ways, scale: f64) -> impl Fn(&Part) -> Box<dyn Method> {
    move |part| {
        let method = |ways| choice::method(part, ways, scale);
        method(ways).or_else(|| method([ways[0], Way::Count])).unwrap_or_else(|| usual(part))
    }
}

/// Uses what `make` gives, wherever it gives a method.
fn or_usual<M: Method + 'static>(
    make: impl Fn(&Part) -> Option<M>,
) -> impl Fn(&Part) -> Box<dyn Method> {
    move |part| make(part).map_or_else(|| usual(part), |method| Box::new(method))
}

/// Counts `items` by the given methods. Returns each block's id and twelfths, by rising id.
fn count_items(
    plan: &Plan,
    items: Vec<WorkItem>,
    method: impl Fn(&Part) -> Box<dyn Method>,
    context: &Context,
) -> Vec<(usize, u128)> {
    let items = Mutex::new(items);
    let results = Mutex::new(Vec::new());
    let job = Job {
        plan,
        joins: JoinChoice::Fastest,
        total_cost: 1.0,
        next_item: &|_| Ok(items.lock().unwrap().pop()),
        on_finished: &|done| {
            results.lock().unwrap().push((done.id, done.twelfths));
            Ok(())
        },
    };
    job.run_with(&plan.parts().iter().map(method).collect::<Vec<_>>(), context).unwrap();
    let mut results = results.into_inner().unwrap();
    results.sort_unstable();
    results
}
