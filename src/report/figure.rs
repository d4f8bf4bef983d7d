//! The single figures of a report, for a table with a line for each of many reports.

use std::sync::Arc;

use serde::ser::{Serialize, SerializeMap, Serializer};

use super::json::Named;
use crate::number::Quantity;

/// A key of the JSON, and the name within it if it has several figures.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Key(pub(super) &'static str, pub(super) Option<Arc<str>>);

#[derive(Clone, Debug)]
pub(super) struct Figure {
    pub(super) key: Key,
    pub(super) value: Quantity,
    /// The request is about it, while the others came along.
    pub(super) is_asked: bool,
}

impl Key {
    /// As in `cost`, or else the key itself.
    pub(super) fn name(&self) -> &str {
        self.1.as_deref().unwrap_or(self.0)
    }

    /// As in `expected_rewards.cost`.
    pub(super) fn path(&self) -> String {
        self.1.as_ref().map_or(self.0.to_owned(), |name| format!("{}.{name}", self.0))
    }

    /// As in `expected cost`.
    pub(super) fn words(&self) -> String {
        match (self.0, &self.1) {
            ("expected_rewards", Some(name)) => format!("expected {name}"),
            ("long_run_rewards", Some(name)) => format!("long-run {name}"),
            ("quantiles", Some(share)) => format!("quantile {share}"),
            ("after", Some(state)) => format!("chance of being in {state}"),
            (_, Some(name)) => name.to_string(),
            ("reach_probability", _) => "chance of arriving".to_owned(),
            ("within", _) => "chance of arriving in time".to_owned(),
            ("share_in", _) => "long-run share".to_owned(),
            (key, _) => key.replace('_', " "),
        }
    }
}

#[derive(Default)]
pub(super) struct FigureList(pub(super) Vec<Figure>);

impl FigureList {
    pub(super) fn add(&mut self, key: &'static str, value: Option<&Quantity>, is_asked: bool) {
        self.0.extend(value.map(|value| Figure {
            key: Key(key, None),
            value: value.clone(),
            is_asked,
        }));
    }

    pub(super) fn add_each<'a>(
        &mut self,
        key: &'static str,
        values: impl IntoIterator<Item = (&'a String, &'a Quantity)>,
        is_asked: bool,
    ) {
        let named = values
            .into_iter()
            .map(|(name, value)| (Key(key, Some(name.as_str().into())), value.clone()));
        self.0.extend(named.map(|(key, value)| Figure { key, value, is_asked }));
    }

    /// The best column of rewards, and all by name if there are several.
    pub(super) fn add_rewards(
        &mut self,
        [one, several]: [&'static str; 2],
        best: &Option<Option<Quantity>>,
        all: &Option<Named<Option<Quantity>>>,
    ) {
        self.add(one, best.as_ref().and_then(Option::as_ref), all.is_none());
        let all = all.iter().flat_map(|all| &all.0);
        self.add_each(several, all.filter_map(|(name, total)| Some((name, total.as_ref()?))), true);
    }
}

/// Figures under their keys, as a report has them.
#[derive(Debug)]
pub(super) struct ByKey(pub(super) Vec<(Key, Quantity)>);

impl ByKey {
    pub(super) fn get(&self, key: &Key) -> Option<&Quantity> {
        self.0.iter().find(|(own, _)| own == key).map(|(_, figure)| figure)
    }
}

impl Serialize for ByKey {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        for alike in self.0.chunk_by(|one, next| one.0.0 == next.0.0) {
            match alike {
                [(Key(key, None), value)] => map.serialize_entry(key, value)?,
                _ => {
                    let named = alike.iter().map(|(key, value)| (key.name().to_owned(), value));
                    map.serialize_entry(alike[0].0.0, &named.collect::<Named<_>>())?;
                }
            }
        }
        map.end()
    }
}
