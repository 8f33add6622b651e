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
use super::lists::List;
use crate::simd::{Kernel, MAX_LANES, Vector};

/// The bits of a word: a slab has this many vectors for each direction.
const BITS: usize = 32;
/// The most slabs whose safe vectors stay in the first-level cache together.
const PASS_SLABS: usize = 4;
/// Room for a vector for each square and each slab of a pass.
pub(super) const TABLE_WORDS: usize = MAX_LINES * MAX_LINES * PASS_SLABS * MAX_LANES;

/// Adds the pairs of `list`, whose inner queens use the rows `set`, to `counts`.
pub(super) struct CountSlabs<'a> {
    pub(super) list: &'a List,
    pub(super) rows: &'a RowSets,
    pub(super) set: u16,
    pub(super) group: &'a Group,
    /// Scratch space. For each open row, outer column and slab of a pass: the safe vector.
    pub(super) table: &'a mut [u32],
    /// A vector for each place of a wanted row set, and each column set of the group.
    pub(super) counts: &'a mut [u32],
}

impl Kernel for CountSlabs<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let CountSlabs { list, rows, set, group, table, counts } = self;
        let slabs = (list.longest() * list.members).div_ceil(BITS * V::LANES);
        let open = bits((rows.all ^ set).into());
        let mut sliced = [[V::splat(0); BITS]; 2];
        let mut next = 0;
        while next < slabs {
            // Share the slabs evenly among the passes: five go as 3 + 2, not as 4 + 1.
            let in_pass = (slabs - next).div_ceil((slabs - next).div_ceil(PASS_SLABS));
            for slot in 0..in_pass {
                for (words, out) in [&list.rising, &list.falling].into_iter().zip(&mut sliced) {
                    if V::LANES == 16 {
                        transpose::<V, 16, 2>(list, words.words(), next + slot, out);
                    } else {
                        transpose::<V, 8, 4>(list, words.words(), next + slot, out);
                    }
                }
                let [rising, falling] = &sliced;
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
    list: &List,
    words: &[u32],
    slab: usize,
    out: &mut [V; BITS],
) {
    for offset in 0..REST {
        let mut vectors = [V::splat(0); FIRST];
        for (at, vector) in vectors.iter_mut().enumerate() {
            let start = list.vector(slab, offset + REST * at, V::LANES);
            *vector = V::load(&words[start..start + V::LANES]);
        }
        // First each member gets its lanes. The top bits of a vector's index say whose it is, and a
        // perfect shuffle moves the top bit to the bottom of a lane's index.
        for _ in 0..list.members.trailing_zeros() {
            let before = vectors;
            for at in 0..FIRST / 2 {
                [vectors[2 * at], vectors[2 * at + 1]] =
                    before[at].interleave(before[at + FIRST / 2]);
            }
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
        let differ = first.shr(side).xor(second).and(lower);
        (vectors[at], vectors[at + APART]) = (first.xor(differ.shl(side)), second.xor(differ));
    }
}

/// Adds up each member's lanes of `counts`, and clears them.
pub(super) struct AddLanes<'a> {
    pub(super) counts: &'a mut [u32],
    pub(super) members: usize,
    /// For each place, which of the wanted row sets it is.
    pub(super) wanted: &'a [u16],
    /// By column set, member and wanted row set.
    pub(super) totals: &'a mut [u32],
}

impl Kernel for AddLanes<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let AddLanes { counts, members, wanted, totals } = self;
        let spacing = V::LANES / members;
        for (cells, &index) in counts.chunks_exact_mut(counts.len() / wanted.len()).zip(wanted) {
            let mut at = usize::from(index);
            for cell in cells.chunks_exact_mut(V::LANES) {
                let mut sums = V::load(cell);
                V::splat(0).store(cell);
                // Each round adds the upper half of the lanes to the lower, and doubles each lane.
                for _ in 0..spacing.ilog2() {
                    let [low, high] = sums.interleave(sums);
                    sums = low.add(high);
                }
                let sums = sums.to_array();
                for member in 0..members {
                    totals[at] = sums[member * spacing % MAX_LANES];
                    at += wanted.len();
                }
            }
        }
    }
}
