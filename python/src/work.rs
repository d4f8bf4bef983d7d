//! Work on threads of its own, while Python goes on and listens for Ctrl-C.

use std::fmt::Display;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use hedgewalk::Host;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::memory::{self, Shortage};

const BETWEEN_LOOKS: Duration = Duration::from_millis(50);
/// How long interrupted work is waited for. After that it ends unseen, and writes nothing.
const GRACE: Duration = Duration::from_millis(500);
/// As much as the command line's main thread has.
const STACK: usize = 8 << 20;

/// Each call has a new pool, since one that was shared would hang in a forked process.
pub fn interruptibly<R: Send + 'static>(
    py: Python,
    threads: usize,
    work: impl FnOnce(Host) -> R + Send + 'static,
) -> PyResult<R> {
    let (shortage, is_stopped) = (Shortage::default(), Arc::new(AtomicBool::new(false)));
    let (watched, flag) = (shortage.clone(), Arc::clone(&is_stopped));
    let host = Host::system().cancel_when(move || flag.load(Ordering::Relaxed));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK);
    let pool = pool.start_handler(move |_| watched.watch_this_thread()).build();
    let pool = pool.map_err(no_threads)?;
    let reserve = memory::set_aside();
    let (sender, receiver) = mpsc::sync_channel(1);
    let worker = thread::Builder::new().spawn(move || _ = sender.send(pool.install(|| work(host))));
    worker.map_err(no_threads)?;
    let receiver = Mutex::new(receiver);
    let wait = |time| py.detach(|| receiver.lock().expect("one thread waits").recv_timeout(time));
    let stop = || {
        is_stopped.store(true, Ordering::Relaxed);
        _ = wait(GRACE);
    };
    loop {
        match wait(BETWEEN_LOOKS) {
            Ok(result) => return Ok(result),
            Err(RecvTimeoutError::Disconnected) => {
                return Err(PyRuntimeError::new_err("hedgewalk failed by a fault of its own"));
            }
            Err(RecvTimeoutError::Timeout) if shortage.has_occurred() => {
                // The other threads must not take the reserve, nor the error need any room before.
                stop();
                drop(reserve);
                return Err(memory::exhausted());
            }
            Err(RecvTimeoutError::Timeout) => py.check_signals().inspect_err(|_| stop())?,
        }
    }
}

/// The system's error is the same whether it lacks memory or allows no more threads.
fn no_threads(cause: impl Display) -> PyErr {
    match memory::room_for::<u8>(8 * STACK) {
        Ok(_) => PyRuntimeError::new_err(format!("cannot start threads: {cause}")),
        Err(error) => error,
    }
}
