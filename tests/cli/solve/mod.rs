//! `solve` and `verify`.

mod completion;
mod listing;
mod one_solution;
mod verify;
