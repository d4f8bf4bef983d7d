//! Parallel loops that are cheap to compile. Each loop that is written with rayon's own iterators
//! brings a copy of its scheduler, and `collect` brings two.

use std::sync::{Mutex, OnceLock};

use rayon::prelude::*;

use crate::error::Result;

/// `work` on each of some large tasks, with the results in order. All calls share one scheduler.
pub(crate) fn map<T: Send, R: Send>(
    tasks: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    let slots: Vec<_> = tasks.into_iter().map(|task| Mutex::new((Some(task), None))).collect();
    run_each(slots.len(), &|index| {
        let (task, result) = &mut *slots[index].lock().expect("one thread has each task");
        *result = task.take().map(&work);
    });
    let result = |slot: Mutex<(_, Option<R>)>| slot.into_inner().ok()?.1;
    slots.into_iter().map(|slot| result(slot).expect("each task has run")).collect()
}

fn run_each(count: usize, task: &(dyn Fn(usize) + Sync)) {
    (0..count).into_par_iter().with_max_len(1).for_each(task);
}

/// `entry(0)` to `entry(count - 1)`, with at least `least` of them in a task.
pub(crate) fn tabulate<T: Send>(
    count: usize,
    least: usize,
    entry: impl Fn(usize) -> T + Send + Sync,
) -> Vec<T> {
    let mut entries = Vec::new();
    (0..count).into_par_iter().with_min_len(least).map(entry).collect_into_vec(&mut entries);
    entries
}

/// The value in `cell`, made now if there is none. It never waits for another thread, whose task
/// may lie below this one on the same stack.
pub(crate) fn kept<T>(cell: &OnceLock<T>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    match cell.get() {
        Some(value) => Ok(value),
        None => make().map(|value| cell.get_or_init(|| value)),
    }
}
