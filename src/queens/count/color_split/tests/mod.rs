//! What the tests of `color-split` share.

mod blocks;
mod boards;
mod oracle;
mod running;
mod weights;

use std::sync::Mutex;

use super::board::Order;
use super::method::{Colors, Join, Method};
use super::part::Part;
use super::shape::Shape;
use super::work_item::WorkItem;
use super::{Decomposition, Job, JoinChoice, Plan};
use crate::{Context, Simd};

const METHODS: [Method; 5] = [
    Method::Join(Join::Count),
    Method::Join(Join::Sift),
    Method::Enumerate(Colors::Dense),
    Method::Enumerate(Colors::Both),
    Method::Necklaces,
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
    Plan::of_parts(n, Decomposition::default(), Part::all(n as usize, |_| order))
}

/// The shape that a count with enough memory uses.
fn usual(part: &Part) -> Shape {
    Shape::new(part, part.method(), 1.0)
}

/// The shapes that use `method` wherever it can work.
fn preferring(method: Method, scale: f64) -> impl Fn(&Part) -> Shape {
    move |part| if part.can_use(method) { Shape::new(part, method, scale) } else { usual(part) }
}

/// Counts `items` in the given shapes. Returns each block's id and twelfths, by rising id.
fn count_items(
    plan: &Plan,
    items: Vec<WorkItem>,
    shape: impl Fn(&Part) -> Shape,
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
    job.run_with(&plan.parts().iter().map(shape).collect::<Vec<_>>(), context).unwrap();
    let mut results = results.into_inner().unwrap();
    results.sort_unstable();
    results
}
