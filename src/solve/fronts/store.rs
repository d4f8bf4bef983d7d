//! The one large buffer that holds a factorisation.

use std::ops::{Deref, DerefMut};

use memmap2::MmapMut;

use crate::solve::limits::MAPPED_BUFFER;

/// Doubles, zero at first. A large buffer asks for huge pages: it is written once, and in pages
/// of 4 kB the faults take longer than the arithmetic.
pub(super) enum Store {
    Small(Vec<f64>),
    Large(MmapMut),
}

impl Store {
    pub(super) fn new(length: usize) -> Self {
        let mapped =
            (length >= MAPPED_BUFFER).then(|| MmapMut::map_anon(length * size_of::<f64>()).ok());
        let Some(map) = mapped.flatten() else { return Self::Small(vec![0.0; length]) };
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage); // only advice, which the system may decline
        Self::Large(map)
    }
}

impl Deref for Store {
    type Target = [f64];

    fn deref(&self) -> &[f64] {
        match self {
            Self::Small(doubles) => doubles,
            Self::Large(map) => bytemuck::cast_slice(map),
        }
    }
}

impl DerefMut for Store {
    fn deref_mut(&mut self) -> &mut [f64] {
        match self {
            Self::Small(doubles) => doubles,
            Self::Large(map) => bytemuck::cast_slice_mut(map),
        }
    }
}
