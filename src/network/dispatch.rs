//! Running a closure with a back end's instructions.
//!
//! Network's code names no vector type. It gains from POPCNT and BMI, and from what the compiler
//! vectorizes by itself.

use crate::simd::{self, Kernel, Simd, Vector};

struct Closure<F>(F);

impl<R, F: FnOnce() -> R> Kernel for Closure<F> {
    type Output = R;

    #[inline(always)]
    fn run<V: Vector>(self) -> R {
        self.0()
    }
}

/// Mark `kernel`, and all that it calls, `#[inline(always)]`.
#[inline(always)]
pub(super) fn dispatch<R>(simd: Simd, kernel: impl FnOnce() -> R) -> R {
    simd::dispatch(simd, Closure(kernel))
}
