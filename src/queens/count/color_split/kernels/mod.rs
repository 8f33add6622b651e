//! The vector kernels: listing placements, and the two ways to join lists.

mod count;
mod generate;
mod matrix;
mod sift;
mod slabs;
mod stream;
mod tree;
mod words;

pub(super) use count::Counter;
pub(super) use generate::{Generator, Listing};
pub(super) use matrix::{Matrix, Weights};
pub(super) use sift::Sifter;
pub(super) use slabs::Slabs;
pub(super) use stream::Stream;
pub(super) use tree::Tree;
pub(super) use words::{Layout, MAX_TAGS, Pile};

/// Words that start on a cache line, so that no vector straddles two.
#[derive(Default)]
struct Aligned(Vec<u32>);

impl Aligned {
    const LINE_WORDS: usize = 16;

    fn zeroed(len: usize) -> Aligned {
        Aligned(vec![0; len + Self::LINE_WORDS])
    }

    fn start(&self) -> usize {
        self.0.as_ptr().addr().wrapping_neg() / size_of::<u32>() % Self::LINE_WORDS
    }

    /// Makes room for `len` words, which then hold anything.
    fn reserve(&mut self, len: usize) {
        if self.0.len() < len + Self::LINE_WORDS {
            // Free the old words first, so that both never count towards the peak.
            self.0 = Vec::new();
            *self = Aligned::zeroed(len);
        }
    }

    #[inline(always)]
    fn words(&self) -> &[u32] {
        &self.0[self.start()..]
    }

    #[inline(always)]
    fn words_mut(&mut self) -> &mut [u32] {
        let start = self.start();
        &mut self.0[start..]
    }
}
