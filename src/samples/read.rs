//! Reading `samples.csv`, as we wrote it, as a crash left it, or as a spreadsheet saved it.

use std::path::Path;

use csv::{ReaderBuilder, StringRecord};

use super::csv_text::csv_header;
use super::sample::{CellKey, Sample, Status};
use super::stored_row::{REQUIRED_COLUMNS, StoredRow};
use crate::Error;
use crate::text::{SAVE_AS_UTF8, decode, is_undecodable};

const SEPARATORS: [u8; 4] = *b",;\t|";
/// How far down the header may stand, below a title.
const HEADER_LINES: usize = 50;
/// A line that names this many of our columns may be meant as the header.
const FEWEST_HEADER_NAMES: usize = 3;

/// What a file holds besides its samples.
#[derive(Debug, Default)]
pub(super) struct Extras {
    /// The lines above the header.
    pub(super) title: String,
    /// The lines below it that start with `#`.
    pub(super) comments: String,
    /// The name of a column that is not ours.
    pub(super) other_column: Option<String>,
    /// The number of the last line, if the file ends in the middle of a row.
    pub(super) cut_line: Option<usize>,
}

/// As [`samples`], with messages that name the file from which `bytes` were read.
pub(super) fn file(
    bytes: &[u8],
    path: &Path,
    warn: &dyn Fn(&str),
    take: impl FnMut(Sample),
) -> Result<Extras, Error> {
    let extras = samples(bytes, take).map_err(|cause| Error::malformed(path.display(), cause))?;
    if let Some(line) = extras.cut_line {
        warn(&format!("{}: line {line} is cut short, and is left out", path.display()));
    }
    Ok(extras)
}

/// Passes the sample of each whole row to `take`. An error names the line and the cause.
pub(super) fn samples(bytes: &[u8], mut take: impl FnMut(Sample)) -> Result<Extras, String> {
    let text = to_text(bytes);
    // In valid UTF-8, a U+FFFD was written on purpose, as for a case from an oddly named file.
    let has_bad_bytes = str::from_utf8(bytes).is_err();
    let header = Header::find(&text)?;
    let ours = StoredRow::header(true);
    let other_column =
        header.names.iter().find(|name| !ours.trim_end().split(',').any(|it| it == *name));
    let (title, other_column) = (text[..header.start].into(), other_column.map(Into::into));
    let mut extras = Extras { title, other_column, ..Extras::default() };
    let body = &text[header.end..];
    let mut reader = reader(body, header.separator);
    let mut fields = StringRecord::new();
    // Whether the last good row kept the empty fields at its end, as ours do.
    let mut keeps_empty_fields = false;

    while reader.read_record(&mut fields).map_err(|cause| cause.to_string())? {
        let start = fields.position().map_or(0, |position| position.byte() as usize);
        let end = reader.position().byte() as usize;
        let source = body[start..end].trim_start_matches('\n');
        let line = || text[..header.end + end - source.len()].matches('\n').count() + 1;
        if source.trim_end().contains('\n') && source.matches('"').count() % 2 == 1 {
            return Err(format!("line {}: a quotation mark is never closed", line()));
        }
        // Some tools strip the empty fields from the end of each row, so a short row may be whole.
        // It is not if it still ends in an empty field: then it lost one in the middle. And the
        // last row is more likely cut, if it has no line end or the row above was not stripped.
        let has_line_end = source.contains('\n');
        let is_last = body[end..].trim_start().is_empty();
        let may_be_cut = is_last && (!has_line_end || keeps_empty_fields);
        let ends_in_empty_field = last_field(&fields).is_empty();
        let is_stripped = !may_be_cut && !ends_in_empty_field && fields.len() > header.status;
        while is_stripped && fields.len() < header.names.len() {
            fields.push_field("");
        }
        match header.sample(&fields) {
            Ok(sample) if has_bad_bytes && has_undecodable_name(&sample.key) => {
                return Err(format!("line {}: {SAVE_AS_UTF8}", line()));
            }
            Ok(sample) => {
                keeps_empty_fields = ends_in_empty_field;
                take(sample);
            }
            Err(_) if fields[0].starts_with('#') => {
                extras.comments += &format!("{}\n", source.trim_end());
            }
            Err(_) if header.is_filler(&fields) => {}
            Err(_) if !has_line_end && header.is_cut(&fields) => extras.cut_line = Some(line()),
            Err(cause) => return Err(format!("line {}: {cause}", line())),
        }
    }
    Ok(extras)
}

/// Whether `bytes` are a table of samples, however damaged its rows are.
pub(super) fn has_header(bytes: &[u8]) -> bool {
    Header::find(&to_text(bytes)).is_ok()
}

/// The text of a file, with every line ending in `\n`.
pub(super) fn to_text(bytes: &[u8]) -> String {
    let text = std::io::read_to_string(decode(bytes)).expect("decoding replaces bad bytes");
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text }
}

fn reader(text: &str, separator: u8) -> csv::Reader<&[u8]> {
    let mut builder = ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(separator).from_reader(text.as_bytes())
}

fn last_field(fields: &StringRecord) -> &str {
    fields.iter().next_back().unwrap_or_default().trim()
}

fn has_undecodable_name(CellKey { workload, case, setup }: &CellKey) -> bool {
    let names = [workload, case, &setup.solver, &setup.scheduler, &setup.simd];
    names.iter().any(|name| is_undecodable(name))
}

/// A heading as we would spell it: `CPU seconds` is `cpu_seconds`.
fn column_name(heading: &str) -> String {
    heading.trim().trim_matches(['"', '\u{feff}']).to_lowercase().replace([' ', '-'], "_")
}

/// The header line of a file, which says how to read the rows below it.
struct Header {
    separator: u8,
    /// The file's columns, in its own order and in our spelling.
    names: StringRecord,
    /// The index of the column `status`.
    status: usize,
    /// Where the line starts and ends in the text.
    start: usize,
    end: usize,
}

impl Header {
    /// The first line that names all the required columns, with any of the separators.
    fn find(text: &str) -> Result<Header, String> {
        let our_header = csv_header::<StoredRow>();
        let columns: Vec<_> = our_header.trim_end().split(',').collect();
        let required = &columns[..REQUIRED_COLUMNS];
        let mut error = match text.trim() {
            "" => "the file is empty".into(),
            // As in a workbook, or in UTF-16 without a byte order mark.
            text if text.contains('\0') => format!("line 1: {SAVE_AS_UTF8}"),
            _ => format!("line 1: expected a header with {}", required.join(",")),
        };
        let mut end = 0;
        for (number, line) in (1..).zip(text.split_inclusive('\n').take(HEADER_LINES)) {
            end += line.len();
            for separator in SEPARATORS {
                let Some(Ok(fields)) = reader(line, separator).records().next() else { continue };
                let mut names: Vec<_> = fields.iter().map(column_name).collect();
                while names.pop_if(|name| name.is_empty()).is_some() {}
                let count = |column: &str| names.iter().filter(|name| *name == column).count();
                if let Some(missing) = required.iter().find(|column| count(column) == 0) {
                    // It may be a title that happens to name some of them, so look further.
                    if columns.iter().filter(|it| count(it) > 0).count() >= FEWEST_HEADER_NAMES {
                        error = format!("line {number}: there is no column '{missing}'");
                    }
                } else if let Some(double) = columns.iter().find(|column| count(column) > 1) {
                    return Err(format!("line {number}: two columns are named '{double}'"));
                } else if let Some(status) = names.iter().position(|name| name == "status") {
                    return Ok(Header {
                        separator,
                        names: names.into(),
                        status,
                        start: end - line.len(),
                        end,
                    });
                }
            }
        }
        Err(error)
    }

    /// The sample in a row, or what is wrong with the row.
    fn sample(&self, fields: &StringRecord) -> Result<Sample, String> {
        let width = self.names.len();
        if fields.len() < width || fields.iter().skip(width).any(|it| !it.trim().is_empty()) {
            return Err(format!("{} fields, but the header has {width}", fields.len()));
        }
        let row = fields.deserialize::<StoredRow<&str>>(Some(&self.names));
        row.map_err(|cause| cause.to_string())?.parse(self.names.iter().any(|name| name == "n"))
    }

    /// Whether a row is empty, or the header again where two files were joined.
    fn is_filler(&self, fields: &StringRecord) -> bool {
        fields.iter().all(|field| field.trim().is_empty())
            || fields.get(self.status).is_some_and(|field| column_name(field) == "status")
    }

    /// Whether a row could be the start of a good one: it lacks fields, or ends within its status.
    fn is_cut(&self, fields: &StringRecord) -> bool {
        let last = last_field(fields);
        let is_unfinished = |name: &str| name.starts_with(last) && name != last;
        fields.len() < self.names.len()
            || (fields.len() == self.status + 1
                && Status::ALL.iter().any(|it| is_unfinished(it.name())))
    }
}
