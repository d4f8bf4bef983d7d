//! Work on threads of its own, while Python goes on and listens for Ctrl-C.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use hedgewalk::Host;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

const BETWEEN_LOOKS: Duration = Duration::from_millis(50);
/// How long interrupted work is waited for. After that it ends unseen, and writes nothing.
const GRACE: Duration = Duration::from_millis(500);
/// As much as the command line's main thread has.
const STACK: usize = 8 << 20;

/// Each call has a new pool, since one that was shared would hang in a forked process.
pub fn interruptibly<R: Send + 'static>(
    py: Python,
    host: Host,
    threads: usize,
    work: impl FnOnce(Host) -> R + Send + 'static,
) -> PyResult<R> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK).build();
    let pool =
        pool.map_err(|error| PyRuntimeError::new_err(format!("cannot start threads: {error}")))?;
    let is_stopped = Arc::new(AtomicBool::new(false));
    let flag = Arc::clone(&is_stopped);
    let host = host.cancel_when(move || flag.load(Ordering::Relaxed));
    let (sender, receiver) = mpsc::channel();
    thread::Builder::new().spawn(move || _ = sender.send(pool.install(|| work(host))))?;
    let receiver = Mutex::new(receiver);
    let wait = |time| py.detach(|| receiver.lock().expect("one thread waits").recv_timeout(time));
    loop {
        match wait(BETWEEN_LOOKS) {
            Ok(result) => return Ok(result),
            Err(RecvTimeoutError::Disconnected) => {
                return Err(PyRuntimeError::new_err("hedgewalk failed by a fault of its own"));
            }
            Err(RecvTimeoutError::Timeout) => py.check_signals().inspect_err(|_| {
                is_stopped.store(true, Ordering::Relaxed);
                _ = wait(GRACE);
            })?,
        }
    }
}
