//! Signals: the request to stop, and word that a suspended process has been continued.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, LazyLock};

/// From now on, a request to stop calls `handler` on a thread of its own, and no longer ends the
/// process. Such requests are Ctrl-C, `Ctrl-\`, `kill`, and the closing of the terminal.
///
/// A signal that is ignored stays ignored: that is how `nohup` keeps a program alive at logout. So
/// does a handler that a program which embeds this library has set. If no thread can be started,
/// nothing changes.
#[cfg(unix)]
pub(crate) fn on_interrupt(mut handler: impl FnMut() + Send + 'static) {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    use signal_hook::iterator::Signals;

    let stop_signals = [SIGHUP, SIGINT, SIGQUIT, SIGTERM];
    let (is_setting_up, set_up) = std::sync::mpsc::channel::<()>();
    // The thread itself catches the signals, since that cannot be undone if it fails to start.
    let _ = std::thread::Builder::new().name("signals".into()).spawn(move || {
        let signals = Signals::new(stop_signals.into_iter().filter(|&it| has_default_action(it)));
        drop(is_setting_up);
        if let Ok(mut signals) = signals {
            signals.forever().for_each(|_| handler());
        }
    });
    // Nothing is ever sent: this waits for the sender to be dropped.
    let _ = set_up.recv();
}

/// Whether `signal` is neither ignored nor caught.
#[cfg(unix)]
fn has_default_action(signal: libc::c_int) -> bool {
    // SAFETY: all zeros is a valid `sigaction`.
    let mut current: libc::sigaction = unsafe { std::mem::zeroed() };
    // SAFETY: without a new action, the call only writes to `current`.
    unsafe { libc::sigaction(signal, std::ptr::null(), &mut current) };
    current.sa_sigaction == libc::SIG_DFL
}

/// From now on, Ctrl-C and Ctrl-Break call `handler` on a thread of its own, and no longer end the
/// process. If a program that embeds this library has set a handler, that one stays.
#[cfg(windows)]
pub(crate) fn on_interrupt(handler: impl FnMut() + Send + 'static) {
    let _ = ctrlc::set_handler(handler);
}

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
