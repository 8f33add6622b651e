//! Boards as text: the formats that we write, and all that we read.

mod write;

pub(crate) use write::{Format, Writer};
