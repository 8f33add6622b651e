//! `list`, `bench`, `replay`, `report`, `diff` and `completions`.

mod formats;
mod measuring;
#[cfg(unix)]
mod outside_programs;
mod support;
