//! Counting the ways to give a list's arrangements their two outer queens.
//!
//! The list is cut into *slabs* of 32 arrangements for each lane, and each slab is transposed: it
//! becomes a vector for each diagonal, with a bit for each arrangement that leaves it free. The AND
//! of two such vectors has the arrangements for which a square is safe.
//!
//! Two outer queens, in the columns `c` and `d`, can take the rows `a` and `b` in two ways. Unless
//! the rows are as far apart as the columns, the queens cannot attack each other. With four
//! arrangements:
//!
//! ```text
//! safe(a, c) 1101     safe(b, c) 0011
//! safe(b, d) 0101     safe(a, d) 0110
//! AND        0101     AND        0010       so the rows gain 2 + 1 pairs
//! ```
//!
//! Lane `l` holds arrangements of member `l % members` only, so a popcount of each lane keeps the
//! members apart.

use super::super::board::{MAX_LINES, bits};
use super::groups::{Group, RowSets, UNWANTED};
use super::lists::{Level, List};
use crate::simd::{Kernel, MAX_LANES, Vector};

/// The bits of a word: a slab has this many vectors for each direction.
const BITS: usize = 32;
/// The most slabs whose safe vectors stay in the first-level cache together.
const PASS_SLABS: usize = 4;
/// Room for a vector for each square and each slab of a pass.
pub(super) const TABLE_WORDS: usize = MAX_LINES * MAX_LINES * PASS_SLABS * MAX_LANES;

/// Adds the last inner queen to the lists of `parents`, and their outer queens to `counts`.
pub(super) struct CountSlabs<'a> {
    pub(super) list: &'a mut List,
    pub(super) parents: &'a Level,
    pub(super) rows: &'a RowSets,
    pub(super) group: &'a Group,
    /// Scratch space. For each open row, outer column and slab of a pass: the safe vector.
    pub(super) table: &'a mut [u32],
    /// A vector for each place of a wanted row set, and each column set of the group.
    pub(super) counts: &'a mut [u32],
}

impl Kernel for CountSlabs<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(mut self) {
        let (rows, inner) = (self.rows, &self.group.inner);
        let mut sliced = [[V::splat(0); BITS]; 2];
        for &set in &rows.by_size[inner.len()] {
            self.list.fill::<V>(self.parents, rows, set, inner[inner.len() - 1]);
            self.count_list(set, &mut sliced);
        }
    }
}

impl CountSlabs<'_> {
    /// Counts the list whose inner queens use the rows `set`. `sliced` is scratch space for a slab.
    #[inline(always)]
    fn count_list<V: Vector>(&mut self, set: u16, sliced: &mut [[V; BITS]; 2]) {
        let CountSlabs { list, rows, group, table, counts, .. } = self;
        let slabs = (list.longest() * list.members).div_ceil(BITS * V::LANES);
        let open = bits((rows.all ^ set).into());
        let mut next = 0;
        while next < slabs {
            // Share the slabs evenly among the passes: five go as 3 + 2, not as 4 + 1.
            let in_pass = (slabs - next).div_ceil((slabs - next).div_ceil(PASS_SLABS));
            for slot in 0..in_pass {
                let starts = list.vectors::<V>(next + slot);
                for (words, out) in [&list.rising, &list.falling].into_iter().zip(&mut *sliced) {
                    if V::LANES == 16 {
                        transpose::<V, 16, 2>(words.words(), &starts, list.members, out);
                    } else {
                        transpose::<V, 8, 4>(words.words(), &starts, list.members, out);
                    }
                }
                let [rising, falling] = &*sliced;
                for (index, column) in group.outer.iter().enumerate() {
                    let mut at = (index * in_pass + slot) * V::LANES;
                    for row in open.clone() {
                        let safe = rising[(column.rising + row) % BITS]
                            .and(falling[(column.falling + row) % BITS]);
                        safe.store(&mut table[at..at + V::LANES]);
                        at += group.outer.len() * in_pass * V::LANES;
                    }
                }
            }
            match in_pass {
                1 => pass::<V, 1>(rows, set, group, table, counts),
                2 => pass::<V, 2>(rows, set, group, table, counts),
                3 => pass::<V, 3>(rows, set, group, table, counts),
                _ => pass::<V, PASS_SLABS>(rows, set, group, table, counts),
            }
            next += in_pass;
        }
    }
}

/// Counts the slabs that `table` has, for every two open rows and each column set.
#[inline(always)]
fn pass<V: Vector, const SLABS: usize>(
    rows: &RowSets,
    set: u16,
    group: &Group,
    table: &[u32],
    counts: &mut [u32],
) {
    let (sets, places) = (&group.sets[..], &rows.places[..]);
    let entry_words = SLABS * V::LANES;
    let (row_words, stride) = (group.outer.len() * entry_words, sets.len() * V::LANES);
    let open = bits((rows.all ^ set).into());
    for (j, b) in open.clone().enumerate() {
        let on_b = &table[j * row_words..][..MAX_LINES * entry_words];
        for (i, a) in open.clone().take(j).enumerate() {
            let place = places[usize::from(set | 1 << a | 1 << b)];
            if place == UNWANTED {
                continue;
            }
            let on_a = &table[i * row_words..][..MAX_LINES * entry_words];
            let cells = counts[usize::from(place) * stride..][..stride].chunks_exact_mut(V::LANES);
            for (pair, cell) in sets.iter().zip(cells) {
                let c = pair.columns[0] % MAX_LINES * entry_words;
                let d = pair.columns[1] % MAX_LINES * entry_words;
                let mut counters = V::splat(0);
                for slab in 0..SLABS {
                    let (c, d) = (c + slab * V::LANES, d + slab * V::LANES);
                    counters = counters.add_popcounts(V::load(&on_a[c..]).and(V::load(&on_b[d..])));
                    counters = counters.add_popcounts(V::load(&on_b[c..]).and(V::load(&on_a[d..])));
                }
                let is_safe = V::splat(pair.safe_distances[(b - a) % MAX_LINES]);
                V::load(cell).add(counters.popcount_sums().and(is_safe)).store(cell);
            }
        }
    }
}

/// Transposes a slab of `words`, which are one direction of `list`, into a vector for each diagonal.
///
/// In each lane, the 32 words make a square of bits. It is transposed by swapping its corners of side
/// 16, then those of side 8, and so on. The first steps take `FIRST` vectors at a time and the rest
/// `REST`, so that they stay in registers.
#[inline(always)]
fn transpose<V: Vector, const FIRST: usize, const REST: usize>(
    words: &[u32],
    starts: &[u32; BITS],
    members: usize,
    out: &mut [V; BITS],
) {
    for offset in 0..REST {
        let mut vectors = [V::splat(0); FIRST];
        for (at, vector) in vectors.iter_mut().enumerate() {
            let start = starts[offset + REST * at] as usize;
            *vector = V::load(&words[start..start + V::LANES]);
        }
        // First each member gets its lanes. The top bits of a vector's index say whose it is, and a
        // perfect shuffle moves the top bit to the bottom of a lane's index.
        for _ in 0..members.trailing_zeros() {
            V::shuffle(&mut vectors, FIRST);
        }
        swap_corners(&mut vectors, REST as u32);
        for (at, vector) in vectors.into_iter().enumerate() {
            out[offset + REST * at] = vector;
        }
    }
    for vectors in out.as_chunks_mut::<REST>().0 {
        swap_corners(vectors, 1);
    }
}

/// Swaps the corners of each side from `N / 2 * least` down to `least`.
#[inline(always)]
fn swap_corners<V: Vector, const N: usize>(vectors: &mut [V; N], least: u32) {
    // These are written out, since the compiler would not unroll a loop over them.
    swap::<V, N, 8>(vectors, 8 * least);
    swap::<V, N, 4>(vectors, 4 * least);
    swap::<V, N, 2>(vectors, 2 * least);
    swap::<V, N, 1>(vectors, least);
}

/// For every two vectors that are `APART`, swaps the upper `side` of each `2 * side` bits of the
/// first with the lower ones of the second.
#[inline(always)]
fn swap<V: Vector, const N: usize, const APART: usize>(vectors: &mut [V; N], side: u32) {
    for pair in 0..if APART < N { N / 2 } else { 0 } {
        // 0x0000ffff for a side of 16, 0x00ff00ff for 8, and so on.
        let lower = V::splat(u32::MAX / ((1 << side) + 1));
        let at = pair / APART * 2 * APART + pair % APART;
        let (first, second) = (vectors[at], vectors[at + APART]);
        vectors[at] = first.and(lower).or(second.shl(side).and_not(lower));
        vectors[at + APART] = first.shr(side).and(lower).or(second.and_not(lower));
    }
}

/// Adds up each member's lanes of one column set's `counts`, and clears them.
pub(super) struct AddLanes<'a> {
    /// From the column set's first vector on, with `stride` words from one place to the next.
    pub(super) counts: &'a mut [u32],
    pub(super) stride: usize,
    /// The place of each wanted row set.
    pub(super) wanted: &'a [u16],
    /// For each member, by wanted row set. Each has a vector to spare.
    pub(super) totals: &'a mut [Vec<u32>],
}

impl Kernel for AddLanes<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let AddLanes { counts, stride, wanted, totals } = self;
        for (chunk, places) in wanted.chunks(V::LANES).enumerate() {
            let mut vectors = [V::splat(0); MAX_LANES];
            for (at, vector) in vectors[..V::LANES].iter_mut().enumerate() {
                if let Some(&place) = places.get(at) {
                    let cell = &mut counts[usize::from(place) * stride..];
                    *vector = V::load(cell);
                    V::splat(0).store(cell);
                }
            }
            // Vector `l` then has lane `l` of each row set.
            V::transpose(&mut vectors);
            for half in [8, 4, 2, 1] {
                if totals.len() <= half && half < V::LANES {
                    for at in 0..half {
                        vectors[at] = vectors[at].add(vectors[at + half]);
                    }
                }
            }
            for (vector, totals) in vectors.into_iter().zip(&mut *totals) {
                vector.store(&mut totals[chunk * V::LANES..]);
            }
        }
    }
}
