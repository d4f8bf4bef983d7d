//! How figures and names are serialised.

use std::collections::BTreeSet;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::bounds;
use crate::error::Error;
use crate::format::{Format, Records};
use crate::maze::{Inlets, Rule, Stay};
use crate::message::Warning;
use crate::number::{Number, Quantity};

/// As a string, since many do not fit a double. A binary format gets bytes with the bound in them.
impl Serialize for Quantity {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match serializer.is_human_readable() {
            true => serializer.collect_str(&format_args!("{self:#}")),
            false => serializer.serialize_bytes(&self.to_bytes()),
        }
    }
}

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match serializer.is_human_readable() || self.bulk() > 0 {
            true => serializer.collect_str(self),
            false => bounds::left_out(&Quantity::exact(self.to_fraction()), serializer),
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

written_as_they_print!(Format, Inlets, Rule, Warning, Error);
read_as_they_parse!(Format, Inlets, Number, Records, Rule);

/// A setting that may be repeated is a list, or one text alone.
pub(super) fn one_or_several<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<String>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "give a text, or a list of texts")]
    enum Texts {
        One(Option<String>),
        Several(Vec<String>),
    }
    Ok(match Texts::deserialize(from)? {
        Texts::One(text) => text.into_iter().collect(),
        Texts::Several(texts) => texts,
    })
}

/// Values by name. It is an object whose keys keep their order.
#[derive(Clone, Debug)]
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
    pub(super) fn pairs(&self) -> impl Iterator<Item = (&String, &Quantity)> {
        self.0.iter().map(|(name, figure)| (name, figure))
    }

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
