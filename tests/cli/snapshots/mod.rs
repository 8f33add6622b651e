//! What programs and scripts rely on, compared with the files in `tests/data/snapshots/`.
//!
//! A line that changes or goes there breaks a user of an earlier release. After a change that is
//! meant, such as a new flag or field, rewrite the files and read their diff:
//!
//! ```text
//! UPDATE_EXPECT=1 cargo test --test cli snapshots
//! ```

mod fields;
mod flags;
mod reports;
mod support;
