//! PRISM's explicit files: `.tra`, `.lab`, `.srew`, `.trew`, and all of them in one `.pexp`.

mod read;
mod section;
mod write;

pub(in crate::format) use read::are_counts;
pub(super) use read::{labels, numbered_rewards, read, reward};
pub(super) use section::Section;
pub(super) use write::parts;
pub(in crate::format) use write::write;
