//! One call of `run_tasks`, and which call the current thread is working for.
//!
//! When a task fails, the other tasks of its call should stop too, and they learn of it through
//! `Context::check`. But two threads may share a context, and a failure in one thread's call is no
//! business of the other's. So the failure is kept with the call, and not with the context.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

thread_local! {
    static CURRENT: RefCell<Option<Arc<Call>>> = const { RefCell::new(None) };
}

pub(super) struct Call {
    has_failed: AtomicBool,
    /// The call whose task made this call, if a task did.
    parent: Option<Arc<Call>>,
}

impl Call {
    pub(super) fn begin() -> Arc<Call> {
        let parent = CURRENT.with_borrow(Clone::clone);
        Arc::new(Call { has_failed: AtomicBool::new(false), parent })
    }

    pub(super) fn is_nested(&self) -> bool {
        self.parent.is_some()
    }

    pub(super) fn fail(&self) {
        self.has_failed.store(true, Relaxed);
    }

    /// Whether a task of this call, or of one that it is nested in, has failed.
    fn is_cancelled(&self) -> bool {
        let mut calls = std::iter::successors(Some(self), |call| call.parent.as_deref());
        calls.any(|call| call.has_failed.load(Relaxed))
    }
}

/// Whether this thread is running a task of a call that [is cancelled](Call::is_cancelled).
#[inline(never)]
pub(super) fn is_current_cancelled() -> bool {
    CURRENT.with_borrow(|call| call.as_ref().is_some_and(|call| call.is_cancelled()))
}

/// Exchanges this thread's call with `other`. A second swap undoes the first.
#[inline]
pub(super) fn swap_current(other: &mut Option<Arc<Call>>) {
    CURRENT.with_borrow_mut(|current| std::mem::swap(current, other));
}
