//! How figures, names and error bounds are serialised.

use std::collections::BTreeSet;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::format::Format;
use crate::maze::{Inlets, Rule, Stay};
use crate::message::Warning;
use crate::number::{Number, Quantity, rounded_up};

/// Whether figures go to the Python package, which takes each with its bound, and none as text.
pub(super) fn is_for_python(serializer: &impl Serializer) -> bool {
    cfg!(feature = "python") && !serializer.is_human_readable()
}

/// As a string, since many do not fit a double.
impl Serialize for Quantity {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match is_for_python(&serializer) {
            true => serializer.serialize_bytes(&self.to_bytes()),
            false => serializer.collect_str(&format_args!("{self:#}")),
        }
    }
}

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match is_for_python(&serializer) && self.bulk() == 0 {
            true => Quantity::exact(self.to_fraction()).serialize(serializer),
            false => serializer.collect_str(self),
        }
    }
}

macro_rules! written_as_they_print {
    ($($kind:ty),*) => {$(
        impl Serialize for $kind {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }
    )*};
}

macro_rules! read_as_they_parse {
    ($($kind:ty),*) => {$(
        impl<'de> Deserialize<'de> for $kind {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
            }
        }
    )*};
}

written_as_they_print!(Format, Inlets, Rule, Warning);
read_as_they_parse!(Format, Inlets, Number, Rule);

/// Values by name. It is an object whose keys keep their order.
#[derive(Debug)]
pub(super) struct Named<T = Quantity>(pub(super) Vec<(String, T)>);

impl<T> FromIterator<(String, T)> for Named<T> {
    fn from_iter<I: IntoIterator<Item = (String, T)>>(entries: I) -> Self {
        Self(entries.into_iter().collect())
    }
}

impl<T: Serialize> Serialize for Named<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}

impl Named {
    pub(super) fn figures(&self) -> impl Iterator<Item = &Quantity> {
        self.0.iter().map(|(_, figure)| figure)
    }
}

/// The names that a user has listed, each once, since they become the keys of an object.
pub(super) fn distinct<'a>(names: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut seen = BTreeSet::new();
    names.map(str::trim).filter(|name| seen.insert(*name)).collect()
}

/// One value, under a key that depends on the model. It is to be flattened.
#[derive(Debug)]
pub(super) struct Keyed<T = Quantity>(pub(super) &'static str, pub(super) T);

impl<T: Serialize> Serialize for Keyed<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map([(self.0, &self.1)])
    }
}

/// The loosest error bound under each key of a report.
#[derive(Debug, Default)]
pub(super) struct Bounds(Vec<(&'static str, f64)>);

impl Bounds {
    /// With a bound for `key`, unless it has no figure.
    pub(super) fn of<'a>(
        mut self,
        key: &'static str,
        figures: impl IntoIterator<Item = &'a Quantity>,
    ) -> Self {
        let loosest = figures.into_iter().map(Quantity::error_bound).reduce(f64::max);
        self.0.extend(loosest.map(|bound| (key, bound)));
        self
    }

    pub(super) fn of_times<'a>(self, times: impl IntoIterator<Item = &'a Times> + Clone) -> Self {
        self.of(
            "estimated_seconds",
            times.clone().into_iter().map(|times| &times.estimated_seconds),
        )
        .of("estimated_game_years", times.into_iter().map(|times| &times.estimated_game_years))
    }

    pub(super) fn get(&self, key: &str) -> Option<f64> {
        self.0.iter().find(|(known, _)| *known == key).map(|&(_, bound)| bound)
    }
}

impl Serialize for Bounds {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|&(key, bound)| (key, rounded_up(bound, 3))))
    }
}

/// A guest's mean stay.
#[derive(Debug, Serialize)]
pub(super) struct Times {
    estimated_seconds: Quantity,
    estimated_game_years: Quantity,
}

impl From<&Stay> for Times {
    fn from(stay: &Stay) -> Self {
        Self { estimated_seconds: stay.seconds(), estimated_game_years: stay.game_years() }
    }
}
