//! Work that joins the solver, the simulator and the mazes.

mod agreement;
mod derivative;
mod design;
mod draws;
mod estimate;
mod formula;
mod frontier;
mod hedges;
mod profile;
mod simulation;
mod sweep;

pub(crate) use derivative::derivative;
#[cfg(feature = "editor")]
pub(crate) use design::Pattern;
pub use design::{Design, Search};
pub(crate) use draws::{draws, summary};
pub use estimate::{Estimate, Sampling, Verdict};
pub use formula::{Formula, Term};
pub(crate) use frontier::{Standing, standings};
#[cfg(feature = "plot")]
pub(crate) use hedges::Change;
pub(crate) use hedges::{Action, Side, leads, single_changes};
pub use profile::{Bin, Profile};
pub use simulation::Simulation;
pub use sweep::Unit;
pub(crate) use sweep::{Series, Sweep, SweepPoint};
