//! Vector code that is written once, without `unsafe`, and runs on any CPU.
//!
//! A *back end* is one instruction set's implementation of the [`Vector`] trait, in a file of its
//! own; [`Simd`] names them. A [`Kernel`] is a computation that is generic over that trait, and
//! [`dispatch()`] runs the copy of it that was compiled for the chosen back end. `Operations` in
//! `tests.rs` is a small kernel, and `queens/count/frontier.rs` a complete one.
//!
//! An instruction that the CPU lacks is undefined behavior, yet the methods of `Vector` are safe.
//! That holds because each vector type is private to its file. The only way to get one is through
//! `dispatch`, which first checks that the CPU has the back end.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod choice;
mod dispatch;
#[cfg(all(target_arch = "aarch64", target_endian = "little"))]
mod neon;
mod portable;
#[cfg(test)]
mod tests;
mod vector;

pub use choice::Simd;
pub(crate) use dispatch::{dispatch, lanes};
pub(crate) use vector::{Kernel, MAX_LANES, Vector};
