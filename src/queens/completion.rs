//! The `completion` workload.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::generate::{self, Family};
use super::notation::read_puzzle;
use super::{Answer, Puzzle, verify};
use crate::{Case, Error, Selection, Verdict, Workload};

const DEFAULT_SIZES: [u32; 2] = [28, 38];
const DEFAULT_SEED: u64 = 1;
/// How many boards of each family a size has, if the user names the sizes and if not.
const BOARDS: u64 = 4;
const DEFAULT_BOARDS: u64 = 2;

/// The workload of completing a board: the input is a [`Puzzle`], and the answer an [`Answer`].
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Completion;

impl Workload for Completion {
    type Input = Puzzle;
    type Answer = Answer;

    fn name(&self) -> &str {
        "completion"
    }

    fn description(&self) -> &str {
        "Complete a board with given queens, blocked squares or excluded diagonals"
    }

    fn cases(&self, selection: &Selection) -> Result<Vec<Case<Puzzle>>, Error> {
        let mut cases = Vec::new();
        let (sizes, boards) = match &selection.sizes {
            Some(sizes) => (&sizes[..], BOARDS),
            None if selection.puzzles.is_empty() => (&DEFAULT_SIZES[..], DEFAULT_BOARDS),
            None => (&[][..], 0),
        };
        for &size in sizes {
            generate::admit(size)?;
            for family in Family::ALL {
                for board in 0..boards {
                    let seed = selection.seed.unwrap_or(DEFAULT_SEED).wrapping_add(board);
                    let name = format!("{}-{size}-seed{seed}", family.name());
                    cases.push(Case::new(name, move || family.generate(size, seed)).sized(size));
                }
            }
        }
        for argument in &selection.puzzles {
            add_file(&mut cases, argument, selection)?;
        }
        Ok(cases)
    }

    fn check(&self, puzzle: &Puzzle, answer: &Answer) -> Verdict {
        match answer {
            Answer::Found(placement) => match verify(puzzle, placement) {
                Ok(()) => Verdict::Right,
                Err(fault) => Verdict::Wrong(fault.to_string()),
            },
            // No proof comes with it, so only the other solvers can confirm it.
            Answer::Unsatisfiable => Verdict::Unchecked,
            Answer::Unknown => Verdict::GaveUp,
        }
    }

    fn summary(&self, answer: &Answer) -> String {
        match answer {
            Answer::Found(_) => "satisfiable",
            Answer::Unsatisfiable => "unsatisfiable",
            Answer::Unknown => "unknown",
        }
        .into()
    }
}

/// Adds the cases of `FILE`, `FILE:K` (its first K diagonals) or `FILE:K..L`. They have no size,
/// as a file's size says little of how hard it is: a timeout on one must not spare the others.
fn add_file(
    cases: &mut Vec<Case<Puzzle>>,
    argument: &Path,
    selection: &Selection,
) -> Result<(), Error> {
    let (path, prefixes) = split_prefixes(argument)?;
    let file = Arc::new(read_puzzle(&path, None)?);
    let is_namesake = |other: &PathBuf| {
        split_prefixes(other)
            .is_ok_and(|(other, _)| other != path && other.file_name() == path.file_name())
    };
    let name = path.file_name().filter(|_| !selection.puzzles.iter().any(is_namesake));
    let name = name.unwrap_or(path.as_os_str()).to_string_lossy();
    let name = name.strip_suffix(".param").unwrap_or(&name);
    let prefixes: Vec<_> = match prefixes {
        None => vec![None],
        Some((first, last)) => {
            let in_file = |error| Error::Input(format!("{}: {error}", path.display()));
            file.puzzle(Some(last)).map_err(in_file)?;
            (first..=last).map(Some).collect()
        }
    };
    for prefix in prefixes {
        let name = prefix.map_or(name.into(), |count| format!("{name}:{count}"));
        let (file, seed) = (file.clone(), selection.seed);
        let name = seed.map_or(name.clone(), |seed| format!("{name}-seed{seed}"));
        if cases.iter().all(|case| case.name() != name) {
            cases.push(Case::new(name, move || {
                let mut puzzle = file.puzzle(prefix)?;
                seed.map(|seed| puzzle.set_seed(seed));
                Ok(puzzle)
            }));
        }
    }
    Ok(())
}

/// The file, and the least and greatest number of diagonals if `argument` names them.
fn split_prefixes(argument: &Path) -> Result<(PathBuf, Option<(usize, usize)>), Error> {
    let suffix = argument.to_str().and_then(|text| text.rsplit_once(':'));
    let range = suffix.filter(|_| !argument.exists()).and_then(|(path, range)| {
        let (first, last) =
            range.split_once("..").or(range.split_once('-')).unwrap_or((range, range));
        Some((path, first.parse().ok()?, last.parse().ok()?))
    });
    match range {
        None => Ok((argument.into(), None)),
        Some((path, first, last)) if first <= last => Ok((path.into(), Some((first, last)))),
        Some(_) => Err(Error::Input(format!("{}: the range is empty", argument.display()))),
    }
}
