//! The flags of the commands that run the engine.

use std::time::Duration;

use super::CheckerName;
use crate::cli::options::RunOptions;
use crate::cli::values;
use crate::network::engine::{self, Analysis, MAX_DEPTH};
use crate::network::game::Game;
use crate::network::{ArrayChecker, BitboardChecker};
use crate::{Context, Error, Interrupt};

#[derive(clap::Args)]
pub(super) struct EngineOptions {
    /// Look this many moves ahead, counting both sides', from 1 to 40
    #[arg(long, value_name = "D", value_parser = depth, allow_negative_numbers = true)]
    depth: Option<u32>,
    /// The checker
    #[arg(long, value_name = "NAME", default_value = "bitboard")]
    solver: CheckerName,
    /// Bound on memory, of which the transposition table takes half, and 32M at most
    #[arg(long, value_name = "SIZE", value_parser = values::bytes)]
    memory: Option<u64>,
    #[command(flatten)]
    run: RunOptions,
}

pub(super) fn depth(text: &str) -> Result<u32, String> {
    values::number_in(text, "the depth", 1..=MAX_DEPTH.into()).map(|depth| depth as u32)
}

/// How far the engine looks: to a depth, for a time, or until either is reached.
#[derive(Clone, Copy)]
pub(super) struct Limits {
    pub(super) depth: Option<u32>,
    pub(super) time: Option<Duration>,
}

impl Limits {
    pub(super) const fn depth(depth: u32) -> Limits {
        Limits { depth: Some(depth), time: None }
    }

    pub(super) const fn millis(millis: u64) -> Limits {
        Limits { depth: None, time: Some(Duration::from_millis(millis)) }
    }
}

impl EngineOptions {
    /// An engine with the limits of `--depth` and `--timeout`, or `usual` if neither is given.
    pub(super) fn engine(&self, usual: Limits, interrupt: Interrupt) -> Result<Engine, Error> {
        let limits = match (self.depth, self.run.timeout) {
            (None, None) => usual,
            (depth, time) => Limits { depth, time },
        };
        let mut builder = self.run.builder().interrupt(interrupt);
        if let Some(time) = limits.time {
            builder = builder.timeout(time);
        }
        if let Some(bytes) = self.memory {
            builder = builder.memory(bytes);
        }
        let depth = limits.depth.unwrap_or(MAX_DEPTH);
        Ok(Engine { context: builder.build()?, depth, checker: self.solver })
    }
}

pub(super) struct Engine {
    context: Context,
    depth: u32,
    checker: CheckerName,
}

impl Engine {
    /// Searches with the whole time limit. An interrupt only cuts the search short.
    pub(super) fn analyze(&self, game: &Game) -> Result<Analysis, Error> {
        self.analyze_watching(game, &|_| ())
    }

    /// Also shows `watch` each depth as it is finished.
    pub(super) fn analyze_watching(
        &self,
        game: &Game,
        watch: engine::Watch,
    ) -> Result<Analysis, Error> {
        let search = match self.checker {
            CheckerName::Array => engine::search_watching::<ArrayChecker>,
            CheckerName::Bitboard => engine::search_watching::<BitboardChecker>,
        };
        search(game, self.depth, &self.context.restarted(), watch)
    }
}
