//! NEON: 4 lanes. Look-ups and compressing are byte shuffles.

use std::arch::aarch64::*;

use super::{Kernel, Vector, lane_wise};

/// For each mask, the bytes of its lanes.
static SELECTED_BYTES: [[u32; 4]; 16] = {
    let mut table = [[0; 4]; 16];
    let mut mask = 0;
    while mask < 16 {
        let (mut rest, mut slot) = (mask, 0);
        while rest != 0 {
            table[mask][slot] = usize::trailing_zeros(rest) * NEXT_WORD + FIRST_WORD;
            (rest, slot) = (rest & (rest - 1), slot + 1);
        }
        mask += 1;
    }
    table
};

/// The byte indices of a table's word `i` are `FIRST_WORD + i * NEXT_WORD`.
const FIRST_WORD: u32 = 0x0302_0100;
const NEXT_WORD: u32 = 0x0404_0404;

#[target_feature(enable = "neon")]
pub(super) fn run<K: Kernel>(kernel: K) -> K::Output {
    kernel.run::<Neon>()
}

/// Only `run` names this type, so where it is used the CPU has NEON.
#[derive(Clone, Copy)]
struct Neon(uint32x4_t);

impl Neon {
    #[inline(always)]
    fn bytes(self) -> uint8x16_t {
        // SAFETY: the CPU has NEON.
        unsafe { vreinterpretq_u8_u32(self.0) }
    }

    #[inline(always)]
    fn from_bytes(bytes: uint8x16_t) -> Self {
        // SAFETY: the CPU has NEON.
        Self(unsafe { vreinterpretq_u32_u8(bytes) })
    }

    /// The byte indices of the words that the lanes, modulo `words`, name.
    #[inline(always)]
    fn word_bytes(self, words: u32) -> uint8x16_t {
        let word = self.and(Self::splat(words - 1));
        // SAFETY: the CPU has NEON.
        Self(unsafe { vmlaq_n_u32(Self::splat(FIRST_WORD).0, word.0, NEXT_WORD) }).bytes()
    }
}

impl Vector for Neon {
    const LANES: usize = 4;
    const INDEX_BITS: usize = 3;
    /// A tally is in bytes that gain up to 8.
    const TALLY_LIMIT: usize = 0xff / 8;
    type Unions = uint8x16x2_t;

    lane_wise!(and: vandq_u32, and_not: vbicq_u32, or: vorrq_u32, xor: veorq_u32);
    lane_wise!(add: vaddq_u32, sub: vsubq_u32);

    #[inline(always)]
    fn splat(value: u32) -> Self {
        // SAFETY: the CPU has NEON.
        Self(unsafe { vdupq_n_u32(value) })
    }

    #[inline(always)]
    fn load(words: &[u32]) -> Self {
        // SAFETY: the CPU has NEON, and the slice has 4 words.
        Self(unsafe { vld1q_u32(words[..4].as_ptr()) })
    }

    #[inline(always)]
    fn store(self, words: &mut [u32]) {
        // SAFETY: the CPU has NEON, and the slice has 4 words.
        unsafe { vst1q_u32(words[..4].as_mut_ptr(), self.0) }
    }

    #[inline(always)]
    fn store_selected(self, mask: u32, words: &mut [u32]) {
        let order = Self::load(&SELECTED_BYTES[mask as usize % 16]);
        // SAFETY: the CPU has NEON.
        Self::from_bytes(unsafe { vqtbl1q_u8(self.bytes(), order.bytes()) }).store(words);
    }

    #[inline(always)]
    fn shl(self, bits: u32) -> Self {
        // SAFETY: the CPU has NEON.
        Self(unsafe { vshlq_u32(self.0, vdupq_n_s32(bits as i32)) })
    }

    #[inline(always)]
    fn shr(self, bits: u32) -> Self {
        // SAFETY: the CPU has NEON.
        Self(unsafe { vshlq_u32(self.0, vdupq_n_s32(-(bits as i32))) })
    }

    #[inline(always)]
    fn zeros(self) -> u32 {
        // SAFETY: the CPU has NEON.
        unsafe { vaddvq_u32(vandq_u32(vceqzq_u32(self.0), Self::load(&[1, 2, 4, 8]).0)) }
    }

    #[inline(always)]
    fn bit_index(self) -> Self {
        // SAFETY: the CPU has NEON.
        Self(unsafe { vclzq_u32(self.0) }).xor(Self::splat(31))
    }

    #[inline(always)]
    fn select(self, table: &[u32; 32]) -> Self {
        let (indices, bytes) = (self.word_bytes(32), table.as_ptr().cast::<u8>());
        // SAFETY: the CPU has NEON, and the table has twice 64 bytes.
        Self::from_bytes(unsafe {
            let low = vqtbl4q_u8(vld1q_u8_x4(bytes), indices);
            vqtbx4q_u8(low, vld1q_u8_x4(bytes.add(64)), vsubq_u8(indices, vdupq_n_u8(64)))
        })
    }

    #[inline(always)]
    fn interleave(self, other: Self) -> [Self; 2] {
        // SAFETY: the CPU has NEON.
        unsafe { [Self(vzip1q_u32(self.0, other.0)), Self(vzip2q_u32(self.0, other.0))] }
    }

    #[inline(always)]
    fn tally(self, bits: Self) -> Self {
        // SAFETY: the CPU has NEON.
        self.add(Self::from_bytes(unsafe { vcntq_u8(bits.bytes()) }))
    }

    #[inline(always)]
    fn tallied(self) -> [Self; 2] {
        // SAFETY: the CPU has NEON.
        let halves = Self(unsafe { vreinterpretq_u32_u16(vpaddlq_u8(self.bytes())) });
        [halves.and(Self::splat(0xffff)), halves.shr(16)]
    }

    #[inline(always)]
    fn tabulate_unions(sets: &[u32]) -> uint8x16x2_t {
        let low = Self::load(&[0, sets[0], sets[1], sets[0] | sets[1]]);
        uint8x16x2_t(low.bytes(), low.or(Self::splat(sets[2])).bytes())
    }

    #[inline(always)]
    fn unions(self, table: &uint8x16x2_t) -> Self {
        // SAFETY: the CPU has NEON.
        Self::from_bytes(unsafe { vqtbl2q_u8(*table, self.word_bytes(8)) })
    }
}
