//! Work that depends only on a chain's shape, kept for chains that differ only in their numbers.
//!
//! What is taken from the shelf is what would have been worked out, so no answer depends on it.

use std::any::Any;
use std::sync::{Arc, Mutex, PoisonError};

use super::Host;

/// Past so many pieces, the one that has gone unused for longest is dropped.
const MOST_PIECES: usize = 6;
/// The work on fewer states is done again sooner than it is looked for.
const LEAST_STATES: usize = 500;

type Piece = Arc<dyn Any + Send + Sync>;

#[derive(Default)]
pub(super) struct Shelf(Mutex<Vec<Piece>>);

impl Shelf {
    fn put_first(&self, piece: Piece) {
        let mut pieces = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        pieces.retain(|other| !Arc::ptr_eq(other, &piece));
        pieces.insert(0, piece);
        pieces.truncate(MOST_PIECES);
    }
}

impl Host {
    /// This host with a shelf, which its clones share.
    pub(crate) fn sharing(self) -> Self {
        self.with(|parts| _ = parts.shelf.get_or_insert_default())
    }

    /// A piece of work on the shelf that `fits`.
    pub(crate) fn shared<T: Any + Send + Sync>(&self, fits: impl Fn(&T) -> bool) -> Option<Arc<T>> {
        let shelf = self.0.shelf.as_ref()?;
        let pieces = shelf.0.lock().unwrap_or_else(PoisonError::into_inner).clone();
        let mut of_its_kind = pieces.into_iter().filter_map(|piece| piece.downcast::<T>().ok());
        let piece = of_its_kind.find(|piece| fits(piece))?;
        shelf.put_first(piece.clone());
        Some(piece)
    }

    /// Puts the work on so many `states` on the shelf, if there is one.
    pub(crate) fn share<T: Any + Send + Sync>(&self, states: usize, piece: impl FnOnce() -> T) {
        if let Some(shelf) = self.0.shelf.as_ref().filter(|_| states >= LEAST_STATES) {
            shelf.put_first(Arc::new(piece()));
        }
    }
}
