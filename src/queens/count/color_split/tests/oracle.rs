//! The subtotal of a block by plain backtracking, with no code of the kernels or of the weights.

use super::super::board::LineSet;
use super::super::part::{Axis, Block, Part};

/// The rows and the columns that hold light queens, as masks with a bit for each line.
#[derive(Clone, Copy)]
struct LightLines {
    n: usize,
    rows: u64,
    columns: u64,
}

impl LightLines {
    /// The lines of the dark queens instead.
    fn others(self) -> LightLines {
        let all = (1 << self.n) - 1;
        LightLines { rows: self.rows ^ all, columns: self.columns ^ all, ..self }
    }

    fn transposed(self) -> LightLines {
        LightLines { rows: self.columns, columns: self.rows, ..self }
    }

    /// With left and right swapped. On an even board that also swaps the colors.
    fn mirrored(self) -> LightLines {
        let columns = self.columns.reverse_bits() >> (64 - self.n);
        let image = LightLines { columns, ..self };
        if self.n.is_multiple_of(2) { image.others() } else { image }
    }

    /// The images under the board's eight symmetries. Mirroring and transposing in turn give all.
    fn images(self) -> [LightLines; 8] {
        let mut image = self;
        std::array::from_fn(|step| {
            image = if step % 2 == 0 { image.mirrored() } else { image.transposed() };
            image
        })
    }

    /// Converts the lines of the part's dense color to those of the light one, or back.
    fn of_dense_color(self, part: &Part) -> LightLines {
        if part.s.lines.parity == 0 { self } else { self.others() }
    }

    /// The ways to put a queen on each of these rows and columns, on squares of one color: 0 for
    /// light, 1 for dark.
    fn arrangements(self, color: usize, rising: u64, falling: u64) -> u128 {
        const EVEN_COLUMNS: u64 = 0x5555_5555;
        if self.rows == 0 {
            return 1;
        }
        let row = self.rows.trailing_zeros() as usize;
        let attacked = rising >> row | falling >> (self.n - row);
        let mut choices = self.columns & EVEN_COLUMNS << ((row + color) % 2) & !attacked;
        let mut found = 0;
        while choices != 0 {
            let queen = 1 << choices.trailing_zeros();
            choices ^= queen;
            let rest =
                LightLines { rows: self.rows ^ 1 << row, columns: self.columns ^ queen, ..self };
            found +=
                rest.arrangements(color, rising | queen << row, falling | queen << (self.n - row));
        }
        found
    }
}

/// The dense lines of one of an axis's sets, with a bit for each line of the board.
fn mask(axis: &Axis, set: LineSet) -> u64 {
    (0..16).map(|index| u64::from(set.0 >> index & 1) << (2 * index + axis.lines.parity)).sum()
}

/// Whether the part counts the cell that has these lines.
fn is_kept(part: &Part, cell: LightLines) -> bool {
    let LightLines { rows, columns, .. } = cell.of_dense_color(part);
    let find = |axis: &Axis, lines: u64| {
        let of_parity =
            (0..16).map(|index| (lines >> (2 * index + axis.lines.parity) & 1) << index);
        let wanted = LineSet(of_parity.sum::<u64>() as u16);
        axis.sets.iter().position(|set| set.dense == wanted)
    };
    let Some(v) = find(&part.v, columns) else { return false };
    [(&part.u, columns), (&part.r, rows), (&part.s, rows)].into_iter().all(|(axis, lines)| {
        let kept = axis.kept(&(0..axis.sets.len()), &part.v.sets[v]);
        find(axis, lines).is_some_and(|index| kept.contains(&index))
    })
}

/// A cell's twelfths. The eight symmetries give 8 * 12 for each solution, which is shared among
/// those that lead to a cell that is kept.
fn cell_twelfths(part: &Part, cell: LightLines) -> u128 {
    if !is_kept(part, cell) {
        return 0;
    }
    let kept = cell.images().into_iter().filter(|&image| is_kept(part, image)).count() as u128;
    8 * 12 / kept * cell.arrangements(0, 0, 0) * cell.others().arrangements(1, 0, 0)
}

/// A block's twelfths, one cell at a time.
pub(super) fn block_twelfths(part: &Part, block: &Block) -> u128 {
    let lines = |axis: &Axis, index: usize| mask(axis, axis.sets[index].dense);
    let mut total = 0;
    for (v, u) in block.v.clone().flat_map(|v| block.u.clone().map(move |u| (v, u))) {
        for (r, s) in block.r.clone().flat_map(|r| block.s.clone().map(move |s| (r, s))) {
            let rows = lines(&part.r, r) | lines(&part.s, s);
            let columns = lines(&part.v, v) | lines(&part.u, u);
            let dense = LightLines { n: part.n(), rows, columns };
            total += cell_twelfths(part, dense.of_dense_color(part));
        }
    }
    total
}
