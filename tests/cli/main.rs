//! The `queenside` program, run as a user runs it.
//!
//! These tests are one binary, because each binary costs a link. To run a part of them, name its
//! module: `cargo test --test cli long_count`.

mod bench;
mod driver;
mod long_count;
mod network;
mod platform;
mod schedulers;
mod snapshots;
mod solve;
#[path = "../support/mod.rs"]
mod support;
mod tree;
mod unused_flags;
