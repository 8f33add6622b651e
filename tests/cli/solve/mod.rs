//! `solve` and `verify`.

mod completion;
mod listing;
mod notation;
mod one_solution;
mod verify;
