//! All that the page in `web/` asks. Its requests change with that page, and are no stable interface.
//!
//! The page keeps a maze as its drawing, and sends that with each request. Replies hold figures in
//! the words of the command line, and places as shares of a chart, so the page only draws.

mod corridor;
mod curve;
mod improve;
mod open;
mod plan;
mod stroll;
mod survey;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

use super::run::Run;
use crate::error::Result;
use crate::host::Host;
use crate::message::Remedy;

/// Joins each request to the function that answers it, and to its reply.
macro_rules! requests {
    ($($name:ident($request:ty) => $find:path, $reply:ty;)*) => {
        #[derive(Debug, Deserialize)]
        #[serde(tag = "ask", rename_all = "snake_case")]
        enum Asked {
            $($name($request),)*
        }

        #[derive(Debug, Serialize)]
        #[serde(untagged)]
        enum Found {
            $($name(Box<$reply>),)*
        }

        impl Asked {
            fn find(&self, run: &mut Run) -> Result<Found> {
                Ok(match self {
                    $(Self::$name(request) => Found::$name(Box::new($find(request, run)?)),)*
                })
            }
        }
    };
}

requests! {
    Begin(plan::Begin) => plan::Begin::find, plan::Plan;
    Change(plan::Change) => plan::Change::find, plan::Plan;
    Open(open::Open) => open::Open::find, open::Opened;
    Follow(open::Follow) => open::Follow::find, plan::Plan;
    Save(open::Save) => open::Save::find, Vec<u8>;
    Survey(survey::Survey) => survey::Survey::find, survey::Figures;
    Curve(plan::Draft) => curve::chart, curve::Chart;
    Stroll(stroll::Stroll) => stroll::Stroll::find, stroll::Crowd;
    Advise(plan::Draft) => improve::advise, [Vec<improve::Advice>; 2];
    Search(improve::Search) => improve::Search::find, improve::Round;
    Corridor(corridor::Corridor) => corridor::Corridor::plan, plan::Plan;
    Passage(corridor::Corridor) => corridor::Corridor::figures, corridor::Figures;
    Growth(corridor::Corridor) => corridor::Corridor::growth, corridor::Chart;
}

/// An object whose key `ask` says what is wanted.
#[derive(Debug, Deserialize)]
pub struct Request(Asked);

/// Either `found` or `fault`, and the `warnings`.
#[derive(Debug, Serialize)]
pub struct Reply {
    found: Option<Found>,
    fault: Option<String>,
    warnings: Vec<String>,
}

impl Request {
    /// A file to open is the host's, under the name that the request gives.
    pub fn answer(&self, host: &Host) -> Reply {
        let answered =
            Run::new(host).and_then(|mut run| Ok((self.0.find(&mut run)?, run.warnings)));
        match answered {
            Ok((found, warnings)) => {
                let warnings = warnings.iter().map(|warning| warning.spelled(spell)).collect();
                Reply { found: Some(found), fault: None, warnings }
            }
            Err(error) => {
                Reply { found: None, fault: Some(error.spelled(spell)), warnings: Vec::new() }
            }
        }
    }
}

/// As the page's control, or else as what only the command line can do.
fn spell(remedy: Remedy) -> String {
    match remedy {
        Remedy::Setting("aim") => "the aim".to_owned(),
        Remedy::Setting("is_free") => "“May move the doors and change the plot”".to_owned(),
        Remedy::Setting("from") => "the Entrance tool".to_owned(),
        Remedy::Setting("to") => "the Exit tool".to_owned(),
        other => format!("the command line's {other}"),
    }
}
