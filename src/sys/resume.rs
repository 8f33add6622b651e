//! Learning that the process was stopped, as by Ctrl-Z, and has been continued.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};

/// Whether the process was continued since the last call. The first call begins to listen.
/// Windows sends no word of it.
pub(crate) fn was_continued() -> bool {
    static CONTINUED: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| {
        let flag = Arc::default();
        // This fails only for a signal that cannot be caught.
        #[cfg(unix)]
        let _ = signal_hook::flag::register(libc::SIGCONT, Arc::clone(&flag));
        flag
    });
    CONTINUED.swap(false, SeqCst)
}
