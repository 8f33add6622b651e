//! Catching the request to stop.

/// From now on, Ctrl-C and SIGTERM call `handler` on a thread of its own, and no longer end the
/// process.
///
/// A process has one handler. If it has one already, as a program that embeds this library may,
/// that one stays.
pub(crate) fn on_interrupt(handler: impl FnMut() + Send + 'static) {
    let _ = ctrlc::set_handler(handler);
}
