//! What a kernel is written against: the [`Vector`] operations, and the [`Kernel`] trait.

/// No back end has more lanes. An array with this many spare words at its end can be read and
/// written in whole vectors, whatever its length.
pub(crate) const MAX_LANES: usize = 16;

/// A register of 32-bit lanes. Operations work on each lane separately unless they say otherwise.
///
/// A *mask* is a `u32` with bit `i` for lane `i`. The examples show four lanes, lane 0 first. A
/// load or a store panics if its slice is shorter than `LANES`.
pub(crate) trait Vector: Copy {
    const LANES: usize;
    /// How many sets a [`UnionTable`](Self::UnionTable) covers. It divides 30, so that the 30
    /// central diagonals of color-split's sifting join take a whole number of look-ups.
    const INDEX_BITS: usize;
    /// How often [`add_popcounts`](Self::add_popcounts) may be called, starting from zero, before
    /// a counter can overflow.
    const MAX_POPCOUNT_ADDS: usize;
    /// The result of [`tabulate_unions`](Self::tabulate_unions), in registers where it fits.
    type UnionTable: Copy;

    /// `value` in every lane.
    fn splat(value: u32) -> Self;
    /// Loads the first `LANES` words.
    fn load(words: &[u32]) -> Self;
    /// Overwrites the first `LANES` words.
    fn store(self, words: &mut [u32]);
    /// Stores the low 16 bits of each lane.
    fn store_narrow(self, halves: &mut [u16]);
    /// Stores the lanes of `mask` side by side, which filters without a branch: `[a, b, c, d]`
    /// with the mask `0b1010` stores `[b, d]`. May overwrite the rest of the first `LANES` words.
    fn compress_store(self, mask: u32, words: &mut [u32]);

    fn and(self, other: Self) -> Self;
    /// `self & !other`.
    fn and_not(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    /// Wraps on overflow.
    fn add(self, other: Self) -> Self;
    /// Wraps on overflow.
    fn sub(self, other: Self) -> Self;
    /// Wraps on overflow.
    fn mul(self, other: Self) -> Self;
    /// Shifts left, by fewer than 32 bits.
    fn shl(self, bits: u32) -> Self;
    /// Shifts right, by fewer than 32 bits.
    fn shr(self, bits: u32) -> Self;
    /// The mask of the lanes that are zero.
    fn zero_mask(self) -> u32;
    /// The position of each lane's only set bit; unspecified where there is none.
    fn bit_index(self) -> Self;
    /// `table[lane % 32]` for each lane.
    fn lookup(self, table: &[u32; 32]) -> Self;
    /// The lanes of both in turn: `[a0, b0, a1, b1]` and `[a2, b2, a3, b3]`.
    fn interleave(self, other: Self) -> [Self; 2];

    /// Counts the set bits in each 16-bit half of each lane of `bits`, and adds the counts to the
    /// counters in `self`. Start from zero. The counters' form is the back end's own, so read them
    /// with [`popcount_totals`](Self::popcount_totals).
    fn add_popcounts(self, bits: Self) -> Self;
    /// What the counters hold, as plain numbers: for the lanes' low halves, then the high ones.
    fn popcount_totals(self) -> [Self; 2];

    /// Takes the first `INDEX_BITS` words as bit sets, and tabulates the union (the OR) of each
    /// selection of them. Entry `0b101` is `sets[0] | sets[2]`.
    fn tabulate_unions(sets: &[u32]) -> Self::UnionTable;
    /// The entry of `table` that each lane's low `INDEX_BITS` bits name.
    fn lookup_union(self, table: &Self::UnionTable) -> Self;

    /// The sum of both [`popcount_totals`](Self::popcount_totals), which must be below 2^15.
    #[inline(always)]
    fn popcount_sums(self) -> Self {
        let [low, high] = self.popcount_totals();
        low.add(high)
    }

    /// Asks for the cache line of `words[at]` to be fetched. `at` may be out of bounds.
    #[inline(always)]
    fn prefetch(words: &[u32], at: usize) {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: every x86-64 CPU has the instruction, and it faults on no address.
        unsafe {
            use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
            _mm_prefetch::<_MM_HINT_T0>(words.as_ptr().wrapping_add(at).cast());
        }
        let _ = (words, at);
    }

    /// The lanes, and zeros after them.
    #[inline(always)]
    fn to_array(self) -> [u32; MAX_LANES] {
        let mut lanes = [0; MAX_LANES];
        self.store(&mut lanes);
        lanes
    }

    /// The mask of the lanes that are not zero.
    #[inline(always)]
    fn nonzero_mask(self) -> u32 {
        self.zero_mask() ^ Self::first_lanes(Self::LANES)
    }

    /// The mask of the first `count` lanes, or of all if there are fewer.
    #[inline(always)]
    fn first_lanes(count: usize) -> u32 {
        (1 << count.min(Self::LANES)) - 1
    }

    /// Clears all but the lowest set bit of each lane.
    #[inline(always)]
    fn lowest_bit(self) -> Self {
        self.and(Self::splat(0).sub(self))
    }

    /// Interleaves the first half of `count` vectors with the second, like a perfect shuffle of
    /// cards. That rotates the bits of a word's index by one.
    #[inline(always)]
    fn shuffle<const N: usize>(vectors: &mut [Self; N], count: usize) {
        let before = *vectors;
        for at in 0..count / 2 {
            [vectors[2 * at], vectors[2 * at + 1]] = before[at].interleave(before[at + count / 2]);
        }
    }

    /// Transposes the square of the first `LANES` rows. After `log2(LANES)` shuffles, the row and
    /// the lane have changed places in a word's index.
    #[inline(always)]
    fn transpose(rows: &mut [Self; MAX_LANES]) {
        for _ in 0..Self::LANES.ilog2() {
            Self::shuffle(rows, Self::LANES);
        }
    }
}

/// Work that is compiled once for each back end. The implementing struct holds the arguments.
///
/// Mark `run`, and all that it calls on vectors, `#[inline(always)]`, and keep vectors out of
/// closures: only code that is inlined into the back end's entry point gets its instructions.
/// Scalar code gains too: on x86, every back end but `portable` brings POPCNT and BMI.
pub(crate) trait Kernel {
    type Output;

    fn run<V: Vector>(self) -> Self::Output;
}

/// Implements lane-wise methods of a one-field vector type by the intrinsics of the same meaning.
#[cfg(any(target_arch = "x86_64", all(target_arch = "aarch64", target_endian = "little")))]
macro_rules! lane_wise {
    ($($method:ident: $intrinsic:ident),*) => {$(
        #[inline(always)]
        fn $method(self, other: Self) -> Self {
            // SAFETY: the type is only used on a CPU that has its instructions.
            Self(unsafe { $intrinsic(self.0, other.0) })
        }
    )*};
}
#[cfg(any(target_arch = "x86_64", all(target_arch = "aarch64", target_endian = "little")))]
pub(super) use lane_wise;
