//! AVX2: 8 lanes. Popcounts are byte shuffles, and compressing is a permutation from a table.

use std::arch::x86_64::*;

use super::{Kernel, Vector, lane_wise};

pub(super) const NIBBLE_POPCOUNTS: [u8; 16] = [0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4];

/// For each mask, the positions of its set bits.
static SELECTED_LANES: [[u8; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut mask = 0;
    while mask < 256 {
        let (mut rest, mut slot) = (mask, 0);
        while rest != 0 {
            table[mask][slot] = usize::trailing_zeros(rest) as u8;
            (rest, slot) = (rest & (rest - 1), slot + 1);
        }
        mask += 1;
    }
    table
};

pub(super) fn is_available() -> bool {
    is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("lzcnt")
        && is_x86_feature_detected!("popcnt")
}

#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
pub(super) fn run<K: Kernel>(kernel: K) -> K::Output {
    kernel.run::<Avx2>()
}

/// Only `run` names this type, so where it is used the CPU has AVX2.
#[derive(Clone, Copy)]
struct Avx2(__m256i);

impl Avx2 {
    /// Each lane picks one of the 8 words of `table`.
    #[inline(always)]
    fn pick(self, table: Self) -> Self {
        // SAFETY: the CPU has AVX2.
        Self(unsafe { _mm256_permutevar8x32_epi32(table.0, self.0) })
    }

    /// Each lane takes from `set` if its top bit is set, and else from `clear`.
    #[inline(always)]
    fn choose(self, clear: Self, set: Self) -> Self {
        let [clear, set, signs]: [__m256; 3] = bytemuck::cast([clear.0, set.0, self.0]);
        // SAFETY: the CPU has AVX2.
        Self(bytemuck::cast(unsafe { _mm256_blendv_ps(clear, set, signs) }))
    }
}

impl Vector for Avx2 {
    const LANES: usize = 8;
    const INDEX_BITS: usize = 3;
    /// A tally is in bytes that gain up to 8.
    const TALLY_LIMIT: usize = 0xff / 8;
    type Unions = Self;

    lane_wise!(and: _mm256_and_si256, or: _mm256_or_si256, xor: _mm256_xor_si256);
    lane_wise!(add: _mm256_add_epi32, sub: _mm256_sub_epi32);

    #[inline(always)]
    fn splat(value: u32) -> Self {
        Self(bytemuck::cast([value; 8]))
    }

    #[inline(always)]
    fn load(words: &[u32]) -> Self {
        // SAFETY: the CPU has AVX2, and the slice has 8 words.
        Self(unsafe { _mm256_loadu_si256(words[..8].as_ptr().cast()) })
    }

    #[inline(always)]
    fn store(self, words: &mut [u32]) {
        // SAFETY: the CPU has AVX2, and the slice has 8 words.
        unsafe { _mm256_storeu_si256(words[..8].as_mut_ptr().cast(), self.0) }
    }

    #[inline(always)]
    fn store_selected(self, mask: u32, words: &mut [u32]) {
        let lanes = i64::from_le_bytes(SELECTED_LANES[usize::from(mask as u8)]);
        // SAFETY: the CPU has AVX2.
        Self(unsafe { _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(lanes)) }).pick(self).store(words);
    }

    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        // SAFETY: the CPU has AVX2.
        Self(unsafe { _mm256_andnot_si256(other.0, self.0) })
    }

    #[inline(always)]
    fn shl(self, bits: u32) -> Self {
        // SAFETY: the CPU has AVX2.
        Self(unsafe { _mm256_sllv_epi32(self.0, Self::splat(bits).0) })
    }

    #[inline(always)]
    fn shr(self, bits: u32) -> Self {
        // SAFETY: the CPU has AVX2.
        Self(unsafe { _mm256_srlv_epi32(self.0, Self::splat(bits).0) })
    }

    #[inline(always)]
    fn zeros(self) -> u32 {
        // SAFETY: the CPU has AVX2.
        unsafe {
            _mm256_movemask_ps(bytemuck::cast(_mm256_cmpeq_epi32(self.0, Self::splat(0).0))) as u32
        }
    }

    #[inline(always)]
    fn bit_index(self) -> Self {
        // A power of two converts exactly, and the float's exponent is its logarithm.
        // SAFETY: the CPU has AVX2.
        let float = Self(bytemuck::cast(unsafe { _mm256_cvtepi32_ps(self.0) }));
        float.shl(1).shr(24).sub(Self::splat(127))
    }

    #[inline(always)]
    fn select(self, table: &[u32; 32]) -> Self {
        let (eights, sixteens) = (self.shl(28), self.shl(27));
        let low = eights.choose(self.pick(Self::load(table)), self.pick(Self::load(&table[8..])));
        let high =
            eights.choose(self.pick(Self::load(&table[16..])), self.pick(Self::load(&table[24..])));
        sixteens.choose(low, high)
    }

    #[inline(always)]
    fn interleave(self, other: Self) -> [Self; 2] {
        // SAFETY: the CPU has AVX2.
        unsafe {
            let low = _mm256_unpacklo_epi32(self.0, other.0);
            let high = _mm256_unpackhi_epi32(self.0, other.0);
            [
                Self(_mm256_permute2x128_si256(low, high, 0x20)),
                Self(_mm256_permute2x128_si256(low, high, 0x31)),
            ]
        }
    }

    #[inline(always)]
    fn tally(self, bits: Self) -> Self {
        let counts = bytemuck::cast([NIBBLE_POPCOUNTS; 2]);
        let nibbles = Self::splat(0x0f0f_0f0f);
        // SAFETY: the CPU has AVX2.
        unsafe {
            let low = Self(_mm256_shuffle_epi8(counts, bits.and(nibbles).0));
            let high = Self(_mm256_shuffle_epi8(counts, bits.shr(4).and(nibbles).0));
            self.add(low.add(high))
        }
    }

    #[inline(always)]
    fn tallied(self) -> [Self; 2] {
        // SAFETY: the CPU has AVX2.
        let halves = Self(unsafe { _mm256_maddubs_epi16(self.0, _mm256_set1_epi8(1)) });
        [halves.and(Self::splat(0xffff)), halves.shr(16)]
    }

    #[inline(always)]
    fn tabulate_unions(sets: &[u32]) -> Self {
        let first = Self::splat(sets[0]).and(Self::load(&[0, !0, 0, !0, 0, !0, 0, !0]));
        let second = Self::splat(sets[1]).and(Self::load(&[0, 0, !0, !0, 0, 0, !0, !0]));
        let third = Self::splat(sets[2]).and(Self::load(&[0, 0, 0, 0, !0, !0, !0, !0]));
        first.or(second).or(third)
    }

    #[inline(always)]
    fn unions(self, table: &Self) -> Self {
        self.pick(*table)
    }
}
