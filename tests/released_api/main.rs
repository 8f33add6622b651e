//! A program written against the public API of release 0.1.0, as an outside crate would be.
//!
//! It uses every public item. If it stops compiling or passing, a user's program has broken too:
//! mend the library, and leave these tests as they are.

mod context;
mod errors;
mod network;
mod own_workload;
mod queens;
mod signatures;
mod traits;
