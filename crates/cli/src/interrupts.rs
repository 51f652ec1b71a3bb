//! Puts off Ctrl-C and `kill` while a file is being replaced, so that they leave no half of it behind.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicI32, AtomicUsize};

static DEFERRALS: AtomicUsize = AtomicUsize::new(0);
/// The signal that has come, or 0.
static PENDING: AtomicI32 = AtomicI32::new(0);

/// The process ends when the last of these is dropped, if it has been asked to.
pub struct Deferral(());

pub fn defer() -> Deferral {
    system::listen();
    DEFERRALS.fetch_add(1, SeqCst);
    let deferral = Deferral(());
    if PENDING.load(SeqCst) != 0 {
        // No new file is begun. Another thread is finishing its own, and will end the process.
        drop(deferral);
        loop {
            std::thread::park();
        }
    }
    deferral
}

impl Drop for Deferral {
    fn drop(&mut self) {
        DEFERRALS.fetch_sub(1, SeqCst);
        end_if_due();
    }
}

fn end_if_due() {
    let signal = PENDING.load(SeqCst);
    if signal != 0 && DEFERRALS.load(SeqCst) == 0 {
        system::end(signal);
    }
}

#[cfg(unix)]
#[allow(unsafe_code)]
mod system {
    pub fn listen() {
        static ONCE: std::sync::Once = std::sync::Once::new();
        extern "C" fn note(signal: i32) {
            super::PENDING.store(signal, super::SeqCst);
            super::end_if_due();
        }
        ONCE.call_once(|| {
            for signal in [libc::SIGINT, libc::SIGTERM] {
                // SAFETY: the handler uses only atomics, `signal` and `raise`, which a handler may.
                unsafe {
                    if libc::signal(signal, note as *const () as libc::sighandler_t) == libc::SIG_IGN {
                        libc::signal(signal, libc::SIG_IGN);
                    }
                }
            }
        });
    }

    pub fn end(signal: i32) {
        // SAFETY: it asks for the default action, which ends the process.
        unsafe {
            libc::signal(signal, libc::SIG_DFL);
            libc::raise(signal);
        }
    }
}

#[cfg(not(unix))]
mod system {
    pub fn listen() {}
    pub fn end(_: i32) {}
}
