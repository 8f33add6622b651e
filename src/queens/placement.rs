//! A queen for each row.

use super::Square;

/// A column for each row of a board. Only [`verify`](super::verify()) says if it is a solution.
#[derive(Clone, Debug)]
pub struct Placement(Columns);

/// How the columns are stored.
#[derive(Clone, Debug)]
enum Columns {
    Listed(Vec<u32>),
    /// Worked out on demand, so that a huge board takes no memory.
    Formula {
        size: u32,
        column: fn(u32, u32) -> u32,
    },
}

impl Placement {
    /// The queen of each row, from the top, stands in this column, counted from 0.
    pub fn new(columns: Vec<u32>) -> Placement {
        Placement(Columns::Listed(columns))
    }

    /// The queen of each row stands in `column(size, row)`.
    pub(super) fn from_formula(size: u32, column: fn(u32, u32) -> u32) -> Placement {
        Placement(Columns::Formula { size, column })
    }

    /// The number of rows.
    pub fn size(&self) -> u32 {
        match &self.0 {
            Columns::Listed(columns) => columns.len().try_into().unwrap_or(u32::MAX),
            Columns::Formula { size, .. } => *size,
        }
    }

    /// Each row's column, from the top.
    pub fn columns(&self) -> impl ExactSizeIterator<Item = u32> + Clone {
        (0..self.size()).map(move |row| match &self.0 {
            Columns::Listed(columns) => columns[row as usize],
            Columns::Formula { size, column } => column(*size, row),
        })
    }

    /// The queens, from the top.
    pub fn squares(&self) -> impl Iterator<Item = Square> + Clone {
        (0..).zip(self.columns()).map(|(row, column)| Square { row, column })
    }
}

impl PartialEq for Placement {
    fn eq(&self, other: &Placement) -> bool {
        self.columns().eq(other.columns())
    }
}

impl Eq for Placement {}
