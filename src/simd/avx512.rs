//! AVX-512: 16 lanes, with or without the vector popcount that Skylake-era CPUs lack.

use std::arch::x86_64::*;

use super::{Kernel, Vector, avx2, lane_wise};

pub(super) fn is_available() -> bool {
    avx2::is_available()
        && is_x86_feature_detected!("avx512f")
        && is_x86_feature_detected!("avx512bw")
        && is_x86_feature_detected!("avx512cd")
        && is_x86_feature_detected!("avx512dq")
        && is_x86_feature_detected!("avx512vl")
}

pub(super) fn has_popcount() -> bool {
    is_x86_feature_detected!("avx512bitalg") && is_x86_feature_detected!("avx512vpopcntdq")
}

#[target_feature(enable = "avx512f,avx512bw,avx512cd,avx512dq,avx512vl,bmi1,bmi2,lzcnt,popcnt")]
#[target_feature(enable = "avx512bitalg,avx512vpopcntdq")]
pub(super) fn run_with_popcount<K: Kernel>(kernel: K) -> K::Output {
    kernel.run::<Avx512<true>>()
}

#[target_feature(enable = "avx512f,avx512bw,avx512cd,avx512dq,avx512vl,bmi1,bmi2,lzcnt,popcnt")]
pub(super) fn run_without_popcount<K: Kernel>(kernel: K) -> K::Output {
    kernel.run::<Avx512<false>>()
}

/// Only the two functions above name this type, so where it is used the CPU has AVX-512.
#[derive(Clone, Copy)]
struct Avx512<const POPCOUNT: bool>(__m512i);

impl<const POPCOUNT: bool> Avx512<POPCOUNT> {
    /// Each lane picks one of the 32 words of `table`.
    #[inline(always)]
    fn pick(self, table: [Self; 2]) -> Self {
        // SAFETY: the CPU has AVX-512.
        Self(unsafe { _mm512_permutex2var_epi32(table[0].0, self.0, table[1].0) })
    }
}

impl<const POPCOUNT: bool> Vector for Avx512<POPCOUNT> {
    const LANES: usize = 16;
    const INDEX_BITS: usize = 5;
    /// A tally is in 16-bit counters that gain up to 16, or in bytes that gain up to 8.
    const TALLY_LIMIT: usize = if POPCOUNT { 0xffff / 16 } else { 0xff / 8 };
    type Unions = [Self; 2];

    lane_wise!(and: _mm512_and_si512, or: _mm512_or_si512, xor: _mm512_xor_si512);
    lane_wise!(add: _mm512_add_epi32, sub: _mm512_sub_epi32, mul: _mm512_mullo_epi32);

    #[inline(always)]
    fn splat(value: u32) -> Self {
        // SAFETY: the CPU has AVX-512.
        Self(unsafe { _mm512_set1_epi32(value as i32) })
    }

    #[inline(always)]
    fn load(words: &[u32]) -> Self {
        // SAFETY: the CPU has AVX-512, and the slice has 16 words.
        Self(unsafe { _mm512_loadu_si512(words[..16].as_ptr().cast()) })
    }

    #[inline(always)]
    fn store(self, words: &mut [u32]) {
        // SAFETY: the CPU has AVX-512, and the slice has 16 words.
        unsafe { _mm512_storeu_si512(words[..16].as_mut_ptr().cast(), self.0) }
    }

    #[inline(always)]
    fn store_narrow(self, halves: &mut [u16]) {
        // SAFETY: the CPU has AVX-512.
        let narrow: [u16; 16] = bytemuck::cast(unsafe { _mm512_cvtepi32_epi16(self.0) });
        halves[..16].copy_from_slice(&narrow);
    }

    #[inline(always)]
    fn store_selected(self, mask: u32, words: &mut [u32]) {
        // Compressing straight to memory is very slow on Zen 4, and the zeroing form has a false
        // dependency on its destination there and on Zen 5.
        // SAFETY: the CPU has AVX-512.
        Self(unsafe { _mm512_mask_compress_epi32(self.0, mask as u16, self.0) }).store(words);
    }

    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        // SAFETY: the CPU has AVX-512.
        Self(unsafe { _mm512_andnot_si512(other.0, self.0) })
    }

    #[inline(always)]
    fn shl(self, bits: u32) -> Self {
        // SAFETY: the CPU has AVX-512.
        Self(unsafe { _mm512_sllv_epi32(self.0, Self::splat(bits).0) })
    }

    #[inline(always)]
    fn shr(self, bits: u32) -> Self {
        // SAFETY: the CPU has AVX-512.
        Self(unsafe { _mm512_srlv_epi32(self.0, Self::splat(bits).0) })
    }

    #[inline(always)]
    fn zeros(self) -> u32 {
        // SAFETY: the CPU has AVX-512.
        unsafe { _mm512_testn_epi32_mask(self.0, self.0) }.into()
    }

    #[inline(always)]
    fn nonzeros(self) -> u32 {
        // SAFETY: the CPU has AVX-512.
        unsafe { _mm512_test_epi32_mask(self.0, self.0) }.into()
    }

    #[inline(always)]
    fn bit_index(self) -> Self {
        // SAFETY: the CPU has AVX-512.
        Self(unsafe { _mm512_lzcnt_epi32(self.0) }).xor(Self::splat(31))
    }

    #[inline(always)]
    fn select(self, table: &[u32; 32]) -> Self {
        self.pick([Self::load(table), Self::load(&table[16..])])
    }

    #[inline(always)]
    fn interleave(self, other: Self) -> [Self; 2] {
        let low = Self::load(&[0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23]);
        [low.pick([self, other]), low.add(Self::splat(8)).pick([self, other])]
    }

    #[inline(always)]
    fn tally(self, bits: Self) -> Self {
        // SAFETY: the CPU has AVX-512, and with `POPCOUNT` its popcount too.
        unsafe {
            if POPCOUNT {
                return self.add(Self(_mm512_popcnt_epi16(bits.0)));
            }
            let counts = _mm512_broadcast_i32x4(bytemuck::cast(avx2::NIBBLE_POPCOUNTS));
            let nibbles = Self::splat(0x0f0f_0f0f);
            let low = Self(_mm512_shuffle_epi8(counts, bits.and(nibbles).0));
            let high = Self(_mm512_shuffle_epi8(counts, bits.shr(4).and(nibbles).0));
            self.add(low.add(high))
        }
    }

    #[inline(always)]
    fn tallied(self) -> [Self; 2] {
        // SAFETY: the CPU has AVX-512.
        let halves = if POPCOUNT {
            self
        } else {
            Self(unsafe { _mm512_maddubs_epi16(self.0, _mm512_set1_epi8(1)) })
        };
        [halves.and(Self::splat(0xffff)), halves.shr(16)]
    }

    #[inline(always)]
    fn tabulate_unions(sets: &[u32]) -> [Self; 2] {
        let mut low = Self::splat(0);
        for (&set, lanes) in sets[..4].iter().zip([0xaaaa, 0xcccc, 0xf0f0, 0xff00]) {
            // SAFETY: the CPU has AVX-512.
            low = Self(unsafe { _mm512_mask_or_epi32(low.0, lanes, low.0, Self::splat(set).0) });
        }
        [low, low.or(Self::splat(sets[4]))]
    }

    #[inline(always)]
    fn unions(self, table: &[Self; 2]) -> Self {
        self.pick(*table)
    }
}
