//! Compiling a closure once for each SIMD back end, and running the version that the CPU supports.
//!
//! Network's code names no vector type. It still gains from the instructions that a back end turns
//! on (POPCNT and BMI for bitboards), and from what the compiler vectorizes by itself.

use crate::simd::{self, Kernel, Simd, Vector};

/// A closure as a [`Kernel`] that ignores its vector type.
struct Closure<F>(F);

impl<R, F: FnOnce() -> R> Kernel for Closure<F> {
    type Output = R;

    #[inline(always)]
    fn run<V: Vector>(self) -> R {
        self.0()
    }
}

/// Runs `kernel` with the instructions of `simd`.
///
/// Only inlined code gets them, so mark `kernel`, and all that it calls, `#[inline(always)]`.
#[inline(always)]
pub(super) fn dispatch<R>(simd: Simd, kernel: impl FnOnce() -> R) -> R {
    simd::dispatch(simd, Closure(kernel))
}
