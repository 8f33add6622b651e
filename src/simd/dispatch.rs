//! The one place where a kernel is started on a back end.

use super::choice::Simd;
use super::vector::{Kernel, Vector};

/// Runs the copy of `kernel` that is compiled for `simd`.
///
/// Panics if the CPU lacks that back end. A [`Context`](crate::Context) only holds one that it has.
#[inline]
pub(crate) fn dispatch<K: Kernel>(simd: Simd, kernel: K) -> K::Output {
    assert!(simd.is_available(), "this CPU cannot run {simd}");
    match simd {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: the CPU has the features, as asserted above.
        Simd::Avx512 => unsafe { super::avx512::run_with_popcount(kernel) },
        #[cfg(target_arch = "x86_64")]
        // SAFETY: as above.
        Simd::Avx512Bw => unsafe { super::avx512::run_without_popcount(kernel) },
        #[cfg(target_arch = "x86_64")]
        // SAFETY: as above.
        Simd::Avx2 => unsafe { super::avx2::run(kernel) },
        #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
        // SAFETY: as above.
        Simd::Neon => unsafe { super::neon::run(kernel) },
        _ => super::portable::run(kernel),
    }
}

/// How many lanes the vectors of `simd` have, for code that lays data out outside a kernel.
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
