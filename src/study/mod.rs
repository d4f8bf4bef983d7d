//! Work that joins the solver, the simulator and the mazes.

mod agreement;
mod design;
mod estimate;
mod formula;
mod hedges;
mod profile;
mod simulation;
mod sweep;

#[cfg(feature = "editor")]
pub(crate) use design::Pattern;
pub use design::{Design, Search};
pub use estimate::{Estimate, Sampling, Verdict};
pub use formula::{Formula, Term};
#[cfg(feature = "plot")]
pub(crate) use hedges::Change;
pub(crate) use hedges::{Action, Side, leads, single_changes};
pub use profile::{Bin, Profile};
pub use simulation::Simulation;
pub use sweep::Unit;
pub(crate) use sweep::{Series, Sweep, SweepPoint};
