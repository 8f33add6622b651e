//! The flags that choose a checker and set up the engine.

use std::time::Duration;

use crate::cli::options::RunOptions;
use crate::cli::{Globals, values};
use crate::network::AnyChecker;
use crate::network::engine::{MAX_DEPTH, Player};
use crate::{Error, Interrupt};

#[derive(clap::Args)]
pub(super) struct CheckerOption {
    /// The checker: array or bitboard
    #[arg(long, value_name = "NAME", default_value = "bitboard")]
    solver: String,
}

impl CheckerOption {
    pub(super) fn find<'a>(&self, globals: &Globals<'a>) -> Result<&'a AnyChecker, Error> {
        AnyChecker::find(globals.registry, &self.solver)
    }
}

#[derive(clap::Args)]
pub(super) struct EngineOptions {
    /// Look this many moves ahead, counting both sides', from 1 to 40
    #[arg(long, value_name = "D", value_parser = depth, allow_negative_numbers = true)]
    depth: Option<u32>,
    #[command(flatten)]
    checker: CheckerOption,
    /// Bound on memory, of which the transposition table takes half, and 32M at most
    #[arg(long, value_name = "SIZE", value_parser = values::bytes)]
    memory: Option<u64>,
    #[command(flatten)]
    run: RunOptions,
}

/// Parses a search depth.
pub(super) fn depth(text: &str) -> Result<u32, String> {
    values::number_in(text, "the depth", 1..=MAX_DEPTH.into()).map(|depth| depth as u32)
}

/// What ends the search for one move.
#[derive(Clone, Copy)]
pub(super) enum SearchLimit {
    Depth(u32),
    Time(Duration),
}

impl EngineOptions {
    /// A player with the limits of `--depth` and `--timeout`, or `default` if neither is given.
    pub(super) fn player(
        &self,
        default: SearchLimit,
        stop: Interrupt,
        globals: &Globals,
    ) -> Result<Player, Error> {
        globals.unused_if(true, "--cutoff", "the search splits no tasks");
        let mut builder = self.run.builder().interrupt(stop);
        let mut max_depth = self.depth.unwrap_or(MAX_DEPTH);
        if self.depth.is_none() && self.run.timeout.is_none() {
            match default {
                SearchLimit::Depth(depth) => max_depth = depth,
                SearchLimit::Time(time) => builder = builder.timeout(time),
            }
        }
        if let Some(bytes) = self.memory {
            builder = builder.memory(bytes);
        }
        Ok((self.checker.find(globals)?.player)(builder.build()?, max_depth))
    }
}
