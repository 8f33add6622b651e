//! Finding out what the names in a plan stand for, so that its samples can be appended safely.

use std::fs;
use std::path::{Path, PathBuf};

use super::plan::Plan;
use super::rows::Runner;
use crate::samples::Checksums;
use crate::{Error, Selection};

/// The checksums of the plan's outside programs and puzzle files.
///
/// # Errors
/// If a case of such a file does not load, which would otherwise end the benchmark half way.
pub(crate) fn of_plan(plan: &Plan) -> Result<Checksums, Error> {
    let mut checksums = Checksums::default();
    for row in &plan.rows {
        if let Runner::Program(program) = row.runner {
            checksums.add_command(&program.name, &program.identity());
        }
    }
    for argument in &plan.selection.puzzles {
        // Standard input or a pipe cannot be read again, and so gets no checksum.
        let file = file_of(argument);
        if file.is_file() {
            let contents = fs::read(&file).map_err(Error::io(file.display()))?;
            checksums.add_puzzle(&cases_of(plan, argument)?, &contents);
        }
    }
    Ok(checksums)
}

/// The file that an argument names: `p.param`, also for `p.param:3`.
fn file_of(argument: &Path) -> PathBuf {
    match argument.to_str().and_then(|text| text.rsplit_once(':')) {
        Some((file, _)) if !argument.exists() => file.into(),
        _ => argument.into(),
    }
}

/// The names of the cases that come from `argument`. A case does not say where it came from, so
/// the workload is asked for the cases of this argument alone.
fn cases_of(plan: &Plan, argument: &Path) -> Result<Vec<String>, Error> {
    let alone =
        Selection { sizes: None, seed: plan.selection.seed, puzzles: vec![argument.into()] };
    let file = file_of(argument);
    let path = file.to_string_lossy();
    let stem = path.strip_suffix(".param").unwrap_or(&path);
    let short_name = stem.rsplit(std::path::is_separator).next().unwrap_or(stem);
    let mut names = Vec::new();
    for case in plan.entry.cases(&alone)? {
        case.load()?;
        // Beside a namesake, `p:3` is named by its path as it was typed: `A/p.param:3` or `A/p:3`.
        let ending = case.name().strip_prefix(short_name);
        let long_names = ending.map(|ending| [&path, stem].map(|start| format!("{start}{ending}")));
        let is_planned = |name: &String| plan.cases.iter().any(|case| case.name() == name);
        names.push(long_names.into_iter().flatten().find(is_planned).unwrap_or(case.name().into()));
    }
    Ok(names)
}
