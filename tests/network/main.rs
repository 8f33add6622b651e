//! The rules of Network and its checkers, through the public library.

mod checkers;
mod generators;
mod position;
mod reference;
#[path = "../support/mod.rs"]
mod support;
