//! `list`, `bench`, `replay`, `report`, `diff` and `completions`.

mod folders;
mod list;
mod measuring;
mod one_table;
#[cfg(unix)]
mod outside_programs;
mod replay;
mod reports;
mod support;
#[cfg(unix)]
mod suspended;
mod verdicts;
