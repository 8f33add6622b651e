//! The names of the vector back ends, and which of them this CPU has.

use std::fmt;
use std::str::FromStr;

use crate::Error;

/// A vector back end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Simd {
    /// AVX-512 with vector popcount: Ice Lake, Zen 4 and later.
    Avx512,
    /// AVX-512 without vector popcount: Skylake-SP and Cascade Lake.
    Avx512Bw,
    /// AVX2: Haswell, Zen and later.
    Avx2,
    /// NEON, on 64-bit Arm.
    Neon,
    /// Plain Rust, for any CPU.
    Portable,
}

impl Simd {
    /// Fastest first.
    pub(crate) const ALL: [Simd; 5] =
        [Self::Avx512, Self::Avx512Bw, Self::Avx2, Self::Neon, Self::Portable];

    /// The name on the command line and in results.
    pub fn name(self) -> &'static str {
        match self {
            Self::Avx512 => "avx512",
            Self::Avx512Bw => "avx512bw",
            Self::Avx2 => "avx2",
            Self::Neon => "neon",
            Self::Portable => "portable",
        }
    }

    /// The back ends that this CPU can run, fastest first.
    pub fn available() -> impl Iterator<Item = Simd> {
        Self::ALL.into_iter().filter(|simd| simd.is_available())
    }

    /// The fastest back end that this CPU can run.
    pub fn best() -> Simd {
        Self::available().next().unwrap_or(Self::Portable)
    }

    pub(crate) fn is_available(self) -> bool {
        super::is_available(self)
    }

    /// This back end, unless the CPU lacks it.
    pub(crate) fn require(self) -> Result<Simd, Error> {
        if self.is_available() {
            return Ok(self);
        }
        let available: Vec<_> = Self::available().map(Self::name).collect();
        Err(Error::Input(format!("this CPU cannot run {self}; it has: {}", available.join(", "))))
    }
}

impl fmt::Display for Simd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Simd {
    type Err = Error;

    /// Reads a [name](Simd::name), or `auto` for the [best](Simd::best).
    fn from_str(name: &str) -> Result<Self, Error> {
        let named = Self::ALL.into_iter().find(|simd| simd.name() == name);
        named.or((name == "auto").then(Self::best)).ok_or_else(|| {
            let names: Vec<_> = ["auto"].into_iter().chain(Self::ALL.map(Self::name)).collect();
            Error::unknown_name("vector back end", name, &names)
        })
    }
}
