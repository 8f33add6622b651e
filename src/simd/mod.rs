//! CPU detection, and vector operations with a file per instruction set.

mod choice;

pub use choice::Simd;
