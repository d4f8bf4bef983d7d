//! `formula`: a corridor's closed form.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::page::Page;
use super::run::Run;
use crate::error::Result;
use crate::maze::{Inlets, Rule};
use crate::study::{self, Term};

/// A corridor's expected steps as a closed form in n, with its proof.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[cfg_attr(
    feature = "clap",
    command(after_help = "Examples:
  hedgewalk formula
  hedgewalk formula --inlets left,both --rule openrct2")
)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Formula {
    /// The corridor's inlets, one cell each: a list of left, right, both and none.
    #[cfg_attr(feature = "clap", arg(long, value_name = "PATTERN", default_value_t))]
    pub inlets: Inlets,
    /// How guests choose their way: rct2, openrct2 or uniform.
    #[cfg_attr(feature = "clap", arg(long, default_value_t))]
    pub rule: Rule,
}

#[derive(Debug, Serialize)]
pub(super) struct Findings {
    formula: String,
    terms: Vec<Term>,
    proof: Vec<String>,
    inlets: Inlets,
    rule: Rule,
}

impl Formula {
    pub(super) fn find(&self, run: &mut Run) -> Result<Findings> {
        run.stage("deriving");
        let (formula, Self { inlets, rule }) =
            (study::Formula::derive(&self.inlets, self.rule)?, self.clone());
        let (terms, proof) = (formula.terms().to_vec(), formula.proof().to_vec());
        Ok(Findings { formula: formula.to_string(), terms, proof, inlets, rule })
    }
}

impl Findings {
    pub(super) fn write(&self, page: &mut Page) -> fmt::Result {
        let Self { formula, proof, inlets, rule, .. } = self;
        writeln!(page, "Expected steps: {formula}")?;
        writeln!(page, "for n repeats of the inlets {inlets} under the {rule} rule.\n\nProof")?;
        let lines = textwrap::Options::new(92)
            .break_words(false)
            .word_splitter(textwrap::WordSplitter::NoHyphenation);
        (1..).zip(proof).try_for_each(|(number, step)| {
            writeln!(page, "{number}. {}", textwrap::wrap(step, &lines).join("\n   "))
        })
    }
}
