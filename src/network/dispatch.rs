//! Running a kernel with the CPU's bit-counting and vector instructions.

use crate::Simd;

#[inline(always)]
pub(super) fn dispatch<R>(_simd: Simd, kernel: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx512vpopcntdq") && is_x86_feature_detected!("avx512vl") {
        #[target_feature(enable = "popcnt,bmi1,bmi2,lzcnt,avx512vl,avx512vpopcntdq")]
        fn with_features<R>(kernel: impl FnOnce() -> R) -> R {
            kernel()
        }
        // SAFETY: the CPU has the features.
        return unsafe { with_features(kernel) };
    }
    kernel()
}
