//! A report before it has a format. All its strings are plain text, which each format escapes.

use std::ops::Range;

pub(super) enum Block {
    Heading(String),
    Text(String),
    List(Vec<String>),
    Table(Table),
    Plot(Plot),
}

/// The first column names the rows; the others hold figures.
pub(super) struct Table {
    pub(super) title: String,
    pub(super) header: Vec<String>,
    pub(super) rows: Vec<Vec<Entry>>,
    /// How to read it.
    pub(super) legend: String,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Entry {
    pub(super) text: String,
    /// A second figure, which goes under the first or beside it.
    pub(super) aside: String,
    pub(super) tone: Tone,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Tone {
    #[default]
    Plain,
    /// The clear winner of its column.
    Best,
    /// Wrong or failed.
    Bad,
}

pub(super) struct Plot {
    pub(super) file_name: String,
    pub(super) title: String,
    pub(super) svg: String,
}

/// Stands where there is no figure.
pub(super) const BLANK: &str = "-";

impl<T: Into<String>> From<T> for Entry {
    fn from(text: T) -> Entry {
        Entry { text: text.into(), ..Entry::default() }
    }
}

impl Entry {
    pub(super) fn or_blank(text: Option<String>) -> Entry {
        text.unwrap_or_else(|| BLANK.into()).into()
    }
}

impl Table {
    pub(super) fn new(
        title: impl Into<String>,
        header: &[&str],
        legend: impl Into<String>,
    ) -> Table {
        let header = header.iter().map(|name| name.to_string()).collect();
        Table { title: title.into(), header, rows: Vec::new(), legend: legend.into() }
    }

    /// Without the columns that have no figure; `None` if there are no rows.
    pub(super) fn pruned(mut self) -> Option<Table> {
        let has_figure = |column: usize| self.rows.iter().any(|row| row[column].text != BLANK);
        let kept: Vec<bool> =
            (0..self.header.len()).map(|column| column == 0 || has_figure(column)).collect();
        fn retain<T>(items: &mut Vec<T>, kept: &[bool]) {
            let mut kept = kept.iter();
            items.retain(|_| kept.next() == Some(&true));
        }
        retain(&mut self.header, &kept);
        self.rows.iter_mut().for_each(|row| retain(row, &kept));
        (!self.rows.is_empty()).then_some(self)
    }

    pub(super) fn has_winner(&self) -> bool {
        self.rows.iter().flatten().any(|entry| entry.tone == Tone::Best)
    }

    /// Each column's width, with an aside under its entry.
    pub(super) fn widths(&self, width: impl Fn(&str) -> usize) -> Vec<usize> {
        let mut widths: Vec<_> = self.header.iter().map(|name| width(name)).collect();
        for (column, entry) in self.rows.iter().flat_map(|row| row.iter().enumerate()) {
            widths[column] = widths[column].max(width(&entry.text)).max(width(&entry.aside));
        }
        widths
    }
}

/// Cuts the columns after the first into parts that each fit `room` beside the first.
pub(super) fn fitting_parts(widths: &[usize], gap: usize, room: usize) -> Vec<Range<usize>> {
    let (mut parts, mut start, mut used) = (Vec::new(), 1, widths[0]);
    for (column, width) in widths.iter().enumerate().skip(1) {
        if column > start && used + gap + width > room {
            parts.push(start..column);
            (start, used) = (column, widths[0]);
        }
        used += gap + width;
    }
    parts.push(start..widths.len());
    parts
}
