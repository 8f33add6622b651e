//! The uneven join: enumerate all but the last two queens, and count those by bit slices.
//!
//! Counting tests every pair of placements, hundreds to an instruction, but nearly all pairs clash.
//! Enumeration builds only the compatible pairs, but pays for each. This takes the middle. Of each
//! column set, two columns are *outer* and the rest *inner*. An *arrangement* is a seed with a queen
//! in each inner column.
//!
//! ```text
//! for each group of column sets that have the same inner columns:            groups.rs
//!     for each set of rows that the inner queens can take:
//!         list the arrangements on those rows                                 lists.rs
//!         bit-slice the list: a vector for each diagonal                      slices.rs
//!         for each column set of the group, and every two other rows:
//!             counts[column set][all these rows] += a popcount
//! ```
//!
//! Building a list is the slow step, and one list serves about 300 counts: eight column sets,
//! times 36 pairs of rows.
//!
//! A list should fill a few slabs of 32 bits for each lane. So where one set of seeds gives short
//! lists, several sets go through the search together, as the *members* of a *bundle*. Each member
//! has its own lanes. A set that gives long lists is cut into several members.

mod groups;
mod lists;
mod slices;

use std::ops::RangeInclusive;

use super::aligned::AlignedWords;
use super::board::{ColumnDiagonals, LineSet};
use super::by_color::{Color, ColorCounter, ColorMethod, SeedSet, Shape, Sink};
use super::listing::{Generator, LISTED_TAG_SHIFT, Listing};
use super::method::{HEADROOM, Memory, Worker};
use crate::simd::{self, MAX_LANES};
use crate::{Context, Error};
use groups::{Group, RowSets};
use lists::{Extend, Level, List, Seed};
use slices::{AddLanes, CountSlabs, TABLE_WORDS};

/// There is at least one inner queen, and the 12! ways to extend a seed fit a 32-bit count.
const ADDED_QUEENS: RangeInclusive<usize> = 3..=12;
/// More column sets make larger groups, but more sparse counts must then wait for the dense ones.
const DENSE_COLUMN_SETS: usize = 256;
const SPARSE_COLUMN_SETS: usize = 32;
/// The length that a bundle's lists should have on average. Longer lists fill their slabs better,
/// but the stored levels then leave the caches.
const LIST_LENGTH: f64 = 1000.0;

#[derive(Clone, Copy)]
pub(super) struct UnevenJoin {
    pub(super) color: Color,
    pub(super) list_length: f64,
    /// How many times that length there is room for. Tests lower it, to force a bundle's halving.
    pub(super) headroom: f64,
    /// The most that a count can hold. Tests lower it, to force the path for large numbers.
    pub(super) max_count: u32,
}

/// The column sets and the row sets to count.
struct Targets {
    method: UnevenJoin,
    groups: Vec<Group>,
    rows: RowSets,
}

/// Some seeds of one set.
#[derive(Clone, Copy)]
struct Member<'a> {
    set: SeedSet,
    seeds: &'a [Seed],
    /// The expected length of its lists.
    length: f64,
}

#[derive(Default)]
struct Scratch {
    generator: Generator,
    buffers: Buffers,
}

#[derive(Default)]
struct Buffers {
    /// Level `d` has the arrangements with `d` inner queens. The last is never stored whole.
    levels: Vec<Level>,
    list: List,
    table: AlignedWords,
    /// A vector for each wanted row set and each column set of a group. All zeros between groups.
    counts: AlignedWords,
    /// Those of one column set, by member and row set.
    totals: [Vec<u32>; MAX_LANES],
}

impl UnevenJoin {
    pub(super) fn new(color: Color, scale: f64) -> Option<UnevenJoin> {
        let list_length = scale * LIST_LENGTH;
        let method = UnevenJoin { color, list_length, headroom: 3.0, max_count: u32::MAX };
        ADDED_QUEENS.contains(&color.added_queens).then_some(method)
    }

    /// The most arrangements with so many inner `queens` that are stored.
    fn room(&self, queens: usize) -> usize {
        let rows = self.color.added.rows.count();
        let lists = (0..queens).fold(1, |sets, row| sets * (rows - row) / (row + 1));
        // With fewer queens there are fewer lists, which may be longer. Each member is padded.
        let length = self.list_length * 1.5f64.powi((self.color.added_queens - 3 - queens) as i32);
        lists * (self.headroom * (length + 100.0)) as usize
    }
}

impl ColorMethod for UnevenJoin {
    fn cell_cost(&self) -> f64 {
        let [added, seeds] = self.color.lengths();
        6.0 + (added * seeds).powf(0.7) / 260.0 * 0.85f64.powf(self.color.lead())
    }

    fn best_shape(&self) -> Shape {
        let column_sets = if self.color.is_dense { DENSE_COLUMN_SETS } else { SPARSE_COLUMN_SETS };
        Shape { column_sets, seed_rows: 1 }
    }

    fn reserve(&self, shape: Shape, listings: usize, memory: &mut Memory) {
        let Color { added, added_queens, seed_queens, row_sets, .. } = self.color;
        let depth = added_queens - 2;
        let room: usize = (1..depth).map(|level| self.room(level)).sum();
        memory.reserve("uneven levels", (room * size_of::<Seed>()) as f64);
        // A group has at most every pair of the columns that are not inner.
        let outer = added.columns.count() - depth;
        let cells = shape.column_sets.min(outer * (outer - 1) / 2) * row_sets;
        // The totals take as much as the counts of one more column set.
        memory.reserve("uneven counts", ((cells + row_sets) * MAX_LANES * size_of::<u32>()) as f64);
        let seeds = 2.0 * HEADROOM * (listings * shape.seed_rows) as f64 * self.color.lengths()[1];
        // A list may be many times as long as the average, and its members lie far apart.
        let list = 200.0 * self.list_length;
        let fixed = Generator::bytes(seed_queens) + (TABLE_WORDS << 2) + (16 << added.rows.count());
        memory.reserve("uneven join", 8.0 * (2.0 * seeds + list) + fixed as f64);
    }

    fn counter(
        &self,
        column_sets: &[LineSet],
        row_sets: &[LineSet],
        _: &mut Worker,
        _: &Context,
    ) -> Result<Box<dyn ColorCounter>, Error> {
        let groups = groups::cover(self.color.added, column_sets);
        let rows = RowSets::new(self.color.added.rows, row_sets);
        Ok(Box::new(Targets { method: *self, groups, rows }))
    }
}

impl ColorCounter for Targets {
    fn count(
        &self,
        listings: &[Listing],
        is_wanted: &dyn Fn(usize, SeedSet) -> bool,
        worker: &mut Worker,
        context: &Context,
        sink: &mut Sink<'_>,
    ) -> Result<(), Error> {
        let Scratch { generator, buffers } = worker.scratch();
        let mut sets = Vec::new();
        for (index, listing) in listings.iter().enumerate() {
            let mut by_tag = vec![Vec::new(); listing.row_sets.len()];
            generator.list(listing, context, &mut |chunk| {
                for (at, tag) in chunk.tags.iter().enumerate() {
                    let seed = [chunk.rising[at], chunk.falling[at]];
                    by_tag[(tag >> LISTED_TAG_SHIFT) as usize].push(seed);
                }
                Ok(())
            })?;
            sets.extend(by_tag.into_iter().enumerate().map(|(tag, seeds)| ((index, tag), seeds)));
        }
        let mut members =
            Vec::from_iter(sets.iter().flat_map(|(set, all)| self.members(*set, all)));

        // The longest list decides how many slabs a bundle takes, so like lengths go together.
        members.sort_by(|a, b| b.length.total_cmp(&a.length));
        let mut rest = &members[..];
        while let [longest, ..] = rest {
            let most = (self.method.list_length / longest.length) as usize;
            let size = 1 << most.clamp(1, simd::lanes(context.simd())).ilog2();
            let (bundle, later) = rest.split_at(rest.len().min(size));
            let mut pairs = self.groups.iter().flat_map(|group| &group.sets);
            if pairs.any(|pair| bundle.iter().any(|member| is_wanted(pair.index, member.set))) {
                self.search(bundle, &self.groups, buffers, context, sink)?;
            }
            rest = later;
        }
        Ok(())
    }
}

impl Targets {
    /// Cuts a set of seeds into members whose lists are short, and whose counts fit.
    fn members<'a>(&self, set: SeedSet, seeds: &'a [Seed]) -> impl Iterator<Item = Member<'a>> {
        let UnevenJoin { color, list_length, max_count, .. } = self.method;
        // The inner queens have so many placements among themselves. Each queen is then safe from
        // a seed about as often as its column has safe rows. Those rows lie close together, which
        // costs each queen a measured sixth.
        let (inner, rows) = (&self.groups[0].inner, color.added.rows.count());
        let safe_share = |[rising, falling]: Seed, column: &ColumnDiagonals| {
            let attacked = rising >> column.rising | falling >> column.falling;
            f64::from((!attacked & ((1 << rows) - 1)).count_ones()) / rows as f64
        };
        let chance = |&seed: &Seed| inner.iter().map(|at| safe_share(seed, at)).product::<f64>();
        let sample = seeds.iter().step_by(seeds.len() / 64 + 1);
        let mean = sample.clone().map(chance).sum::<f64>() / sample.len().max(1) as f64;
        let per_seed =
            mean * color.added.typical_placements(inner.len()) * 0.84f64.powi(inner.len() as i32);

        let portions = (per_seed * seeds.len() as f64 / list_length).ceil().max(1.0);
        let size = seeds.len().div_ceil(portions as usize).clamp(1, color.most_seeds(max_count));
        let member =
            move |seeds: &'a [Seed]| Member { set, seeds, length: per_seed * seeds.len() as f64 };
        seeds.chunks(size).map(member)
    }

    /// Counts every way to extend the seeds of a bundle along the column sets of `groups`.
    fn search(
        &self,
        bundle: &[Member],
        groups: &[Group],
        buffers: &mut Buffers,
        context: &Context,
        sink: &mut Sink<'_>,
    ) -> Result<(), Error> {
        let rows = &self.rows;
        let Buffers { levels, list, table, counts, totals } = buffers;
        let (simd, lanes) = (context.simd(), simd::lanes(context.simd()));
        let (members, depth) = (bundle.len().next_power_of_two(), groups[0].inner.len());
        list.members = members;
        table.reserve(TABLE_WORDS);
        totals.iter_mut().for_each(|totals| totals.resize(rows.wanted.len() + lanes, 0));
        levels.resize_with(levels.len().max(depth), Level::default);
        levels[0].clear(0);
        levels[0].push_seeds(bundle.iter().map(|member| member.seeds), lanes);

        let mut built: &[ColumnDiagonals] = &[];
        let can_halve = bundle.len() > 1 || bundle[0].seeds.len() > 1;
        for (index, group) in groups.iter().enumerate() {
            // The levels of the last group stay, as far as it had the same columns.
            let shared = built.iter().zip(&group.inner).take_while(|(a, b)| a == b).count();
            built = &group.inner;
            for at in shared..depth - 1 {
                context.check()?;
                let [parents, next] = levels.get_disjoint_mut([at, at + 1]).expect("two levels");
                let room = self.method.room(at + 1);
                next.clear(room);
                let (sets, column) = (&rows.by_size[at + 1], group.inner[at]);
                let room = if can_halve { room } else { usize::MAX };
                if !simd::dispatch(simd, Extend { list, parents, next, rows, sets, column, room }) {
                    return halves(bundle).iter().try_for_each(|half| {
                        self.search(half, &groups[index..], buffers, context, sink)
                    });
                }
            }

            context.check()?;
            let (wanted, stride) = (&rows.wanted[..], group.sets.len() * lanes);
            counts.reserve(wanted.len() * stride);
            let (parents, table, counts) =
                (&levels[depth - 1], table.words_mut(), counts.words_mut());
            simd::dispatch(simd, CountSlabs { list, parents, rows, group, table, counts });
            for (set, first) in group.sets.iter().zip((0..).step_by(lanes)) {
                let (counts, totals) = (&mut counts[first..], &mut totals[..members]);
                simd::dispatch(simd, AddLanes { counts, stride, wanted, totals });
                for (member, totals) in bundle.iter().zip(totals) {
                    sink(set.index, member.set, &totals[..wanted.len()]);
                }
            }
        }
        Ok(())
    }
}

/// Cuts a bundle whose lists are much longer than expected in two.
fn halves<'a>(bundle: &[Member<'a>]) -> [Vec<Member<'a>>; 2] {
    if let [member] = *bundle {
        let (first, second) = member.seeds.split_at(member.seeds.len() / 2);
        return [first, second].map(|seeds| vec![Member { seeds, ..member }]);
    }
    let (first, second) = bundle.split_at(bundle.len() / 2);
    [first.to_vec(), second.to_vec()]
}
