//! Lets a run go on past a panic, and keeps the shortest input for each kind of panic.

use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::sync::{LazyLock, Mutex};

static LAST_PANIC: Mutex<String> = Mutex::new(String::new());
static SHORTEST: LazyLock<Mutex<HashMap<u64, usize>>> = LazyLock::new(Mutex::default);

static FOLDER: LazyLock<Option<PathBuf>> = LazyLock::new(|| {
    let folder = std::env::var_os("FINDINGS")?;
    panic::set_hook(Box::new(|info| *LAST_PANIC.lock().unwrap() = info.to_string()));
    Some(folder.into())
});

/// Runs `job`. If `FINDINGS` names a folder, a panic leaves its input and message there; if not, it ends the run.
pub fn record<T: AsRef<[u8]> + ?Sized>(input: &T, job: impl FnOnce(&T)) {
    let Some(folder) = &*FOLDER else { return job(input) };
    // The server and the C interfaces catch their own panics, so the hook's message is what tells of one.
    let _ = panic::catch_unwind(AssertUnwindSafe(|| job(input)));
    let (message, bytes) = (std::mem::take(&mut *LAST_PANIC.lock().unwrap()), input.as_ref());
    if message.is_empty() {
        return;
    }
    // The place, and the words that are not names or numbers.
    let (place, text) = message.split_once('\n').unwrap_or_default();
    let words = text.lines().take(1).flat_map(|line| line.split(' '));
    let plain: Vec<_> = words.filter(|word| word.chars().all(|c| c.is_alphabetic() || ",.:;".contains(c))).collect();
    let kind = BuildHasherDefault::<DefaultHasher>::new().hash_one((place, plain));
    let mut shortest = SHORTEST.lock().unwrap();
    if shortest.get(&kind).is_none_or(|&length| bytes.len() < length) {
        shortest.insert(kind, bytes.len());
        let path = folder.join(format!("panic-{:08x}", kind as u32));
        std::fs::write(&path, bytes).and(std::fs::write(path.with_extension("txt"), &message)).unwrap();
    }
}
