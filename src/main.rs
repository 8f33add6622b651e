//! The `queenside` command.

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::{self, Write};
use std::process::{self, ExitCode};

use queenside::Registry;

fn main() -> ExitCode {
    queenside::run_cli(&Registry::standard())
}

/// The system's allocator, but with an error and exit code 2 where Rust would abort.
///
/// Solvers check their large tables against the memory bound before they start. This is for all
/// else that can outgrow a `ulimit`, such as a huge input or a record of every task.
struct ExitWhenFull;

#[global_allocator]
static ALLOCATOR: ExitWhenFull = ExitWhenFull;

// SAFETY: each method passes its call on to `System` unchanged, and none unwinds.
unsafe impl GlobalAlloc for ExitWhenFull {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as the caller promises.
        or_exit(unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as the caller promises.
        or_exit(unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        // SAFETY: as the caller promises.
        or_exit(unsafe { System.realloc(block, layout, new_size) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as the caller promises.
        unsafe { System.dealloc(block, layout) }
    }
}

fn or_exit(block: *mut u8) -> *mut u8 {
    if block.is_null() { exit_out_of_memory() } else { block }
}

/// This allocates nothing.
#[cold]
fn exit_out_of_memory() -> ! {
    // The lock is kept, so that a second thread that runs out does not repeat the message.
    let mut stderr = io::stderr().lock();
    let _ = stderr.write_all(
        b"error: out of memory: this needs more than the machine has, or than `ulimit` allows\n",
    );
    process::exit(2)
}
