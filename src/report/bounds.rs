//! The loosest error bound under each key of a report.
//!
//! The bounds are gathered by serialising the findings, so no figure can be forgotten. A field says
//! where its figures are an exception, with `serialize_with`.

use std::fmt;

use serde::ser::{self, Serialize, Serializer};

use crate::message::{Warning, counted};
use crate::number::{Quantity, Wide, rounded_up};

/// A chance below 10 to this power is given as 0, if its bound is looser than that.
const LOG_OF_THE_TINY: f64 = -20.0;
const LOOSEST_OF_THE_TINY: f64 = 1e-4;

const LEFT_OUT: &str = "LeftOut";
const WITHOUT_ZEROS: &str = "WithoutZeros";
const BY_INNER_KEYS: &str = "ByInnerKeys";

/// For figures that are no results of arithmetic, such as a simulation's.
pub(super) fn left_out<S: Serializer>(value: &impl Serialize, to: S) -> Result<S::Ok, S::Error> {
    to.serialize_newtype_struct(LEFT_OUT, value)
}

/// For figures of which a zero has an absolute bound, and no relative one.
pub(super) fn without_zeros<S: Serializer>(
    value: &impl Serialize,
    to: S,
) -> Result<S::Ok, S::Error> {
    to.serialize_newtype_struct(WITHOUT_ZEROS, value)
}

/// For a list of records, whose figures go by the records' own keys.
pub(super) fn by_inner_keys<S: Serializer>(
    value: &impl Serialize,
    to: S,
) -> Result<S::Ok, S::Error> {
    to.serialize_newtype_struct(BY_INNER_KEYS, value)
}

/// Makes 0 of the chances that are so tiny that they have only an absolute bound, and says so. Their
/// table's bound is then that of the others.
pub(super) fn clear_the_faint<'a>(
    chances: impl Iterator<Item = &'a mut Quantity>,
) -> Option<Warning> {
    let is_faint = |chance: &&mut Quantity| {
        chance.error_bound() > LOOSEST_OF_THE_TINY && chance.log10() < LOG_OF_THE_TINY
    };
    let faint = chances.filter(is_faint).map(|chance| *chance = Quantity::rounded(Wide::ZERO, 1.0));
    let count = faint.count();
    (count > 0).then(|| {
        Warning::note(format!(
            "0 stands for {} whose digits were too small to follow; the bound is that of the others",
            counted(count, "chance")
        ))
    })
}

#[derive(Debug, Default)]
pub(super) struct Bounds(Vec<(String, f64)>);

impl Bounds {
    pub(super) fn of(findings: &impl Serialize) -> Self {
        let mut collector = Collector::default();
        findings.serialize(&mut collector).expect("findings are plain data");
        collector.bounds
    }

    pub(super) fn and(mut self, other: Self) -> Self {
        other.0.iter().for_each(|(key, bound)| self.loosen(key, *bound));
        self
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// `None` if the key has no figures, or only exact ones.
    pub(super) fn get(&self, key: &str) -> Option<f64> {
        let (_, bound) = self.0.iter().find(|(known, _)| known == key)?;
        (*bound > 0.0).then_some(*bound)
    }

    fn loosen(&mut self, key: &str, bound: f64) {
        match self.0.iter_mut().rfind(|(known, _)| known == key) {
            Some((_, loosest)) => *loosest = loosest.max(bound),
            None => self.0.push((key.to_owned(), bound)),
        }
    }
}

impl Serialize for Bounds {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, bound)| (key, rounded_up(*bound, 3))))
    }
}

/// A serialiser that looks only at the outermost keys, and at the bytes that are figures.
#[derive(Default)]
struct Collector {
    bounds: Bounds,
    /// The outermost key that it is under.
    key: Option<String>,
    /// The latest text outside any key, which a map's next value goes by.
    text: String,
    skips_zeros: bool,
}

impl Collector {
    fn under(&mut self, key: &str, value: &(impl Serialize + ?Sized)) -> fmt::Result {
        if self.key.is_some() {
            return value.serialize(self);
        }
        self.key = Some(key.to_owned());
        value.serialize(&mut *self)?;
        self.key = None;
        Ok(())
    }
}

fn nothing(_: &mut Collector) {}

/// Methods that ignore their arguments, and give what a function makes of the collector.
macro_rules! ignore {
    ($output:ty = $function:expr; $($method:ident($($input:ty),*))*) => {$(
        fn $method(self, $(_: $input),*) -> Result<$output, fmt::Error> {
            Ok($function(self))
        }
    )*};
}

impl Serializer for &mut Collector {
    type Ok = ();
    type Error = fmt::Error;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    fn is_human_readable(&self) -> bool {
        false
    }

    fn serialize_bytes(self, figure: &[u8]) -> fmt::Result {
        let is_zero = || Quantity::from_bytes(figure).is_some_and(|figure| figure.is_zero());
        if let Some(key) = self.key.as_ref().filter(|_| !(self.skips_zeros && is_zero())) {
            self.bounds.loosen(key, Quantity::bound_in(figure));
        }
        Ok(())
    }

    fn serialize_str(self, text: &str) -> fmt::Result {
        if self.key.is_none() {
            text.clone_into(&mut self.text);
        }
        Ok(())
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> fmt::Result {
        value.serialize(self)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, name: &str, value: &T) -> fmt::Result {
        match name {
            LEFT_OUT => {}
            WITHOUT_ZEROS => {
                self.skips_zeros = true;
                value.serialize(&mut *self)?;
                self.skips_zeros = false;
            }
            BY_INNER_KEYS => {
                let outer = self.key.take();
                value.serialize(&mut *self)?;
                self.key = outer;
            }
            _ => value.serialize(self)?,
        }
        Ok(())
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        _: u32,
        _: &str,
        value: &T,
    ) -> fmt::Result {
        value.serialize(self)
    }

    ignore! { () = nothing;
        serialize_bool(bool) serialize_char(char) serialize_f32(f32) serialize_f64(f64)
        serialize_i8(i8) serialize_i16(i16) serialize_i32(i32) serialize_i64(i64)
        serialize_u8(u8) serialize_u16(u16) serialize_u32(u32) serialize_u64(u64)
        serialize_i128(i128) serialize_u128(u128) serialize_none() serialize_unit()
        serialize_unit_struct(&str) serialize_unit_variant(&str, u32, &str)
    }

    ignore! { Self = std::convert::identity;
        serialize_seq(Option<usize>) serialize_map(Option<usize>) serialize_tuple(usize)
        serialize_struct(&str, usize) serialize_struct_variant(&str, u32, &str, usize)
        serialize_tuple_struct(&str, usize) serialize_tuple_variant(&str, u32, &str, usize)
    }
}

/// Lists and records, whose parts are visited in turn.
macro_rules! compounds {
    ($($kind:ident::$method:ident($($key:ident)?))*) => {$(
        impl ser::$kind for &mut Collector {
            type Ok = ();
            type Error = fmt::Error;

            fn $method<T: Serialize + ?Sized>(&mut self, $($key: &str,)? value: &T) -> fmt::Result {
                match None$(.or(Some($key)))? {
                    Some(key) => self.under(key, value),
                    None => value.serialize(&mut **self),
                }
            }

            ignore! { () = nothing; end() }
        }
    )*};
}

compounds! {
    SerializeSeq::serialize_element()
    SerializeTuple::serialize_element()
    SerializeTupleStruct::serialize_field()
    SerializeTupleVariant::serialize_field()
    SerializeStruct::serialize_field(key)
    SerializeStructVariant::serialize_field(key)
}

impl ser::SerializeMap for &mut Collector {
    type Ok = ();
    type Error = fmt::Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> fmt::Result {
        key.serialize(&mut **self)
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> fmt::Result {
        let key = std::mem::take(&mut self.text);
        self.under(&key, value)
    }

    ignore! { () = nothing; end() }
}
