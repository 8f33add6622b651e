//! Criterion's flags, read a second time.
//!
//! Criterion does not tell what it read, and panics at a value that is out of range. All of its
//! flags are here, since only then is it clear which word is the filter, as in `queens -vs old`.

use std::ffi::OsString;
use std::time::Duration;

use clap::error::ErrorKind;
use clap::{Arg, ArgAction, CommandFactory, FromArgMatches, value_parser};
use regex::Regex;

use crate::Error;
use crate::measure::policy::SamplingPolicy;

/// The fewest that criterion allows.
pub(crate) const FEWEST_SAMPLES: usize = 10;
/// With ten samples of each, cases that take longer than the timeout are left to `queenside bench`.
const POLICY: SamplingPolicy = SamplingPolicy {
    fewest_samples: FEWEST_SAMPLES,
    ..SamplingPolicy::new(Duration::from_millis(150), Duration::from_secs(5))
};

/// What `cargo bench` is asked to do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    Measure,
    List,
    /// Run each benchmark once.
    Test,
    /// Only keep the solvers busy, for a profiler.
    Profile,
    /// Analyze a saved baseline again.
    Load,
}

/// The flags that make no difference to us, with their short forms.
const OTHER_SWITCHES: [(&str, Option<char>); 7] = [
    ("verbose", Some('v')),
    ("version", Some('V')),
    ("quiet", None),
    ("quick", None),
    ("nocapture", None),
    ("show-output", None),
    ("include-ignored", None),
];
const OTHER_OPTIONS: [(&str, Option<char>); 8] = [
    ("color", Some('c')),
    ("colour", None),
    ("save-baseline", Some('s')),
    ("baseline", Some('b')),
    ("baseline-lenient", None),
    ("format", None),
    ("output-format", None),
    ("plotting-backend", None),
];

/// The flags that we act on, or whose values we check.
#[derive(clap::Parser)]
#[command(disable_help_flag = true)]
pub(crate) struct Flags {
    pub(crate) filter: Option<String>,
    /// The filter, unless it is exact.
    #[arg(skip)]
    regex: Option<Regex>,
    #[arg(long)]
    exact: bool,
    /// Selects the ignored benchmarks, of which there are none.
    #[arg(long)]
    pub(crate) ignored: bool,

    /// Cargo adds this. Without it, as under `cargo test`, each benchmark only runs once.
    #[arg(long)]
    bench: bool,
    #[arg(long)]
    test: bool,
    #[arg(long)]
    list: bool,
    #[arg(long, value_parser = seconds)]
    profile_time: Option<Duration>,
    #[arg(long)]
    load_baseline: Option<String>,
    #[arg(long)]
    pub(super) discard_baseline: bool,
    #[arg(long, short)]
    pub(crate) noplot: bool,

    #[arg(long, value_parser = value_parser!(u32).range(10..=1_000_000))]
    sample_size: Option<u32>,
    #[arg(long, value_parser = seconds)]
    measurement_time: Option<Duration>,
    #[arg(long, value_parser = seconds)]
    pub(crate) warm_up_time: Option<Duration>,
    #[arg(long, value_parser = value_parser!(u32).range(2..=100_000_000))]
    nresamples: Option<u32>,
    #[arg(long, value_parser = positive)]
    noise_threshold: Option<f64>,
    #[arg(long, value_parser = probability)]
    confidence_level: Option<f64>,
    #[arg(long, value_parser = probability)]
    significance_level: Option<f64>,
}

impl Flags {
    /// Reads `words`, of which the first is the program. If they do not fit the flags, it first lets
    /// criterion `explain`, which has the help.
    pub(crate) fn read(
        words: impl IntoIterator<Item: Into<OsString> + Clone>,
        explain: impl FnOnce(),
    ) -> Result<Flags, Error> {
        let option = |(long, short): (&'static str, _)| Arg::new(long).long(long).short(short);
        let switches = OTHER_SWITCHES.map(|names| option(names).action(ArgAction::SetTrue));
        let command = Flags::command().args(switches).args(OTHER_OPTIONS.map(option));
        let parsed =
            command.try_get_matches_from(words).and_then(|it| Flags::from_arg_matches(&it));
        let mut flags = parsed.map_err(|error| {
            if error.kind() != ErrorKind::ValueValidation {
                explain();
            }
            let text = error.to_string();
            Error::Input(text.lines().next().unwrap_or_default().replacen("error: ", "", 1))
        })?;
        if let Some(filter) = flags.filter.as_ref().filter(|_| !flags.exact) {
            let refuse = |cause| format!("the filter '{filter}' is no regular expression: {cause}");
            flags.regex = Some(Regex::new(filter).map_err(|cause| Error::Input(refuse(cause)))?);
        }
        Ok(flags)
    }

    /// Whether the benchmark with this full name passes the filter.
    pub(crate) fn selects(&self, name: &str) -> bool {
        let is_exact_match = || self.filter.as_ref().is_none_or(|filter| filter == name);
        !self.ignored && self.regex.as_ref().map_or_else(is_exact_match, |it| it.is_match(name))
    }

    pub(crate) fn mode(&self) -> Mode {
        match self {
            Flags { list: true, .. } => Mode::List,
            Flags { test: true, .. } | Flags { bench: false, .. } => Mode::Test,
            Flags { profile_time: Some(_), .. } => Mode::Profile,
            Flags { load_baseline: Some(_), .. } => Mode::Load,
            _ => Mode::Measure,
        }
    }

    pub(crate) fn policy(&self) -> SamplingPolicy {
        let budget = self.profile_time.or(self.measurement_time).unwrap_or(POLICY.budget);
        let policy = SamplingPolicy { budget, ..POLICY };
        match (self.mode(), self.sample_size.map(|size| size as usize)) {
            (Mode::Test, _) => SamplingPolicy { most_samples: 0, ..policy },
            // Long batches keep our own work out of the profile.
            (Mode::Profile, _) => {
                SamplingPolicy { fewest_samples: 1, batch_time: budget / 10, ..policy }
            }
            (_, Some(size)) => {
                SamplingPolicy { fewest_samples: size, most_samples: size, ..policy }
            }
            _ => policy,
        }
    }
}

fn positive(text: &str) -> Result<f64, &'static str> {
    let number = text.parse().ok().filter(|&number: &f64| number > 0.0 && number.is_finite());
    number.ok_or("write a number above 0")
}

fn probability(text: &str) -> Result<f64, &'static str> {
    positive(text).ok().filter(|&number| number < 1.0).ok_or("write a number between 0 and 1")
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let time = positive(text).ok().and_then(|number| Duration::try_from_secs_f64(number).ok());
    time.filter(|time| !time.is_zero()).ok_or("write a number of seconds above 0, like 0.5")
}
