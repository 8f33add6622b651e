//! A solver from outside the crate joins the comparison:
//! `cargo run --release --example own_solver -- bench -n 6..11`

use queenside::queens::Queens;
use queenside::{Context, Error, Registry, Solver};

/// Tries each column of the next row against a list of the queens so far.
struct List;

impl Solver<Queens> for List {
    fn name(&self) -> &str {
        "list"
    }

    fn solve(&self, &n: &u32, context: &Context) -> Result<u128, Error> {
        count(n, &mut Vec::new(), context)
    }
}

fn count(n: u32, queens: &mut Vec<u32>, context: &Context) -> Result<u128, Error> {
    if n as usize - queens.len() > 8 {
        context.check()?; // lets timeouts and Ctrl-C stop us
    }
    let mut found = u128::from(queens.len() == n as usize);
    for column in 0..n {
        if queens.iter().rev().zip(1..).all(|(&q, up)| q != column && q.abs_diff(column) != up) {
            queens.push(column);
            found += count(n, queens, context)?;
            queens.pop();
        }
    }
    Ok(found)
}

fn main() -> Result<std::process::ExitCode, Error> {
    Ok(queenside::run_cli(Registry::standard().add_solver(List)?))
}
