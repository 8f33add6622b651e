//! The `completion` workload: its cases, generated or read from files, and its judge.

use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::generate::{self, Family};
use super::notation::{Hints, PuzzleFile};
use super::{Answer, Puzzle, verify};
use crate::{Case, Error, Selection, Verdict, Workload};

/// Sizes at which the solvers differ, but a default run stays short.
const DEFAULT_SIZES: [u32; 2] = [28, 38];
const DEFAULT_SEED: u64 = 1;
/// The boards of each family for a size that the user names.
const BOARDS: u64 = 4;
/// The boards of each family for a default size.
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
        let mut added = HashSet::new();
        for argument in &selection.puzzles {
            add_file(&mut cases, &mut added, argument, selection)?;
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
/// as a file's size says little of how hard it is: a timeout on one must not skip the others.
///
/// A puzzle that is among those `added` before is not added again.
fn add_file(
    cases: &mut Vec<Case<Puzzle>>,
    added: &mut HashSet<(PathBuf, Option<usize>)>,
    argument: &Path,
    selection: &Selection,
) -> Result<(), Error> {
    let (path, prefixes) = split_prefixes(argument)?;
    let file = Arc::new(PuzzleFile::open(&path, Hints::default()).map_err(|it| it.in_file(&path))?);
    let name = case_name(&path, &selection.puzzles);
    let prefixes: Vec<_> = match prefixes {
        None => vec![None],
        Some(range) => {
            let in_file = |error| Error::Input(format!("{}: {error}", path.display()));
            file.puzzle(Some(*range.end())).map_err(in_file)?;
            range.map(Some).collect()
        }
    };
    // The first case carries the file's notes, which a benchmark shows as warnings.
    let in_file = |note: &String| {
        format!("{}: {}", path.display(), note.split_once(": ").map_or("", |(_, text)| text))
    };
    let mut notes: Vec<_> = file.notes.iter().map(in_file).collect();
    for prefix in prefixes.into_iter().filter(|&prefix| added.insert((path.clone(), prefix))) {
        let name = prefix.map_or(name.clone(), |count| format!("{name}:{count}"));
        let file = file.clone();
        let seed = selection.seed;
        let name = seed.map_or(name.clone(), |seed| format!("{name}-seed{seed}"));
        if cases.iter().any(|case| case.name() == name) {
            let path = path.display();
            return Err(Error::Conflict(format!(
                "{path}: another case is named {name}; rename it"
            )));
        }
        let mut case = Case::new(name, move || {
            let mut puzzle = file.puzzle(prefix)?;
            if let Some(seed) = seed {
                puzzle.set_seed(seed);
            }
            Ok(puzzle)
        });
        case.notes = std::mem::take(&mut notes);
        cases.push(case);
    }
    Ok(())
}

/// The shortest of `p`, `folder/p`, `outer/folder/p` and so on that tells the file at `path` from the
/// others among the `arguments`. Results get published, so it stops short of the home folder.
fn case_name(path: &Path, arguments: &[PathBuf]) -> String {
    let home = std::env::home_dir().unwrap_or_default();
    let ending = |path: &Path, parts: usize| {
        let names = path.strip_prefix(&home).unwrap_or(path).iter().filter(|name| *name != "/");
        let names = Vec::from_iter(names.map(|name| name.to_string_lossy()));
        names[names.len().saturating_sub(parts)..].join("/")
    };
    let short = |path: &Path, parts| {
        let name = ending(path, parts);
        name.strip_suffix(".param").unwrap_or(&name).to_owned()
    };
    let paths = arguments.iter().filter_map(|argument| Some(split_prefixes(argument).ok()?.0));
    let others: Vec<_> = paths.filter(|other| other != path).collect();
    let is_free = |&parts: &usize| others.iter().all(|it| short(it, parts) != short(path, parts));
    // Only the extension may differ.
    (1..=path.iter().count()).find(is_free).map_or(ending(path, 1), |parts| short(path, parts))
}

/// Splits `FILE:K..L` into the file and the numbers of diagonals. A file that exists is not split.
fn split_prefixes(argument: &Path) -> Result<(PathBuf, Option<RangeInclusive<usize>>), Error> {
    let suffix = argument.to_str().and_then(|text| text.rsplit_once(':'));
    let range = suffix.filter(|_| !argument.exists()).and_then(|(path, range)| {
        let (first, last) =
            range.split_once("..").or(range.split_once('-')).unwrap_or((range, range));
        Some((path, first.parse().ok()?, last.parse().ok()?))
    });
    match range {
        None => Ok((argument.into(), None)),
        Some((path, first, last)) if first <= last => Ok((path.into(), Some(first..=last))),
        Some(_) => Err(Error::Input(format!("{}: the range is empty", argument.display()))),
    }
}
