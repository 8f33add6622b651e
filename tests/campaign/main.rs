//! `count`, its journals and `estimate`, tested on real processes.

mod count;
#[cfg(unix)]
mod crashes;
mod journal;
mod merge;
mod stored;
mod support;
