//! What `solve` sets beside the answer for a maze.

use hedgewalk::maze::{Guest, Rule};
use hedgewalk::{Answer, Quantity};

use super::Args;
use crate::cli::Outcome;
use crate::cli::console::{tell, with_progress};
use crate::cli::question::Walker;

pub struct Comparison {
    pub rule: Rule,
    pub other_rule: Rule,
    /// The expected steps under the other rule, unless they could not be found.
    pub other_steps: Option<Quantity>,
    pub shortest_path: Option<usize>,
}

impl Comparison {
    pub fn new(args: &Args, guest: &Guest, answer: &Answer) -> Outcome<Self> {
        let rule = guest.rule();
        let other_rule = if rule == Rule::Rct2 { Rule::OpenRct2 } else { Rule::Rct2 };
        let other = Walker::Guest(Guest::new(guest.maze(), other_rule, &args.question.in_maze()?)?);
        let question = args.question(&other)?;
        // A figure that nobody asked for must not cost them the answer.
        let other_steps = with_progress("solving for the other rule", |_| question.solve())
            .inspect_err(|error| tell("note", format!("no answer under {other_rule}: {error}")))
            .map(|answer| answer.expected_steps().clone())
            .ok();
        Ok(Self { rule, other_rule, other_steps, shortest_path: guest.shortest_path(answer) })
    }
}
