//! Plain Rust: an array of 4 lanes, which the compiler vectorizes where it can.

use super::{Kernel, Vector};

const LANES: usize = 4;

#[inline(never)]
pub(super) fn run<K: Kernel>(kernel: K) -> K::Output {
    kernel.run::<Portable>()
}

#[derive(Clone, Copy)]
struct Portable([u32; LANES]);

impl Portable {
    #[inline(always)]
    fn map(self, f: impl Fn(u32) -> u32) -> Self {
        let [a, b, c, d] = self.0;
        Self([f(a), f(b), f(c), f(d)])
    }

    #[inline(always)]
    fn zip(self, other: Self, f: impl Fn(u32, u32) -> u32) -> Self {
        let (a, b) = (self.0, other.0);
        Self([f(a[0], b[0]), f(a[1], b[1]), f(a[2], b[2]), f(a[3], b[3])])
    }
}

impl Vector for Portable {
    const LANES: usize = LANES;
    const INDEX_BITS: usize = 6;
    /// A tally is in bytes that gain up to 8.
    const TALLY_LIMIT: usize = 0xff / 8;
    type Unions = [u32; 64];

    #[inline(always)]
    fn splat(value: u32) -> Self {
        Self([value; LANES])
    }

    #[inline(always)]
    fn load(words: &[u32]) -> Self {
        Self(*words.first_chunk().expect("a whole vector"))
    }

    #[inline(always)]
    fn store(self, words: &mut [u32]) {
        words[..LANES].copy_from_slice(&self.0);
    }

    #[inline(always)]
    fn store_selected(self, mask: u32, words: &mut [u32]) {
        // Store every lane, and move on only past those that are selected: no branch to predict.
        let (words, mut slot) = (&mut words[..LANES], 0);
        for lane in 0..LANES {
            words[slot] = self.0[lane];
            slot += (mask >> lane & 1) as usize;
        }
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        self.zip(other, |a, b| a & b)
    }

    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        self.zip(other, |a, b| a & !b)
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        self.zip(other, |a, b| a | b)
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        self.zip(other, |a, b| a ^ b)
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self.zip(other, u32::wrapping_add)
    }

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self.zip(other, u32::wrapping_sub)
    }

    #[inline(always)]
    fn shl(self, bits: u32) -> Self {
        self.map(|lane| lane << bits)
    }

    #[inline(always)]
    fn shr(self, bits: u32) -> Self {
        self.map(|lane| lane >> bits)
    }

    #[inline(always)]
    fn zeros(self) -> u32 {
        let [a, b, c, d] = self.map(|lane| u32::from(lane == 0)).0;
        a | b << 1 | c << 2 | d << 3
    }

    #[inline(always)]
    fn bit_index(self) -> Self {
        self.map(u32::trailing_zeros)
    }

    #[inline(always)]
    fn select(self, table: &[u32; 32]) -> Self {
        self.map(|lane| table[lane as usize % 32])
    }

    #[inline(always)]
    fn interleave(self, other: Self) -> [Self; 2] {
        let (a, b) = (self.0, other.0);
        [Self([a[0], b[0], a[1], b[1]]), Self([a[2], b[2], a[3], b[3]])]
    }

    #[inline(always)]
    fn tally(self, bits: Self) -> Self {
        let pairs = bits.sub(bits.shr(1).and(Self::splat(0x5555_5555)));
        let nibbles =
            pairs.and(Self::splat(0x3333_3333)).add(pairs.shr(2).and(Self::splat(0x3333_3333)));
        self.add(nibbles.add(nibbles.shr(4)).and(Self::splat(0x0f0f_0f0f)))
    }

    #[inline(always)]
    fn tallied(self) -> [Self; 2] {
        let even_bytes = Self::splat(0x00ff_00ff);
        let halves = self.and(even_bytes).add(self.shr(8).and(even_bytes));
        [halves.and(Self::splat(0xffff)), halves.shr(16)]
    }

    #[inline(always)]
    fn tabulate_unions(sets: &[u32]) -> [u32; 64] {
        let mut table = [0; 64];
        for (bit, set) in sets[..Self::INDEX_BITS].iter().enumerate() {
            for subset in 0..1 << bit {
                table[subset + (1 << bit)] = table[subset] | set;
            }
        }
        table
    }

    #[inline(always)]
    fn unions(self, table: &[u32; 64]) -> Self {
        self.map(|lane| table[lane as usize % 64])
    }
}
