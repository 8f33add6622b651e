//! `queenside journal audit`.

use std::hash::{BuildHasher, RandomState};
use std::sync::{Mutex, PoisonError};

use serde_json::{Value, json};

use super::Files;
use crate::Error;
use crate::cli::count::Resources;
use crate::cli::{Globals, Outcome, output, progress, values};
use crate::queens::long_count::audit::{Audit, Finding, sample};
use crate::queens::long_count::tally::Tally;
use crate::sync::lock;

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    files: Files,
    /// How many pieces to count again, or `all`
    #[arg(long, value_name = "K", default_value = "16", value_parser = sample_size)]
    sample: usize,
    /// Chooses the sample [default: a new one each time]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Count these pieces instead of a sample
    #[arg(long, value_name = "P,...", value_delimiter = ',', conflicts_with_all = ["sample", "seed"])]
    piece: Vec<usize>,
    /// Use the other join even where it is far slower
    #[arg(long)]
    other_join: bool,
    #[command(flatten)]
    resources: Resources,
}

fn sample_size(text: &str) -> Result<usize, String> {
    match text {
        "all" => Ok(usize::MAX),
        _ => values::number_in(text, "the sample", 1..=u32::MAX.into()).map(|size| size as usize),
    }
}

pub(super) fn run(args: &Args, globals: &Globals) -> Result<Outcome, Error> {
    let tally = args.files.read()?;
    let context = args.resources.context()?;
    let fresh_seed = || RandomState::new().hash_one(()) >> 32;
    let seed = args.piece.is_empty().then(|| args.seed.unwrap_or_else(fresh_seed));
    let pieces = seed.map_or_else(|| args.piece.clone(), |seed| sample(&tally, args.sample, seed));
    if pieces.is_empty() && !tally.is_complete() {
        output::note("incomplete: there is no record to audit");
        return Ok(Outcome::No);
    }
    let audit = Audit::new(&tally, &pieces, context.simd(), args.other_join)?;

    let findings = Mutex::new(Vec::new());
    let keep = |finding| {
        lock(&findings).push(finding);
        Ok(())
    };
    let ending = progress::watch(globals, "audit", &context, || audit.run(&context, &keep));
    let mut findings: Vec<Finding> = findings.into_inner().unwrap_or_else(PoisonError::into_inner);
    if findings.is_empty() {
        ending?;
        return report(args, &tally, &[], seed);
    }
    // What was found before a timeout or Ctrl-C still stands.
    findings.sort_by_key(|finding| finding.piece);
    match report(args, &tally, &findings, seed)? {
        Outcome::Yes => ending.map(|()| Outcome::Yes),
        outcome => Ok(outcome),
    }
}

fn report(
    args: &Args,
    tally: &Tally,
    findings: &[Finding],
    seed: Option<u64>,
) -> Result<Outcome, Error> {
    let count = |is_so: fn(&Finding) -> bool| findings.iter().filter(|found| is_so(found)).count();
    let wrong = count(|finding| !finding.wrong.is_empty());
    if args.files.json {
        output::verdict(json!({
            "n": tally.header.n,
            "seed": seed.map(|seed| seed.to_string()),
            "pieces_done": tally.entries.len(),
            "audited": findings.len(),
            "wrong": wrong,
            "findings": findings.iter().map(|found| finding_json(tally, found)).collect::<Vec<_>>(),
        }))?;
    } else {
        for Finding { piece, twelfths, simd, wrong, .. } in findings {
            for entry in wrong {
                let (place, recorded) = (tally.place(entry), entry.twelfths);
                output::verdict(format_args!(
                    "{place}: wrong: piece {piece} has {recorded} twelfths, but {simd} counts {twelfths}"
                ))?;
            }
        }
        let seed = seed.map(|seed| format!(" (seed {seed})")).unwrap_or_default();
        let verdict = if wrong == 0 { "all agree".into() } else { format!("{wrong} wrong") };
        output::verdict(format_args!(
            "counted {} of {} pieces again{seed}, {} on another back end and {} by the other join: {verdict}",
            findings.len(),
            tally.entries.len(),
            count(|finding| finding.is_other_simd),
            count(|finding| finding.is_other_join),
        ))?;
    }
    if wrong == 0 {
        return Ok(Outcome::Yes);
    }
    output::note("delete the wrong lines, and resume the count to replace them");
    Ok(Outcome::No)
}

fn finding_json(tally: &Tally, finding: &Finding) -> Value {
    let record =
        |entry| json!({ "place": tally.place(entry), "twelfths": entry.twelfths.to_string() });
    json!({
        "piece": finding.piece,
        "twelfths": finding.twelfths.to_string(),
        "simd": finding.simd.name(),
        "other_simd": finding.is_other_simd,
        "other_join": finding.is_other_join,
        "wrong_records": finding.wrong.iter().map(record).collect::<Vec<_>>(),
    })
}
