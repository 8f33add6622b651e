//! Reading `samples.csv`, as we wrote it or as a spreadsheet saved it.

use csv::{ReaderBuilder, StringRecord};

use super::{Effort, Key, Sample, Setup, Status, dialect, one_line};

/// The columns of `samples.csv`. The free text comes last, where a cut does no harm.
pub(super) const COLUMNS: [&str; 21] = [
    "workload",
    "case",
    "solver",
    "scheduler",
    "threads",
    "cutoff",
    "simd",
    "seconds",
    "status",
    "n",
    "cpu_seconds",
    "gauge_seconds",
    "batch",
    "launch",
    "nodes",
    "peak_bytes",
    "tasks",
    "steals",
    "busy_seconds",
    "answer",
    "note",
];
/// A file must have this many of them, counted from the first.
const REQUIRED: usize = 9;
const DELIMITERS: [u8; 4] = *b",;\t|";
/// How far down the header may stand, below a title.
const HEADER_LINES: usize = 50;

/// Passes each row to `take`. Returns the number of the last line if the file ends within it.
pub(super) fn samples(bytes: Vec<u8>, mut take: impl FnMut(Sample)) -> Result<Option<u64>, String> {
    let text = dialect::decode(bytes);
    let layout = Layout::find(&text)?;
    let body = &text[layout.body_start..];
    let mut reader = reader(body, layout.delimiter);
    let mut record = StringRecord::new();
    while reader.read_record(&mut record).map_err(|cause| cause.to_string())? {
        let row = Row { record: &record, layout: &layout };
        let start = record.position().map_or(0, |position| position.byte() as usize);
        let source = body[start..reader.position().byte() as usize].trim_start_matches('\n');
        let is_last_line = !source.contains('\n');
        match row.sample() {
            _ if source.trim_end().contains('\n') && source.matches('"').count() % 2 == 1 => {
                let line = layout.line_of(body, source);
                return Err(format!("line {line}: a quotation mark is never closed"));
            }
            Ok(sample) => take(sample),
            Err(_) if row.is_filler() => {}
            Err(_) if is_last_line && row.is_cut() => {
                return Ok(Some(layout.line_of(body, source)));
            }
            Err(cause) => return Err(format!("line {}: {cause}", layout.line_of(body, source))),
        }
    }
    Ok(None)
}

fn reader(text: &str, delimiter: u8) -> csv::Reader<&[u8]> {
    let mut builder = ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(delimiter).from_reader(text.as_bytes())
}

/// What the header says.
struct Layout {
    delimiter: u8,
    /// Where each of [`COLUMNS`] stands.
    places: [Option<usize>; COLUMNS.len()],
    width: usize,
    header_line: u64,
    body_start: usize,
}

impl Layout {
    /// The header is the first line that names all the required columns.
    fn find(text: &str) -> Result<Layout, String> {
        let (mut body_start, mut incomplete) = (0, None);
        for (header_line, line) in (1..).zip(text.split_inclusive('\n').take(HEADER_LINES)) {
            body_start += line.len();
            for delimiter in DELIMITERS {
                let Some(Ok(fields)) = reader(line, delimiter).records().next() else { continue };
                let names: Vec<_> = fields.iter().map(column_name).collect();
                let places = COLUMNS.map(|column| names.iter().position(|name| name == column));
                if places.iter().flatten().count() < 3 {
                    continue;
                }
                let count = |column: &str| names.iter().filter(|name| *name == column).count();
                if let Some(missing) = COLUMNS[..REQUIRED].iter().find(|name| count(name) == 0) {
                    // It may be a title that happens to name some of them.
                    incomplete =
                        Some(format!("line {header_line}: there is no column '{missing}'"));
                    continue;
                }
                if let Some(double) = COLUMNS.iter().find(|name| count(name) > 1) {
                    return Err(format!("line {header_line}: two columns are named '{double}'"));
                }
                let width = names.iter().rposition(|name| !name.is_empty()).unwrap_or(0) + 1;
                return Ok(Layout { delimiter, places, width, header_line, body_start });
            }
        }
        Err(if let Some(error) = incomplete {
            error
        } else if text.trim().is_empty() {
            "the file is empty".into()
        } else {
            format!("line 1: expected a header with {}", COLUMNS[..REQUIRED].join(","))
        })
    }

    /// The line on which `part`, a slice of `body`, starts.
    fn line_of(&self, body: &str, part: &str) -> u64 {
        let before = &body[..part.as_ptr().addr() - body.as_ptr().addr()];
        self.header_line + 1 + before.matches('\n').count() as u64
    }
}

fn column_name(field: &str) -> String {
    field.trim().trim_matches(['"', '\u{feff}']).to_lowercase().replace([' ', '-'], "_")
}

struct Row<'a> {
    record: &'a StringRecord,
    layout: &'a Layout,
}

impl Row<'_> {
    /// An empty row, a comment, or the header again where two files were joined.
    fn is_filler(&self) -> bool {
        self.record.iter().all(|field| field.trim().is_empty())
            || self.record[0].starts_with('#')
            || ["seconds", "status"].iter().all(|name| column_name(self.field(name)) == *name)
    }

    /// Whether the row could be the start of a good one.
    fn is_cut(&self) -> bool {
        let status = self.field("status");
        self.record.len() < self.layout.width
            || (self.record.iter().next_back() == Some(status)
                && Status::ALL
                    .iter()
                    .any(|whole| whole.name().starts_with(status) && whole.name() != status))
    }

    fn sample(&self) -> Result<Sample, String> {
        let (fields, width) = (self.record.len(), self.layout.width);
        if fields < width || self.record.iter().skip(width).any(|field| !field.trim().is_empty()) {
            return Err(format!("{fields} fields, but the header has {width}"));
        }
        let status = self.status()?;
        let seconds = match self.time("seconds")? {
            Some(seconds) if seconds >= 1e-15 => seconds,
            _ if !status.is_finished() => 0.0,
            Some(_) => return Err("seconds is 0; save the column with all its digits".into()),
            None => return Err("seconds is empty".into()),
        };
        let setup = Setup {
            solver: self.name("solver")?,
            scheduler: self.text("scheduler").to_lowercase(),
            threads: match self.count("threads")? {
                Some(0) => return Err("threads is 0".into()),
                threads => threads.unwrap_or(1),
            },
            cutoff: match self.field("cutoff") {
                "auto" | "default" => None,
                _ => self.count("cutoff")?,
            },
            simd: self.text("simd").to_lowercase(),
        };
        let mut case = self.name("case")?;
        let size: Option<u32> = self.count("n")?.or_else(|| dialect::whole(&case)?.try_into().ok());
        // A spreadsheet may have given the case `8` decimals, like any number.
        if let Some(size) = size.filter(|&size| dialect::whole(&case) == Some(size.into())) {
            case = size.to_string();
        }
        Ok(Sample {
            key: Key { workload: self.name("workload")?, case, setup },
            size,
            status,
            seconds,
            cpu_seconds: self.time("cpu_seconds")?,
            gauge_seconds: self.time("gauge_seconds")?.filter(|&seconds| seconds > 0.0),
            batch: self.count("batch")?.unwrap_or(1),
            launch: self.count("launch")?.unwrap_or(1),
            effort: self.effort()?,
            answer: self.text("answer"),
            note: self.text("note"),
        })
    }

    fn effort(&self) -> Result<Effort, String> {
        let busy = self.field("busy_seconds").split_whitespace().map(dialect::decimal);
        let busy: Option<_> = busy.collect();
        Ok(Effort {
            nodes: self.count("nodes")?,
            peak_bytes: self.count("peak_bytes")?,
            tasks: self.count("tasks")?,
            steals: self.count("steals")?,
            busy_seconds: busy.ok_or_else(|| self.not("busy_seconds", "a list of times"))?,
        })
    }

    fn status(&self) -> Result<Status, String> {
        let field = self.field("status");
        let found =
            Status::ALL.into_iter().find(|status| status.name().eq_ignore_ascii_case(field));
        let choices = || format!("one of {}", Status::ALL.map(Status::name).join(", "));
        found.ok_or_else(|| self.not("status", &choices()))
    }

    /// Empty if the file has no such column.
    fn field(&self, column: &str) -> &str {
        let index = COLUMNS.iter().position(|name| *name == column);
        let place = index.and_then(|index| self.layout.places[index]);
        place.and_then(|place| self.record.get(place)).unwrap_or_default().trim()
    }

    fn text(&self, column: &str) -> String {
        one_line(dialect::unguard_formula(self.field(column)))
    }

    fn name(&self, column: &str) -> Result<String, String> {
        Some(self.text(column))
            .filter(|name| !name.is_empty())
            .ok_or_else(|| format!("{column} is empty"))
    }

    fn time(&self, column: &str) -> Result<Option<f64>, String> {
        self.number(column, "a number of seconds", dialect::decimal)
    }

    fn count<T: TryFrom<u64>>(&self, column: &str) -> Result<Option<T>, String> {
        self.number(column, "a whole number", |text| dialect::whole(text)?.try_into().ok())
    }

    fn number<T>(
        &self,
        column: &str,
        kind: &str,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Result<Option<T>, String> {
        match self.field(column) {
            "" | "-" | "NA" | "N/A" => Ok(None),
            field => parse(field).map(Some).ok_or_else(|| self.not(column, kind)),
        }
    }

    fn not(&self, column: &str, expected: &str) -> String {
        let shown: String = one_line(self.field(column)).chars().take(40).collect();
        format!("{column} is '{shown}', which is not {expected}")
    }
}
