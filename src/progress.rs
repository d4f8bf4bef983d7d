//! Reporting how far long work has come.

/// A callback that long work calls, from any thread, with the share done so far, from 0 to 1.
///
/// Pass `&|_| ()` to ignore it.
pub type Progress<'a> = &'a (dyn Fn(f64) + Sync);
