//! Locking, for every module that shares state between threads.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// A panic fails its whole run anyway, so a poisoned lock needs no handling of its own.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
