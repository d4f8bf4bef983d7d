//! Work that joins the solver, the simulator and the mazes.

mod agreement;
mod design;
mod formula;
mod profile;
mod simulation;
mod sweep;

pub use design::{Design, Search};
pub use formula::{Formula, Term};
pub use profile::{Bin, Profile};
pub use simulation::{Estimate, Sampling, Simulation, Verdict};
pub use sweep::{Sweep, SweepPoint};
