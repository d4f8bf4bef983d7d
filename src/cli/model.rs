//! MODEL: the flags that say which chain a command is about.

use hedgewalk::Chain;
use hedgewalk::maze::{Corridor, Inlets, Rule};

use super::{Failure, Outcome};

#[derive(clap::Args)]
#[command(next_help_heading = "Model")]
pub struct ModelArgs {
    /// The corridor with N repeats of the inlet pattern
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    corridor: String,

    /// The corridor's inlets, one cell each: a list of left, right, both, none [default: left]
    #[arg(long, value_name = "PATTERN")]
    inlets: Option<String>,

    /// How guests choose their way: rct2 or openrct2 [default: rct2]
    #[arg(long)]
    rule: Option<Rule>,
}

/// What the flags describe.
pub enum Model {
    Corridor(Corridor, Rule),
}

impl ModelArgs {
    pub fn load(&self) -> Outcome<Model> {
        let n = length("--corridor", &self.corridor)?;
        let corridor = Corridor::with_inlets(n, inlets(self.inlets.as_deref())?)?;
        Ok(Model::Corridor(corridor, self.rule.unwrap_or_default()))
    }
}

impl Model {
    pub fn into_chain(self) -> Chain {
        match self {
            Self::Corridor(corridor, rule) => corridor.chain(rule),
        }
    }
}

/// The value of `--inlets`. A wrong one is bad input, not bad usage.
pub fn inlets(pattern: Option<&str>) -> Outcome<Inlets> {
    Ok(pattern.map(str::parse).transpose()?.unwrap_or_default())
}

/// A corridor's length as typed after `flag`.
pub fn length(flag: &str, text: &str) -> Outcome<usize> {
    text.replace('_', "").parse().map_err(|error: std::num::ParseIntError| {
        Failure::Input(match error.kind() {
            std::num::IntErrorKind::PosOverflow => format!("{flag} {text} is far past the limit"),
            _ => format!("{flag} {text} is no length; use a whole number of at least 1"),
        })
    })
}
