//! Puts off Ctrl-C and `kill` while a file is being replaced or a child process runs, so that they leave neither half
//! a file nor a process behind. The program then ends by the same signal.

use std::cell::Cell;
use std::ffi::c_int;
use std::marker::PhantomData;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicI32, AtomicUsize};

/// How many threads hold a [`Deferral`].
static DEFERRING_THREADS: AtomicUsize = AtomicUsize::new(0);
/// The signal that has come, or 0.
static PENDING: AtomicI32 = AtomicI32::new(0);

thread_local! {
    /// How many deferrals this thread holds.
    static DEPTH: Cell<usize> = const { Cell::new(0) };
}

#[cfg(unix)]
const SIGNALS: &[c_int] = &[libc::SIGINT, libc::SIGTERM, libc::SIGHUP, libc::SIGQUIT];
#[cfg(not(unix))]
const SIGNALS: &[c_int] = &[libc::SIGINT, libc::SIGTERM];

/// While any of these exists, a signal to end is only noted. It stays on the thread that made it.
pub struct Deferral(PhantomData<*const ()>);

/// Begins work that must not be cut short. If the program has been asked to end already, this does not return.
pub fn defer() -> Deferral {
    static LISTENING: std::sync::Once = std::sync::Once::new();
    LISTENING.call_once(listen);
    if DEPTH.replace(DEPTH.get() + 1) == 0 {
        DEFERRING_THREADS.fetch_add(1, SeqCst);
        if is_pending() {
            leave();
        }
    }
    Deferral(PhantomData)
}

/// Whether the program is to end as soon as all deferrals are dropped. Whoever waits for long must ask.
pub fn is_pending() -> bool {
    PENDING.load(SeqCst) != 0
}

impl Drop for Deferral {
    fn drop(&mut self) {
        if DEPTH.replace(DEPTH.get() - 1) == 1 {
            leave();
        }
    }
}

fn leave() {
    DEFERRING_THREADS.fetch_sub(1, SeqCst);
    end_if_due();
    // Another thread is finishing its own work, and will end the process.
    while is_pending() {
        std::thread::park();
    }
}

#[allow(unsafe_code)]
fn end_if_due() {
    let signal = PENDING.load(SeqCst);
    if signal != 0 && DEFERRING_THREADS.load(SeqCst) == 0 {
        // SAFETY: it asks for the default action, which ends the process.
        unsafe {
            libc::signal(signal, libc::SIG_DFL);
            libc::raise(signal);
        }
    }
}

#[allow(unsafe_code)]
fn listen() {
    extern "C" fn note(signal: c_int) {
        PENDING.store(signal, SeqCst);
        end_if_due();
    }
    let handle = |signal, handler: extern "C" fn(c_int)| {
        // SAFETY: the handlers use only atomics, `signal` and `raise`, which a handler may.
        unsafe {
            // A signal that is ignored, as under `nohup`, stays so.
            if libc::signal(signal, handler as libc::sighandler_t) == libc::SIG_IGN {
                libc::signal(signal, libc::SIG_IGN);
            }
        }
    };
    SIGNALS.iter().for_each(|&signal| handle(signal, note));
    #[cfg(unix)]
    {
        // Passing `ulimit -f` is then an error of `write`, like a full disk.
        extern "C" fn go_on(_: c_int) {}
        handle(libc::SIGXFSZ, go_on);
    }
}
