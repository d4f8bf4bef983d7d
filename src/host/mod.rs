//! What a run needs from outside: files, a listener, a way to be stopped, memory and a clock.

mod disk;
mod files;
mod held;
mod memory;
mod shelf;

use std::fmt;
use std::panic::AssertUnwindSafe;
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

pub(crate) use self::disk::Output;
use self::files::Files;
pub(crate) use self::files::STANDARD;
pub use self::held::{InMemoryTable, Values};
use self::shelf::Shelf;
use crate::error::{Error, Result};
use crate::message::Warning;

/// What a run tells its [`Host`] as it goes.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// It has begun a stage, such as `reading` or `solving`.
    Stage(&'a str),
    /// This share of the stage is done, from 0 to 1. Not every stage can tell.
    Progress(f64),
    /// It has found so many states of a model, and cannot tell how many are to come.
    States(usize),
    /// It has a warning, which its report will hold too.
    Warning(&'a Warning),
}

/// The world as a [request](crate::report) sees it. Clones are cheap, and share written files.
///
/// ```
/// use hedgewalk::Host;
/// use hedgewalk::report::{Convert, Model};
///
/// let host = Host::in_memory().with_file("maze.txt", "#S.E#");
/// let mut request = Convert::default();
/// (request.model, request.output) = (Model::file("maze.txt"), Some("maze.csv".into()));
/// request.run(&host)?;
/// assert!(host.file("maze.csv").is_some());
/// # Ok::<(), hedgewalk::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Host(Arc<Parts>);

#[derive(Clone, Default)]
struct Parts {
    files: Files,
    memory: Option<u64>,
    shelf: Option<Arc<Shelf>>,
    listener: Option<Callback<Listener>>,
    is_cancelled: Option<Callback<dyn Fn() -> bool + Send + Sync>>,
    clock: Option<Callback<dyn Fn() -> Duration + Send + Sync>>,
}

type Listener = dyn Fn(Event) + Send + Sync;
/// Public types hold a host, and stay unwind safe: a callback's state is its owner's concern.
type Callback<F> = Arc<AssertUnwindSafe<Box<F>>>;

impl Host {
    /// This computer's disk, free memory and clock. The file `-` is standard input or output.
    pub fn system() -> Self {
        Self::disk().with(|parts| parts.files.has_standard_streams = true)
    }

    /// A host without a disk. It reads what [`Host::with_file`] gave it, and keeps what is written.
    pub fn in_memory() -> Self {
        Self::disk().with(|parts| parts.files.written = Some(Arc::default()))
    }

    /// For the functions that take a path and no host.
    pub(crate) fn disk() -> Self {
        Self(Arc::default())
    }

    /// Tells `listener` of every [`Event`], from any thread.
    pub fn on_event(self, listener: impl Fn(Event) + Send + Sync + 'static) -> Self {
        self.with(|parts| parts.listener = Some(Arc::new(AssertUnwindSafe(Box::new(listener)))))
    }

    /// Asks `test` between pieces of work, from any thread. Once it is true, the run ends with
    /// [`ErrorKind::Cancelled`](crate::ErrorKind::Cancelled) and writes nothing.
    pub fn cancel_when(self, test: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        self.with(|parts| parts.is_cancelled = Some(Arc::new(AssertUnwindSafe(Box::new(test)))))
    }

    /// Refuses factors of more than this many bytes, instead of asking the system what is free.
    pub fn memory(self, bytes: u64) -> Self {
        self.with(|parts| parts.memory = Some(bytes))
    }

    /// Takes the time since any fixed moment from `clock`. Only a timed search looks at it.
    pub fn clock(self, clock: impl Fn() -> Duration + Send + Sync + 'static) -> Self {
        self.with(|parts| parts.clock = Some(Arc::new(AssertUnwindSafe(Box::new(clock)))))
    }

    fn with(mut self, change: impl FnOnce(&mut Parts)) -> Self {
        change(Arc::make_mut(&mut self.0));
        self
    }

    pub(crate) fn tell(&self, event: Event) {
        self.0.listener.iter().for_each(|listener| (listener.0)(event));
    }

    pub(crate) fn progress(&self, share: f64) {
        self.tell(Event::Progress(share));
    }

    /// The host of a piece of the work, whose progress is that of the whole `from` one share `to`
    /// another.
    pub(crate) fn part(&self, from: f64, to: f64) -> Self {
        let whole = self.clone();
        self.clone().on_event(move |event| match event {
            Event::Progress(share) => whole.progress(from + share * (to - from)),
            other => whole.tell(other),
        })
    }

    /// This host, with a further listener for its progress.
    pub(crate) fn also_telling(&self, listener: impl Fn(f64) + Send + Sync + 'static) -> Self {
        let host = self.clone();
        self.clone().on_event(move |event| {
            if let Event::Progress(share) = event {
                listener(share);
            }
            host.tell(event);
        })
    }

    /// Fails once the work has been cancelled.
    pub(crate) fn check_cancelled(&self) -> Result<()> {
        match self.0.is_cancelled.as_ref().is_some_and(|test| (test.0)()) {
            true => Err(Error::cancelled()),
            false => Ok(()),
        }
    }

    pub(crate) fn now(&self) -> Duration {
        static FIRST_LOOK: LazyLock<Instant> = LazyLock::new(Instant::now);
        self.0.clock.as_ref().map_or_else(|| FIRST_LOOK.elapsed(), |clock| (clock.0)())
    }

    /// Fails if `bytes` more would not fit. `what` is the subject of "... would take 30 GB".
    pub(crate) fn ensure_room(&self, bytes: f64, what: &str) -> Result<()> {
        /// Requests below this are granted without asking the system.
        const NEGLIGIBLE: f64 = 64e6;
        let free = match self.0.memory {
            Some(budget) => budget as f64,
            None if bytes < NEGLIGIBLE => NEGLIGIBLE,
            None => memory::free_bytes() as f64,
        };
        if bytes <= free {
            return Ok(());
        }
        let size = |bytes: f64| match bytes {
            1e9.. => format!("{:.1} GB", bytes / 1e9),
            _ => format!("{:.1} MB", bytes / 1e6),
        };
        let (needed, free) = (size(bytes), size(free));
        Err(Error::limit(format!(
            "{what} would take {needed}, past the limit of {free} of free memory"
        )))
    }
}

impl fmt::Debug for Host {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Host").field("memory", &self.0.memory).finish_non_exhaustive()
    }
}
