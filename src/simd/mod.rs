//! CPU detection, and vector operations with a file per instruction set.
//!
//! A [`Kernel`] is written once over the [`Vector`] trait, and [`dispatch`] runs the copy that was
//! compiled for the chosen back end. The vector types are private to their files, so only
//! `dispatch` can name one, and only after it has asked the CPU. That is why their methods are safe.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod choice;
#[cfg(all(target_arch = "aarch64", target_endian = "little"))]
mod neon;
mod portable;
#[cfg(test)]
mod tests;

pub use choice::Simd;

/// No back end has more lanes, so this much slack after an array lets any of them overrun it.
pub(crate) const MAX_LANES: usize = 16;

/// A register of 32-bit lanes. Masks have bit `i` for lane `i`.
pub(crate) trait Vector: Copy {
    const LANES: usize;
    /// How many bits of an index one [`unions`](Self::unions) look-up consumes. Divides 30.
    const INDEX_BITS: usize;
    /// How many times [`tally`](Self::tally) may add to a zeroed register.
    const TALLY_LIMIT: usize;
    type Unions: Copy;

    fn splat(value: u32) -> Self;
    /// The first `LANES` words.
    fn load(words: &[u32]) -> Self;
    fn store(self, words: &mut [u32]);
    /// Stores the low half of each lane.
    fn store_narrow(self, halves: &mut [u16]);
    /// Stores the lanes of `mask` side by side. May overwrite the rest of the first `LANES` words.
    fn store_selected(self, mask: u32, words: &mut [u32]);

    fn and(self, other: Self) -> Self;
    /// `self & !other`.
    fn and_not(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    /// Wrapping.
    fn add(self, other: Self) -> Self;
    /// Wrapping.
    fn sub(self, other: Self) -> Self;
    /// Wrapping.
    fn mul(self, other: Self) -> Self;
    /// By less than 32.
    fn shl(self, bits: u32) -> Self;
    /// By less than 32.
    fn shr(self, bits: u32) -> Self;
    /// The mask of the lanes that are zero.
    fn zeros(self) -> u32;
    /// The position of each lane's only set bit; unspecified where there is none.
    fn bit_index(self) -> Self;
    /// `table[lane % 32]` for each lane.
    fn select(self, table: &[u32; 32]) -> Self;
    /// The lanes of both in turn: `a0 b0 a1 b1 ...`.
    fn interleave(self, other: Self) -> [Self; 2];

    /// Adds the set bits of each 16-bit half of `bits` to a running count of the back end's form.
    fn tally(self, bits: Self) -> Self;
    /// A tally's counts for the low and the high halves of the lanes.
    fn tallied(self) -> [Self; 2];

    /// Tabulates the union of every subset of the first `INDEX_BITS` sets.
    fn tabulate_unions(sets: &[u32]) -> Self::Unions;
    /// For each lane, the union of the sets that its low `INDEX_BITS` bits pick.
    fn unions(self, table: &Self::Unions) -> Self;

    /// The lanes, and zeros after them.
    #[inline(always)]
    fn to_array(self) -> [u32; MAX_LANES] {
        let mut lanes = [0; MAX_LANES];
        self.store(&mut lanes);
        lanes
    }

    /// The mask of the lanes that are not zero.
    #[inline(always)]
    fn nonzeros(self) -> u32 {
        self.zeros() ^ Self::first_lanes(Self::LANES)
    }

    /// The mask of the first `count` lanes, or of all.
    #[inline(always)]
    fn first_lanes(count: usize) -> u32 {
        (1 << count.min(Self::LANES)) - 1
    }

    #[inline(always)]
    fn lowest_bit(self) -> Self {
        self.and(Self::splat(0).sub(self))
    }
}

/// Work that is compiled once for each back end.
///
/// Mark `run`, and all that it calls on vectors, `#[inline(always)]`, and keep vectors out of
/// closures: only code that is inlined into the dispatcher gets the back end's instructions.
/// Scalar code gains too: on x86, every back end but `portable` brings POPCNT and BMI.
pub(crate) trait Kernel {
    type Output;

    fn run<V: Vector>(self) -> Self::Output;
}

/// Runs `kernel` on `simd`. Panics if the CPU lacks it; a [`Context`](crate::Context)'s never does.
#[inline]
pub(crate) fn dispatch<K: Kernel>(simd: Simd, kernel: K) -> K::Output {
    assert!(simd.is_available(), "this CPU cannot run {simd}");
    match simd {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: the CPU has the features, as asserted above.
        Simd::Avx512 => unsafe { avx512::run_with_popcount(kernel) },
        #[cfg(target_arch = "x86_64")]
        // SAFETY: as above.
        Simd::Avx512Bw => unsafe { avx512::run_without_popcount(kernel) },
        #[cfg(target_arch = "x86_64")]
        // SAFETY: as above.
        Simd::Avx2 => unsafe { avx2::run(kernel) },
        #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
        // SAFETY: as above.
        Simd::Neon => unsafe { neon::run(kernel) },
        _ => portable::run(kernel),
    }
}

fn is_available(simd: Simd) -> bool {
    match simd {
        #[cfg(target_arch = "x86_64")]
        Simd::Avx512 => avx512::is_available() && avx512::has_popcount(),
        #[cfg(target_arch = "x86_64")]
        Simd::Avx512Bw => avx512::is_available(),
        #[cfg(target_arch = "x86_64")]
        Simd::Avx2 => avx2::is_available(),
        #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
        Simd::Neon => std::arch::is_aarch64_feature_detected!("neon"),
        _ => simd == Simd::Portable,
    }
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
use lane_wise;

/// The lanes of a back end's vectors.
pub(crate) fn lanes(simd: Simd) -> usize {
    struct Lanes;

    impl Kernel for Lanes {
        type Output = usize;

        fn run<V: Vector>(self) -> usize {
            V::LANES
        }
    }
    dispatch(simd, Lanes)
}
