//! A buffer of words that starts on a cache line.

/// Words that start on a cache line, so that no vector straddles two lines.
#[derive(Default)]
pub(super) struct AlignedWords(Vec<u32>);

impl AlignedWords {
    /// The words in a 64-byte cache line.
    const LINE_WORDS: usize = 16;

    pub(super) fn zeroed(len: usize) -> AlignedWords {
        AlignedWords(vec![0; len + Self::LINE_WORDS])
    }

    /// The index of the first word that is on a cache line.
    fn start(&self) -> usize {
        self.0.as_ptr().addr().wrapping_neg() / size_of::<u32>() % Self::LINE_WORDS
    }

    /// Makes room for `len` words. Their values are then unspecified.
    pub(super) fn reserve(&mut self, len: usize) {
        if self.0.len() < len + Self::LINE_WORDS {
            // Free the old words first, so that both never count towards the peak.
            self.0 = Vec::new();
            *self = AlignedWords::zeroed(len);
        }
    }

    /// Makes room for `len` words, and keeps those that it has.
    #[inline(always)]
    pub(super) fn grow(&mut self, len: usize) {
        if self.0.len() < len + Self::LINE_WORDS {
            let mut larger = AlignedWords::zeroed(len + len / 4);
            let old = self.0.len().saturating_sub(Self::LINE_WORDS);
            larger.words_mut()[..old]
                .copy_from_slice(self.0.get(self.start()..).map_or(&[], |words| &words[..old]));
            *self = larger;
        }
    }

    #[inline(always)]
    pub(super) fn words(&self) -> &[u32] {
        &self.0[self.start()..]
    }

    #[inline(always)]
    pub(super) fn words_mut(&mut self) -> &mut [u32] {
        let start = self.start();
        &mut self.0[start..]
    }
}
