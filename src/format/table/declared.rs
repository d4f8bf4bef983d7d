//! What the user says that a table holds.

use std::collections::BTreeSet;
use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use crate::chain::composed;
use crate::error::{Error, Result};
use crate::message::{Message, quoted};

/// What the lines of a log are. It is parsed from the name given with each variant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Records {
    /// `steps`: the log has an even step, and a longer interval is a missed observation.
    Steps,
    /// `order`: times only order the lines, and each line is a step.
    Order,
    /// `events`: each line is a change at its own time, from which rates are fitted.
    Events,
    /// `visits`: each line is the state that was found at a time, with any changes in between unseen.
    Visits,
}

/// The unit of rates that are fitted to dates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Per {
    /// 60 minutes.
    Hour,
    /// 24 hours.
    Day,
    /// Seven days.
    Week,
    /// A twelfth of a year.
    Month,
    /// 365.25 days.
    Year,
}

impl Records {
    pub(crate) fn give_rates(self) -> bool {
        matches!(self, Self::Events | Self::Visits)
    }
}

impl Per {
    pub(super) fn seconds(self) -> u32 {
        [3600, 86_400, 604_800, 2_629_800, 31_557_600][self as usize]
    }

    pub(super) fn name(self) -> &'static str {
        ["hour", "day", "week", "month", "year"][self as usize]
    }
}

impl FromStr for Records {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.to_lowercase().as_str() {
            "steps" => Ok(Self::Steps),
            "order" => Ok(Self::Order),
            "events" => Ok(Self::Events),
            "visits" => Ok(Self::Visits),
            _ => Err(Error::usage(format!(
                "{} is no kind of log; use steps or order, or events or visits",
                quoted(text)
            ))),
        }
    }
}

/// What a column is used for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::format) enum Role {
    Id,
    Time,
    State,
    /// A panel's states, oldest first.
    Steps,
    Path,
    From,
    Action,
    To,
    Value,
    Count,
    /// A mean time, which is 1 over a rate.
    Mean,
    /// The counts of paths that ended in one way each.
    Endings,
}

const ROLES: [(Role, &str); 12] = [
    (Role::From, "from"),
    (Role::To, "to"),
    (Role::Value, "value"),
    (Role::Count, "count"),
    (Role::Mean, "mean"),
    (Role::Action, "action"),
    (Role::Id, "id"),
    (Role::Time, "time"),
    (Role::State, "state"),
    (Role::Steps, "steps"),
    (Role::Path, "path"),
    (Role::Endings, "endings"),
];

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(ROLES.iter().find(|(role, _)| role == self).map_or("", |(_, name)| name))
    }
}

/// The settings about a table, as they were typed.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Declared {
    pub(crate) columns: Option<String>,
    pub(crate) filter: Option<String>,
    pub(crate) dates: Option<String>,
    pub(crate) missing: Option<String>,
    pub(crate) records: Option<Records>,
    /// For a fit of rates.
    pub(crate) per: Option<Per>,
    pub(crate) closed: Option<String>,
    pub(crate) censored: Vec<String>,
    pub(crate) exact_entries: Vec<String>,
    pub(crate) allowed: Option<Vec<(String, String)>>,
    /// The names that its formulas may use, and the file that their errors name.
    pub(crate) parameters: BTreeSet<String>,
    pub(crate) file: Option<PathBuf>,
    /// Its values are for a decision process, so a line may name an action.
    pub(crate) has_actions: bool,
}

impl Declared {
    /// For a file that is no list, and so has no columns to name.
    pub(in crate::format) fn refuse_columns(&self) -> Result<()> {
        match self.columns {
            Some(_) => {
                Err(Error::usage("{columns} applies to a table with a list in it; leave it out"))
            }
            None => Ok(()),
        }
    }

    /// Each role with its heading, or with several that are joined by colons.
    pub(super) fn roles(&self) -> Result<Vec<(Role, String)>> {
        let mut roles = Vec::new();
        for (name, headings) in pairs("{columns}", self.columns.as_deref())? {
            let known = ROLES.iter().find(|(_, known)| name.eq_ignore_ascii_case(known));
            let refuse = |fault| Err(Error::usage(Message::of("{columns}").and(fault)));
            let Some(&(role, _)) = known else {
                let names = ROLES.map(|(_, name)| name).join(", ");
                return refuse(format!(
                    " has no role {}; write ROLE=HEADING with {names}",
                    quoted(&name)
                ));
            };
            if roles.iter().any(|(earlier, _)| *earlier == role) {
                return refuse(format!(" names the role {role} twice; keep one"));
            }
            roles.push((role, headings));
        }
        Ok(roles)
    }

    /// Each heading with a value that its lines may have.
    pub(super) fn conditions(&self) -> Result<Vec<(String, String)>> {
        pairs("{where}", self.filter.as_deref())
    }
}

/// The pairs of `a=b,c=d`. A comma that no `=` follows is part of a value.
fn pairs(setting: &'static str, text: Option<&str>) -> Result<Vec<(String, String)>> {
    let mut pairs: Vec<(String, String)> = Vec::new();
    for part in text.map(composed).iter().flat_map(|text| text.split(',')) {
        match (part.split_once('='), pairs.last_mut()) {
            (Some((name, value)), _) => pairs.push((name.trim().to_owned(), value.to_owned())),
            (None, Some((_, value))) => *value += &format!(",{part}"),
            (None, None) => {
                let fault = format!(" takes pairs such as a=b, and {} is none", quoted(part));
                return Err(Error::usage(Message::of(setting).and(fault)));
            }
        }
    }
    Ok(pairs.into_iter().map(|(name, value)| (name, value.trim().to_owned())).collect())
}
