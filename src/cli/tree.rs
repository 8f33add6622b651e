//! `queenside tree`.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};

use super::{Globals, Outcome, catch_signals, output, progress, values};
use crate::queens::Queens;
use crate::queens::count::Bitboard;
use crate::runtime::WalkedTree;
use crate::sync::lock;
use crate::{Context, Error, Solver, report, sys};

/// Plain backtracking has a billion nodes here, which take some seconds to walk.
const LARGEST: u64 = 16;
const LARGEST_DRAWN: u32 = 8;
/// Room for all the permutations of the largest board that is drawn.
const MOST_NODES_DRAWN: usize = 120_000;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The side of the board, from 0 to 16
    #[arg(value_name = "N", allow_negative_numbers = true)]
    #[arg(value_parser = |text: &str| values::number_in(text, "N", 0..=LARGEST))]
    n: u64,
    /// The strategies to set side by side
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    #[arg(default_value = "bitboard,mirror,symmetry,dancing-links")]
    solver: Vec<String>,
    /// Also draw the trees, up to N = 8
    #[arg(long, value_name = "FILE.svg")]
    out: Option<PathBuf>,
    /// Stop after this long: 500ms, 10s, 2h
    #[arg(long, value_name = "DURATION", value_parser = values::duration)]
    timeout: Option<Duration>,
    /// Print a JSON array, with an object for each strategy
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: &Args, globals: &Globals) -> Result<Outcome, Error> {
    let n = args.n as u32;
    let is_svg = |path: &PathBuf| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("svg"));
    if !args.out.iter().all(is_svg) {
        return Err(Error::Input("the name after --out must end in .svg".into()));
    } else if args.out.is_some() && n > LARGEST_DRAWN {
        let cause = format!("N = {n} is too large to draw: the limit is {LARGEST_DRAWN}");
        return Err(Error::Limit(format!("{cause}; without --out you get the table")));
    }
    let solvers = args.solver.iter().map(|name| globals.registry.solver::<Queens>(name));
    let solvers: Vec<_> = solvers.collect::<Result<_, _>>()?;
    let builder = Context::builder().threads(1).interrupt(catch_signals());
    let mut context =
        args.timeout.into_iter().fold(builder, |it, time| it.timeout(time)).build()?;
    let room = if args.out.is_some() { MOST_NODES_DRAWN } else { 0 };
    let mut walk = |solver: &dyn Solver<Queens>| {
        let name = solver.name();
        solver.admit(&n)?;
        let walked = Arc::new(WalkedTree { room, ..WalkedTree::default() }.into());
        context.walked = Some(Arc::clone(&walked));
        let count = || Error::catch_panic(|| solver.nodes(&n, &context));
        let nodes = progress::watch(globals.quiet, name, &context, count)?;
        let tree = std::mem::take(&mut *lock(&walked));
        if nodes != Some(tree.nodes_by_depth.iter().sum()) || tree.nodes_by_depth.is_empty() {
            let hint = "a solver has one if its nodes come from Context::count_nodes";
            return Err(Error::Input(format!("{name} has no search tree to show; {hint}")));
        } else if room > 0 && nodes > Some(room as u64) {
            return Err(Error::Limit(format!("{name} has too many nodes to draw: over {room}")));
        }
        Ok(tree)
    };
    let trees = solvers.into_iter().map(|solver| Ok((solver.name(), walk(solver)?)));
    let trees: Vec<_> = trees.collect::<Result<_, Error>>()?;
    if let Some(path) = &args.out {
        sys::replace_file(path, &report::draw_search_trees(n, &trees, &walk(&Bitboard)?))?;
    }
    let object = |(name, tree): &(&str, WalkedTree)| json!({"solver": name, "nodes_by_depth": tree.nodes_by_depth});
    match args.json {
        true => output::line(Value::from_iter(trees.iter().map(object))),
        false => output::line(report::depth_table(n, &trees, output::text_width()).trim_end()),
    }
    .map(|()| Outcome::Yes)
}
