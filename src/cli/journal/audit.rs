//! `queenside journal audit`.

use std::hash::{BuildHasher, RandomState};

use serde_json::{Value, json};

use super::files::Files;
use crate::cli::count::Resources;
use crate::cli::{Globals, Outcome, output, progress, values};
use crate::queens::long_count::audit::{Audit, Finding, Recorded, UseOtherJoin, sample};
use crate::{Error, Simd};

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
    piece: Vec<u32>,
    /// Use the other join even where it is far slower
    #[arg(long)]
    other_join: bool,
    #[command(flatten)]
    resources: Resources,
}

/// What the audited pieces were chosen from, and how.
struct Scope {
    n: u32,
    /// How many pieces have a record.
    pieces_done: usize,
    /// `None` if the user named the pieces.
    seed: Option<u64>,
}

fn sample_size(text: &str) -> Result<usize, String> {
    match text {
        "all" => Ok(usize::MAX),
        _ => values::number_in(text, "the sample", 1..=u32::MAX.into()).map(|size| size as usize),
    }
}

pub(super) fn run(args: &Args, globals: &Globals) -> Result<Outcome, Error> {
    let context = args.resources.context()?;
    let journals = args.files.read_within(context.memory())?;
    // 32 random bits, which are few enough to type again.
    let fresh_seed = || RandomState::new().hash_one(()) >> 32;
    let seed = args.piece.is_empty().then(|| args.seed.unwrap_or_else(fresh_seed));
    let pieces = match seed {
        Some(seed) => sample(&journals, args.sample, seed),
        None => args.piece.clone(),
    };
    if pieces.is_empty() && !journals.is_complete() {
        output::note("incomplete: there is no record to audit");
        return Ok(Outcome::No);
    }
    let scope = Scope { n: journals.header.n, pieces_done: journals.pieces_done(), seed };
    globals.unused_if(args.sample >= scope.pieces_done, "--seed", "the sample has every piece");
    let joins =
        if args.other_join { UseOtherJoin::WherePossible } else { UseOtherJoin::WhereCheap };
    let audit = Audit::new(journals, &pieces, joins, &context)?;
    // Passing over the default is what an audit is for, and needs no warning.
    let simd = context.simd();
    let is_passed_over = simd != Simd::best() && !pieces.is_empty() && !audit.uses(simd);
    let reason = format!("the records are from {simd}, so the audit uses another back end");
    globals.unused_if(is_passed_over, "--simd", &reason);

    let mut findings = Vec::new();
    let result =
        progress::watch(globals.quiet, "audit", &context, || audit.run(&mut findings, &context));
    if findings.is_empty() {
        return result.and_then(|()| report(args, &scope, &[]));
    }
    // What was found before a timeout or Ctrl-C still stands, and a wrong record matters more.
    match report(args, &scope, &findings)? {
        Outcome::Yes => result.map(|()| Outcome::Yes),
        outcome => Ok(outcome),
    }
}

/// Prints the findings. The outcome is "no" if any record is wrong.
fn report(args: &Args, scope: &Scope, findings: &[Finding]) -> Result<Outcome, Error> {
    let Scope { n, pieces_done, seed } = *scope;
    let count = |test: fn(&Finding) -> bool| findings.iter().filter(|found| test(found)).count();
    let wrong = count(|finding| !finding.wrong.is_empty());
    if args.files.json {
        let mut json = json!({
            "n": n,
            "seed": seed.map(|seed| seed.to_string()),
            "pieces_done": pieces_done,
            "audited": findings.len(),
            "wrong": wrong,
        });
        json["findings"] = findings.iter().map(finding_json).collect();
        output::verdict(json)?;
    } else {
        for Finding { piece, twelfths, simd, wrong, .. } in findings {
            for Recorded { place, twelfths: recorded, .. } in wrong {
                output::verdict(format_args!(
                    "{place}: wrong: piece {piece} has {recorded} twelfths, but {simd} counts {twelfths}"
                ))?;
            }
        }
        let seed = seed.map(|seed| format!(" (seed {seed})")).unwrap_or_default();
        let verdict = if wrong == 0 { "all agree".into() } else { format!("{wrong} wrong") };
        output::verdict(format_args!(
            "counted {} of {pieces_done} pieces again{seed}, {} on another back end and {} by the other join: {verdict}",
            findings.len(),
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

fn finding_json(finding: &Finding) -> Value {
    let record = |record: &Recorded| json!({ "place": record.place, "twelfths": record.twelfths.to_string() });
    json!({
        "piece": finding.piece,
        "twelfths": finding.twelfths.to_string(),
        "simd": finding.simd.name(),
        "other_simd": finding.is_other_simd,
        "other_join": finding.is_other_join,
        "wrong_records": finding.wrong.iter().map(record).collect::<Vec<_>>(),
    })
}
