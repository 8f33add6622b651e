//! The counting join for one color, beside another method for the other.
//!
//! The added class is the join's tile, with slabs for each column set. The seeds are its stream.

use super::super::board::LineSet;
use super::super::by_color::{Color, ColorCounter, ColorMethod, SeedSet, Shape, Sink};
use super::super::listing::{Generator, Listing};
use super::super::method::{HEADROOM, Memory, Worker};
use super::join::Counter;
use super::matrix::Matrix;
use super::slabs::{LaneOrder, Slabs};
use super::stream::{MAX_COUNTED_QUEENS, Stream};
use crate::{Context, Error};

/// A stream is listed once for all column sets. That only matters for short lists, so there are as
/// many column sets as make this many placements.
const TILE_PLACEMENTS: f64 = 4e5;
/// The tables of a slab serve all seeds. But the counts of a stream's row sets, times the tile's,
/// should stay near the second-level cache.
const MATRIX_CELLS: usize = 1 << 14;

pub(crate) struct CountingOneColor(Color);

#[derive(Default)]
struct Scratch {
    generator: Generator,
    counter: Counter,
    stream: Stream,
    matrix: Matrix,
    counts: Vec<u32>,
}

impl CountingOneColor {
    pub(crate) fn new(color: Color) -> Option<CountingOneColor> {
        (color.seed_queens <= MAX_COUNTED_QUEENS).then_some(CountingOneColor(color))
    }
}

impl ColorMethod for CountingOneColor {
    fn cell_cost(&self) -> f64 {
        Counter::cell_cost(self.0.lengths())
    }

    fn best_shape(&self) -> Shape {
        let (row_sets, [tile, _]) = (self.0.row_sets, self.0.lengths());
        Shape {
            column_sets: ((TILE_PLACEMENTS / (row_sets as f64 * tile)) as usize).clamp(1, 4),
            seed_rows: (MATRIX_CELLS / row_sets).clamp(4, 32),
        }
    }

    fn reserve(&self, shape: Shape, _: usize, memory: &mut Memory) {
        let Color { added, seed_queens, added_queens, row_sets, .. } = self.0;
        let [tile, stream] = self.0.lengths().map(|length| HEADROOM * length);
        let slabs = shape.column_sets as f64 * Slabs::bytes(added.n(), row_sets, tile);
        let fixed = Generator::bytes(seed_queens.max(added_queens))
            + Counter::BYTES
            + Matrix::bytes(shape.seed_rows + 1, row_sets);
        let sorting = Stream::sorting_bytes(row_sets, tile);
        let stream = Stream::bytes(shape.seed_rows, stream)
            + sorting.max(Stream::sorting_bytes(shape.seed_rows, stream));
        memory.reserve(Memory::TILE, slabs);
        memory.reserve("counting one color", fixed as f64 + stream);
    }

    fn counter(
        &self,
        column_sets: &[LineSet],
        row_sets: &[LineSet],
        worker: &mut Worker,
        context: &Context,
    ) -> Result<Box<dyn ColorCounter>, Error> {
        let Scratch { generator, .. } = worker.scratch();
        let slabs = column_sets.iter().map(|&columns| {
            let listing = Listing::new(self.0.added, columns, row_sets.iter().copied());
            Slabs::new(generator, &listing, LaneOrder::LongestFirst, context)
        });
        Ok(Box::new(slabs.collect::<Result<Vec<_>, _>>()?))
    }
}

impl ColorCounter for Vec<Slabs> {
    fn count(
        &self,
        seeds: &[Listing],
        is_wanted: &dyn Fn(usize, SeedSet) -> bool,
        worker: &mut Worker,
        context: &Context,
        sink: &mut Sink<'_>,
    ) -> Result<(), Error> {
        let Scratch { generator, counter, stream, matrix, counts } = worker.scratch();
        for (index, listing) in seeds.iter().enumerate() {
            stream.fill(generator, listing, context)?;
            for (set, slabs) in self.iter().enumerate() {
                let wanted =
                    (0..listing.row_sets.len()).filter(|&tag| is_wanted(set, (index, tag)));
                let Some(last) = wanted.clone().next_back() else { continue };
                counter.join(slabs, stream, &Vec::from_iter(0..=last as u32), matrix, context)?;
                for tag in wanted {
                    let row = matrix.row(tag);
                    counts.clear();
                    counts.extend(slabs.positions.iter().map(|&position| row[position as usize]));
                    sink(set, (index, tag), counts);
                }
            }
        }
        Ok(())
    }
}
