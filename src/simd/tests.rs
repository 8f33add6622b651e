//! Every operation of every back end that this CPU has, against scalar arithmetic.

use super::{Kernel, MAX_LANES, Simd, Vector, dispatch};

fn lanes<V: Vector>(vector: V) -> Vec<u32> {
    let mut words = vec![0; V::LANES];
    vector.store(&mut words);
    words
}

struct Operations(u64);

impl Kernel for Operations {
    type Output = ();

    fn run<V: Vector>(self) {
        assert!(V::LANES <= MAX_LANES && 30 % V::INDEX_BITS == 0);
        let mut random = oorandom::Rand32::new(self.0);
        let table: [u32; 32] = std::array::from_fn(|_| random.rand_u32());
        let mut word = || if random.rand_range(0..4) == 0 { 0 } else { random.rand_u32() };
        let [a, b]: [Vec<u32>; 2] = [(); 2].map(|()| (0..V::LANES).map(|_| word()).collect());
        let (x, y, shift) = (V::load(&a), V::load(&b), self.0 as u32 % 32);
        let check = |got: V, want: &dyn Fn(u32, u32) -> u32| {
            assert_eq!(lanes(got), a.iter().zip(&b).map(|(&a, &b)| want(a, b)).collect::<Vec<_>>());
        };

        check(x.and(y), &|a, b| a & b);
        check(x.and_not(y), &|a, b| a & !b);
        check(x.or(y), &|a, b| a | b);
        check(x.xor(y), &|a, b| a ^ b);
        check(x.add(y), &u32::wrapping_add);
        check(x.sub(y), &u32::wrapping_sub);
        check(x.mul(y), &u32::wrapping_mul);
        check(x.shl(shift), &|a, _| a << shift);
        check(x.shr(shift), &|a, _| a >> shift);
        check(x.lookup(&table), &|a, _| table[a as usize % 32]);
        let index = x.or(V::splat(1 << 31)).lowest_bit().bit_index();
        check(index, &|a, _| a.trailing_zeros().min(31));
        let picked = |a: u32| (0..V::INDEX_BITS).filter(move |bit| a >> bit & 1 == 1);
        check(x.lookup_union(&V::tabulate_unions(&table)), &|a, _| {
            picked(a).fold(0, |all, bit| all | table[bit])
        });

        let mut counters = V::splat(0).add_popcounts(x);
        check(counters.popcount_sums(), &|a, _| a.count_ones());
        for _ in 1..V::MAX_POPCOUNT_ADDS {
            counters = counters.add_popcounts(V::splat(!0));
        }
        let full = 16 * (V::MAX_POPCOUNT_ADDS as u32 - 1);
        check(counters.popcount_totals()[0], &|a, _| full + (a & 0xffff).count_ones());
        check(counters.popcount_totals()[1], &|a, _| full + (a >> 16).count_ones());

        let interleaved: Vec<u32> = a.iter().zip(&b).flat_map(|(&a, &b)| [a, b]).collect();
        assert_eq!(x.interleave(y).map(lanes).concat(), interleaved);

        let mut halves = vec![0; V::LANES];
        x.store_narrow(&mut halves);
        assert!(halves.into_iter().eq(a.iter().map(|&a| a as u16)));

        let kept: Vec<u32> = a.iter().zip(&b).filter(|(_, b)| **b != 0).map(|(&a, _)| a).collect();
        let mut stored = vec![0; V::LANES];
        x.compress_store(y.nonzero_mask(), &mut stored);
        assert_eq!(stored[..kept.len()], kept);
        assert_eq!(y.zero_mask().count_ones() as usize, V::LANES - kept.len());
    }
}

#[test]
fn vector_operations_match_scalar_ones() {
    for simd in Simd::available() {
        (0..200).for_each(|seed| dispatch(simd, Operations(seed)));
    }
}

#[test]
fn arm_gets_neon_and_refuses_the_x86_back_ends() {
    let is_arm = cfg!(all(target_arch = "aarch64", target_endian = "little"));
    assert_eq!(Simd::best() == Simd::Neon, is_arm);
    let foreign = if is_arm { Simd::Avx2 } else { Simd::Neon };
    assert!(foreign.require().unwrap_err().to_string().contains("portable"));
}
