//! What `solve` sets beside the answer for a maze.

use serde::Serialize;

use crate::analysis::query::Mean;
use crate::analysis::{Answer, Question};
use crate::error::Result;
use crate::maze::{Guest, Route, Rule};
use crate::message::{Message, Warning};
use crate::number::Quantity;
use crate::report::run::Run;

#[derive(Debug, Serialize)]
pub(super) struct Comparison {
    rule: Rule,
    pub(super) other_rule: Rule,
    /// `None` if they could not be found.
    pub(super) other_rule_expected_steps: Option<Quantity>,
    pub(super) shortest_path: Option<usize>,
}

impl Comparison {
    pub(super) fn new(
        run: &mut Run,
        guest: &Guest,
        route: &Route,
        question: &Question,
        answer: &Answer,
    ) -> Result<Self> {
        run.stage("solving for the other rule");
        let rule = guest.rule();
        let other_rule = rule.other();
        let other = Guest::new(guest.maze(), other_rule, route)?;
        let solved = question.of(other.chain()).ask(&Mean);
        run.host.check_cancelled()?;
        // A figure that nobody asked for must not cost them the answer.
        let no_answer = Message::from(format!("no answer under {other_rule}: "));
        run.warn(
            solved.as_ref().err().map(|error| Warning::note(no_answer.joined(&error.message()))),
        );
        let other_rule_expected_steps = solved.ok();
        Ok(Self {
            rule,
            other_rule,
            other_rule_expected_steps,
            shortest_path: guest.shortest_path(answer),
        })
    }
}
