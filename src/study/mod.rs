//! Work that joins the solver, the simulator and the mazes.

mod agreement;
mod design;
mod estimate;
mod formula;
mod profile;
mod simulation;
mod sweep;

pub use design::{Design, Search};
pub use estimate::{Estimate, Sampling, Verdict};
pub use formula::{Formula, Term};
pub use profile::{Bin, Profile};
pub use simulation::Simulation;
pub use sweep::{Sweep, SweepPoint};
