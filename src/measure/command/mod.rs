//! Outside programs as solvers: `process.rs` runs one, `answer.rs` finds what it answered, and
//! `own_time.rs` the time that it reported.

mod answer;
mod capture;
mod own_time;
mod process;

use std::str::FromStr;

use regex::bytes::Regex;

pub(crate) use answer::pattern;
pub(crate) use own_time::{OwnTime, seconds_in};

use super::run_result::{RunResult, Timed};
use crate::harness::erased::AnyInput;
use crate::samples::{Sample, Status, one_line, rounded};
use crate::stats::median;
use crate::{Context, Error, Verdict, sys};
use process::Invocation;

const PLACEHOLDERS: [&str; 3] = ["{n}", "{threads}", "{cutoff}"];
/// Enough for a steady median, in a few hundredths of a second.
const START_UP_RUNS: usize = 15;
/// How far from each end of a wrong output the right answer is looked for.
const HINT_BYTES: usize = 1 << 15;

/// A named command line, with `{n}`, `{threads}` and `{cutoff}` to fill in.
#[derive(Clone, Debug, Default)]
pub(crate) struct Program {
    pub(crate) name: String,
    /// Any `NAME=value` for the environment, the program, and its arguments.
    words: Vec<String>,
    /// A character such as `|` that stands outside quotes, as if a shell would read it.
    shell_operator: Option<char>,
    /// The text for its standard input, which may hold placeholders too.
    pub(crate) stdin: Option<String>,
    /// Where the answer stands in the output; by default it is the last integer.
    pub(crate) pattern: Option<Regex>,
    /// Where it prints its time, if that counts in place of the process's.
    pub(crate) own_time: Option<OwnTime>,
    /// Whether any exit code will do.
    pub(crate) ignores_failure: bool,
}

impl FromStr for Program {
    type Err = String;

    /// Reads `NAME=COMMAND`. Only the first character of the name may be `=`.
    fn from_str(text: &str) -> Result<Program, String> {
        let split = text.match_indices('=').map(|(at, _)| at).find(|&at| at > 0);
        let split = split.ok_or("write NAME=COMMAND, like 'mine=./a.out {n}'")?;
        let name = one_line(&text[..split]);
        let command = &text[split + 1..];
        let words = sys::split_command(command).ok_or("a quotation mark is never closed")?;
        if name.is_empty() {
            return Err("the name before '=' is empty".into());
        } else if words.is_empty() {
            return Err("the command after '=' is empty".into());
        } else if words.iter().all(|word| assignment(word).is_some()) {
            return Err("the command sets variables, but names no program".into());
        }
        // With spaces around it, an operator becomes a word of its own unless it is quoted.
        let is_unquoted = |&operator: &char| {
            let spaced = sys::split_command(&command.replace(operator, &format!(" {operator} ")));
            spaced.is_some_and(|words| words.contains(&operator.to_string()))
        };
        let shell_operator = "|<>;&".chars().find(is_unquoted);
        Ok(Program { name, words, shell_operator, ..Program::default() })
    }
}

/// The two sides of a word like `OMP_NUM_THREADS=4`.
fn assignment(word: &str) -> Option<(&str, &str)> {
    word.split_once('=').filter(|(name, _)| {
        name.starts_with(|first: char| !first.is_ascii_digit())
            && name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_')
    })
}

impl Program {
    /// All that decides what is run and how its output is read, as one text.
    pub(super) fn identity(&self) -> String {
        let Program { words, stdin, pattern, own_time, .. } = self;
        format!("{words:?} {stdin:?} {pattern:?} {own_time:?}")
    }

    pub(crate) fn mentions(&self, placeholder: &str) -> bool {
        self.words.iter().chain(&self.stdin).any(|text| text.contains(placeholder))
    }

    /// What may be amiss with the command, on cases that have sizes or not. It may also be meant.
    pub(crate) fn hints(&self, has_sizes: bool) -> Vec<String> {
        let no_shell = self.shell_operator.map(|operator| {
            let remedy = if operator == '<' { "--stdin" } else { "sh -c '...'" };
            format!("no shell runs the command, so its '{operator}' is plain text (use {remedy})")
        });
        let no_size = (has_sizes && !self.mentions("{n}"))
            .then(|| "the command has no {n}, so the program is not told the size".into());
        let no_home = (self.words[1..].iter().any(|word| word.starts_with("~/")))
            .then(|| "no shell runs the command, so its '~' is not your home folder".into());
        // `${NAME}` is for a shell that the command starts.
        let in_braces = pattern(r"\$?\{ *[A-Za-z_]+ *\}").expect("a valid pattern");
        let words = self.words.iter().chain(&self.stdin);
        let found =
            words.flat_map(|word| in_braces.find_iter(word.as_bytes()).map(|it| &word[it.range()]));
        let unknown = found.filter(|it| !it.starts_with('$') && !PLACEHOLDERS.contains(it));
        let unknown = unknown.map(|it| {
            format!("{it} is passed on as it is: the placeholders are {}", PLACEHOLDERS.join(", "))
        });
        [no_shell, no_size, no_home].into_iter().flatten().chain(unknown).collect()
    }

    /// What to run for `cell`.
    fn invocation(&self, cell: &Sample) -> Invocation {
        let size = cell.size.map(|size| size.to_string()).unwrap_or_default();
        let threads = cell.key.setup.threads.to_string();
        let cutoff = cell.key.setup.cutoff.unwrap_or_default().to_string();
        let fill = |text: &str| {
            let pairs = PLACEHOLDERS.iter().zip([&size, &threads, &cutoff]);
            pairs.fold(text.to_owned(), |text, (name, value)| text.replace(name, value))
        };
        let variables = self.words.iter().map_while(|word| assignment(word));
        let variables: Vec<_> = variables.map(|(name, value)| (name.into(), fill(value))).collect();
        let words = self.words[variables.len()..].iter().map(|word| fill(word)).collect();
        Invocation { variables, words, stdin: self.stdin.as_deref().map(fill) }
    }

    /// Runs the program once, and has `input` check the answer in its output.
    pub(super) fn run(
        &self,
        input: &dyn AnyInput,
        cell: &Sample,
        context: &Context,
    ) -> Result<Timed, Error> {
        let with_hints = |note: String, of_output: Option<String>| {
            let hints = of_output.into_iter().chain(self.hints(cell.size.is_some()));
            hints.fold(note, |note, hint| format!("{note}; hint: {hint}"))
        };
        let finished = match process::run(&self.invocation(cell), context) {
            Err(Error::Failed(cause)) => return Err(Error::Failed(with_hints(cause, None))),
            finished => finished?,
        };
        let mut output = answer::plain(&finished.stdout);
        let errors = answer::plain(&finished.stderr);
        let own_time = self.own_time.as_ref().map(|time| time.find(&output, &errors));
        // Or the time of `92 solutions in 3 ms` would be the last integer.
        if let (Some(Ok((_, Some(place)))), None) = (&own_time, &self.pattern) {
            output[place.clone()].fill(b' ');
        }
        let mut result = match answer::find(&output, self.pattern.as_ref()) {
            Err(cause) => RunResult::no_answer(Status::Failed, cause.into()),
            Ok(answer) => match answer.parse() {
                Ok(number) => input.check_number(number).into(),
                Err(_) => {
                    let reason = format!("answered {answer}, which is no count");
                    RunResult::wrong(answer, reason)
                }
            },
        };
        let status = finished.exit.status;
        let is_excused =
            self.ignores_failure && status.code().is_some() && !result.answer.is_empty();
        if !status.success() && !is_excused {
            let hint = (result.status.is_finished() && status.code().is_some())
                .then(|| "it did answer, and --ignore-failure accepts any exit code".into());
            return Err(Error::Failed(with_hints(finished.failure(), hint)));
        }
        if result.status.is_faulty() {
            let in_output = right_answer_in(&output, input)
                .map(|text| format!("the output also has {text}, which --pattern can pick"));
            let in_errors = right_answer_in(&errors, input).map(|text| {
                format!("{text} is on standard error, but the answer must be on standard output")
            });
            result.note = with_hints(result.note, in_output.or(in_errors));
        }
        let (cpu, peak_bytes) = (finished.exit.cpu, finished.exit.peak_bytes);
        match own_time {
            // The process's CPU time includes all that its own time leaves out. Only if it shows
            // several threads is its share kept, since those may be hidden ones.
            Some(Ok((time, _))) => {
                let cpus = cpu.map(|cpu| cpu.div_duration_f64(finished.wall));
                let cpu = cpus.filter(|&cpus| cpus > 1.0).map(|cpus| time.mul_f64(cpus));
                Ok(Timed { cpu, peak_bytes, ..Timed::new(time, result) })
            }
            // A time that could not be read may also be what passed for a wrong answer.
            Some(Err(cause)) => Err(Error::Failed(cause)),
            None => Ok(Timed { cpu, peak_bytes, ..Timed::new(finished.wall, result) }),
        }
    }

    /// The program's peak memory, from a further run in which it inherits none of ours.
    pub(super) fn own_peak_bytes(&self, cell: &Sample, context: &Context) -> Option<u64> {
        process::own_peak_bytes(&self.invocation(cell), context)
    }
}

/// The right answer as `output` has it, if it does.
fn right_answer_in(output: &[u8], input: &dyn AnyInput) -> Option<String> {
    // Both ends, since a program may list its solutions before or after their number.
    let head = &output[..output.len().min(HINT_BYTES)];
    let tail = &output[output.len().saturating_sub(HINT_BYTES)..];
    let mut candidates = answer::candidates(tail).chain(answer::candidates(head));
    candidates.find(|&(count, _)| input.check_number(count).1 == Verdict::Right).map(|it| it.1)
}

/// The median time of a program that does nothing: the least that any outside program can take.
pub(crate) fn start_up_seconds(context: &Context) -> Option<f64> {
    let words = sys::IDLE_PROGRAM.iter().map(|word| word.to_string()).collect();
    let idle = Invocation { words, ..Invocation::default() };
    let time = |_| Some(process::run(&idle, context).ok()?.wall.as_secs_f64());
    median(&(0..START_UP_RUNS).map(time).collect::<Option<Vec<_>>>()?).map(rounded)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commands_split_into_words_without_a_shell() {
        let program: Program = "=1+1=./a.out --size={n} 'a b' $HOME;".parse().unwrap();
        assert_eq!(program.name, "=1+1");
        assert_eq!(program.words, ["./a.out", "--size={n}", "a b", "$HOME;"]);
        for malformed in ["", "./a.out", "=./a.out", " =x", "mine=", "mine=a 'b", "mine=A=1"] {
            assert!(malformed.parse::<Program>().is_err(), "{malformed}");
        }
    }

    #[test]
    fn only_leading_assignments_set_variables() {
        let program: Program = "p=T={threads} _n='{n} =' ./a=b C=1".parse().unwrap();
        let mut cell = Sample { size: Some(8), ..Sample::default() };
        cell.key.setup.threads = 4;
        let Invocation { variables, words, .. } = program.invocation(&cell);
        assert_eq!(variables, [("T".into(), "4".into()), ("_n".into(), "8 =".into())]);
        assert_eq!(words, ["./a=b", "C=1"]);
    }

    #[test]
    fn an_operator_counts_only_outside_quotes() {
        let operator = |text: &str| text.parse::<Program>().unwrap().shell_operator;
        assert_eq!(operator("p=./a {n} | tail -1"), Some('|'));
        assert_eq!(operator("p=./a {n}|tail"), Some('|'));
        assert_eq!(operator("p=./a <in"), Some('<'));
        assert_eq!(operator("p=sh -c './a {n} | tail -1; exit'"), None);
    }
}
