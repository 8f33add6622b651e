//! A report before it has a format. All its strings are plain text, which each format escapes.

use std::ops::Range;

use super::units::{TimeUnit, digits};

/// One part of a report. A report is a list of these.
pub(super) enum Block {
    Heading(String),
    Text(String),
    List(Vec<String>),
    /// What the report comes to, a line for each workload. It stands out on a page.
    Answers(Vec<String>),
    /// Where a page lists its headings and titles.
    Contents,
    Glossary(Glossary),
    Table(Table),
    Plot(Plot),
}

/// Names, each with what it stands for.
pub(super) struct Glossary {
    pub(super) title: String,
    pub(super) entries: Vec<(String, String)>,
}

/// The first column names the rows; the others hold figures.
#[derive(Default)]
pub(super) struct Table {
    pub(super) title: String,
    pub(super) header: Vec<String>,
    pub(super) rows: Vec<Vec<Entry>>,
    /// The note under the table, on how to read it. It may be empty.
    pub(super) legend: String,
    /// Whether the last column holds sentences.
    pub(super) ends_with_prose: bool,
}

/// What stands at one row and column of a table.
#[derive(Clone, Debug, Default)]
pub(super) struct Entry {
    pub(super) text: String,
    /// A second figure, which goes under the first or beside it.
    pub(super) aside: String,
    pub(super) tone: Tone,
    /// The time that the text has, if any.
    pub(super) seconds: Option<f64>,
}

/// How an entry is highlighted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Tone {
    #[default]
    Plain,
    /// The clear winner of its column.
    Best,
    /// Wrong or failed.
    Bad,
}

/// A picture, which only HTML and the pages of a result folder show.
pub(super) struct Plot {
    /// Its name in a result folder.
    pub(super) file_name: String,
    pub(super) title: String,
    pub(super) svg: String,
    /// The same picture for a phone.
    pub(super) narrow_svg: String,
}

/// Stands where there is no figure.
pub(super) const BLANK: &str = "-";

impl<T: Into<String>> From<T> for Entry {
    fn from(text: T) -> Entry {
        Entry { text: text.into(), ..Entry::default() }
    }
}

impl Entry {
    /// The text, or [`BLANK`] if there is none.
    pub(super) fn or_blank(text: Option<String>) -> Entry {
        text.unwrap_or_else(|| BLANK.into()).into()
    }

    /// A time followed by `rest`.
    pub(super) fn time(seconds: f64, unit: TimeUnit, rest: &str) -> Entry {
        Entry { seconds: Some(seconds), ..(unit.time(seconds) + rest).into() }
    }

    /// Marks the entry as the best of its column, if it is.
    pub(super) fn best_if(self, is_best: bool) -> Entry {
        if is_best && self.text != BLANK { Entry { tone: Tone::Best, ..self } } else { self }
    }
}

impl Table {
    /// A table with no rows yet.
    pub(super) fn new(
        title: impl Into<String>,
        header: &[&str],
        legend: impl Into<String>,
    ) -> Table {
        let header = header.iter().map(|name| name.to_string()).collect();
        Table { title: title.into(), header, legend: legend.into(), ..Table::default() }
    }

    /// Adds a row: its label, then an entry for each further column.
    pub(super) fn push_row(&mut self, label: &str, entries: impl IntoIterator<Item = Entry>) {
        self.rows.push([label.into()].into_iter().chain(entries).collect());
    }

    /// Without the columns that have no figure; `None` if there are no rows.
    pub(super) fn pruned(mut self) -> Option<Table> {
        for column in (1..self.header.len()).rev() {
            if self.rows.iter().all(|row| row[column].text == BLANK) {
                self.remove_column(column);
            }
        }
        (!self.rows.is_empty()).then_some(self)
    }

    pub(super) fn remove_column(&mut self, column: usize) {
        self.header.remove(column);
        self.rows.iter_mut().for_each(|row| drop(row.remove(column)));
    }

    /// The table with its rows as columns. `corner` heads the new first column.
    pub(super) fn transposed(self, corner: &str) -> Table {
        let mut table = Table::new(self.title, &[corner], self.legend);
        table.header.extend(self.rows.iter().map(|row| row[0].text.clone()));
        for (column, name) in self.header.iter().enumerate().skip(1) {
            table.push_row(name, self.rows.iter().map(|row| row[column].clone()));
        }
        table
    }

    /// Writes the times, which are in `unit`, as plain numbers, and names a unit in the header: once
    /// if it `is_shared` by all columns, and otherwise for each.
    pub(super) fn move_units_to_header(&mut self, unit: TimeUnit, is_shared: bool) {
        let all = 1..self.header.len();
        let groups = if is_shared { vec![all] } else { all.map(|it| it..it + 1).collect() };
        for columns in groups {
            let entries = self.rows.iter_mut().flat_map(|row| &mut row[columns.clone()]);
            let times = Vec::from_iter(entries.filter_map(|entry| Some((entry.seconds?, entry))));
            let Some((length, name)) = unit.for_all(times.iter().map(|it| it.0)) else { continue };
            for (seconds, entry) in times {
                entry.text = entry.text.replacen(&unit.time(seconds), &digits(seconds / length), 1);
            }
            match is_shared {
                true => self.header[0] = format!("time in {name}"),
                false => self.header[columns.start] += &format!(" ({name})"),
            }
        }
    }

    /// Adds a sentence to the legend.
    pub(super) fn add_note(&mut self, note: &str) {
        self.legend = format!("{} {note}", self.legend).trim_start().into();
    }

    /// Adds a note on a column, if the table has that column.
    pub(super) fn explain(&mut self, column: &str, note: &str) {
        if self.header.iter().any(|name| name == column) {
            self.add_note(note);
        }
    }

    /// Whether `column` starts on the left, as words do.
    pub(super) fn is_prose(&self, column: usize) -> bool {
        column == 0 || self.ends_with_prose && column + 1 == self.header.len()
    }

    /// All the entries but the rows' labels.
    pub(super) fn figures(&self) -> impl Iterator<Item = &Entry> {
        self.rows.iter().flat_map(|row| &row[1..])
    }

    /// The legend, and what the format's `mark` for a winner means if the table has one.
    /// `None` if there is nothing to say.
    pub(super) fn full_legend(&self, mark: &str) -> Option<String> {
        let mut legend = self.legend.clone();
        if self.figures().any(|entry| entry.tone == Tone::Best) {
            legend +=
                &format!(" {mark} marks a row that is clearly faster than each of the others.");
        }
        Some(legend.trim_start().to_owned()).filter(|legend| !legend.is_empty())
    }

    /// The width of each column, where asides go under their entries. `width` measures a text.
    pub(super) fn widths(&self, width: impl Fn(&str) -> usize) -> Vec<usize> {
        let mut widths: Vec<_> = self.header.iter().map(|name| width(name)).collect();
        for (column, entry) in self.rows.iter().flat_map(|row| row.iter().enumerate()) {
            widths[column] = widths[column].max(width(&entry.text)).max(width(&entry.aside));
        }
        // Prose wraps, so that it never pushes a table into a second part.
        widths.last_mut().filter(|_| self.ends_with_prose).into_iter().for_each(|it| *it = 5);
        widths
    }
}

/// Splits a table that is wider than `room` into parts, and returns the columns of each.
///
/// Every part repeats column 0, the labels, and has at least one more. With widths of
/// `[8, 5, 5, 5]`, a gap of 2 and room for 22, the parts are `1..3` and `3..4`.
pub(super) fn fitting_parts(widths: &[usize], gap: usize, room: usize) -> Vec<Range<usize>> {
    let mut parts = Vec::new();
    let mut start = 1;
    let mut used = widths[0];
    for (column, width) in widths.iter().enumerate().skip(1) {
        if column > start && used + gap + width > room {
            parts.push(start..column);
            start = column;
            used = widths[0];
        }
        used += gap + width;
    }
    parts.push(start..widths.len());
    parts
}
