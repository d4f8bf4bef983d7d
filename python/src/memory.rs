//! Running out of memory without ending the interpreter.
//!
//! Rust aborts when an allocation fails, and an allocator must not unwind. So a thread of ours that
//! is refused memory says so and sleeps for ever, and the caller raises `MemoryError`. What that
//! thread holds is never freed, so some room is set aside beforehand for the interpreter to go on in.

use std::cell::OnceCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;

thread_local! {
    static WORK: OnceCell<Shortage> = const { OnceCell::new() };
}

/// Whether one piece of work has been refused memory.
#[derive(Clone, Debug, Default)]
pub struct Shortage(Arc<AtomicBool>);

impl Shortage {
    /// From now on, the calling thread gives up if it is refused memory.
    pub fn watch_this_thread(&self) {
        WORK.with(|work| _ = work.set(self.clone()));
    }

    pub fn has_occurred(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// For the allocator. It returns on any other thread, since the interpreter's must not sleep.
#[cfg(target_os = "linux")]
pub extern "C" fn give_up() {
    if let Ok(Some(shortage)) = WORK.try_with(|work| work.get().cloned()) {
        shortage.0.store(true, Ordering::Relaxed);
        loop {
            std::thread::sleep(std::time::Duration::from_secs(3600));
        }
    }
}

/// An empty vector with room for so many items. On the interpreter's thread, whatever may be large
/// is allocated through this.
pub fn room_for<T>(count: usize) -> PyResult<Vec<T>> {
    let mut room = Vec::new();
    room.try_reserve_exact(count).map_err(|_| exhausted())?;
    // Room that is never used would be optimised away.
    Ok(std::hint::black_box(room))
}

/// Addresses that nothing else can take while this is held: at most half of those that are left.
/// They are never touched, so they cost no real memory.
pub fn set_aside() -> Vec<u8> {
    const MOST: usize = 256 << 20;
    let mut sizes = (0..8).map(|halvings| MOST >> halvings);
    let size = sizes.find(|size| room_for::<u8>(2 * size).is_ok());
    room_for(size.unwrap_or(0)).unwrap_or_default()
}

pub fn exhausted() -> PyErr {
    PyMemoryError::new_err("this is past the limit of the memory that the system allows")
}
