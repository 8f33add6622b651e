//! The counters of a system on which we cannot read them.

/// No value of this type can be made.
#[derive(Clone, Copy)]
pub(crate) enum Counters {}

impl Counters {
    pub(crate) fn hardware() -> Result<Counters, String> {
        Err("they are read only on Linux, on x86-64 and Arm64".into())
    }

    pub(crate) fn count<T>(self, _work: impl FnOnce() -> T) -> (T, Option<[u64; 3]>) {
        match self {}
    }
}
