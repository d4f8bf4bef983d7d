//! Exact numbers by their places in a pool. A model has few distinct ones, so each sum or product is
//! worked out once.

use foldhash::{HashMap, HashMapExt};

use crate::chain::builder::check_digits;
use crate::error::Result;
use crate::language::Amount;
use crate::language::state::Field;
use crate::language::syntax::Arithmetic;
use crate::number::{Fraction, Number};

/// Past this many entries, a pool or a memo is forgotten.
pub(in crate::language) const MOST_REMEMBERED: usize = 1 << 19;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::language) struct Pooled(u32);

impl Pooled {
    pub(in crate::language) const ZERO: Self = Self(0);
    pub(in crate::language) const ONE: Self = Self(1);
}

pub(in crate::language) struct Pool {
    numbers: Vec<Number>,
    /// With their radii, which show when a sum has cancelled.
    amounts: Vec<Amount>,
    places: HashMap<(Fraction, Option<i64>), Pooled>,
    results: HashMap<(Arithmetic, Pooled, Pooled), Pooled>,
    /// The digits of the huge ones.
    bulk: usize,
    /// Whether one of them stands for an irrational number.
    pub(in crate::language) is_rounded: bool,
}

impl Pool {
    pub(in crate::language) fn new() -> Self {
        Self {
            numbers: vec![Number::ZERO, Number::ONE],
            amounts: vec![0.into(), 1.into()],
            places: [((Fraction::ZERO, None), Pooled::ZERO), ((Fraction::ONE, None), Pooled::ONE)]
                .into_iter()
                .collect(),
            results: HashMap::new(),
            bulk: 0,
            is_rounded: false,
        }
    }

    pub(in crate::language) fn is_full(&self) -> bool {
        self.numbers.len().max(self.results.len()) > MOST_REMEMBERED
    }

    #[inline(always)]
    pub(in crate::language) fn get(&self, number: Pooled) -> &Number {
        &self.numbers[number.0 as usize]
    }

    pub(in crate::language) fn add(&mut self, amount: &Amount) -> Result<Pooled> {
        self.is_rounded |= amount.exactly().is_none();
        let value = amount.precisely()?;
        let key = (value.clone(), amount.size_of_radius());
        if let Some(&known) = self.places.get(&key) {
            return Ok(known);
        }
        let (number, place) = (Number::compact(value.clone()), Pooled(self.numbers.len() as u32));
        self.bulk += number.bulk();
        check_digits(self.bulk)?;
        self.places.insert(key, place);
        self.amounts.push(amount.clone());
        self.numbers.push(number);
        Ok(place)
    }

    #[inline(always)]
    pub(in crate::language) fn plus(&mut self, left: Pooled, right: Pooled) -> Result<Pooled> {
        match (left, right) {
            (Pooled::ZERO, other) | (other, Pooled::ZERO) => Ok(other),
            _ => self.apply(Arithmetic::Plus, left, right),
        }
    }

    #[inline(always)]
    pub(in crate::language) fn times(&mut self, left: Pooled, right: Pooled) -> Result<Pooled> {
        match (left, right) {
            (Pooled::ONE, other) | (other, Pooled::ONE) => Ok(other),
            _ => self.apply(Arithmetic::Times, left, right),
        }
    }

    pub(in crate::language) fn over(&mut self, left: Pooled, right: Pooled) -> Result<Pooled> {
        self.apply(Arithmetic::Over, left, right)
    }

    #[inline]
    fn apply(&mut self, operation: Arithmetic, left: Pooled, right: Pooled) -> Result<Pooled> {
        match self.results.get(&(operation, left, right)) {
            Some(&known) => Ok(known),
            None => self.work_out(operation, left, right),
        }
    }

    #[cold]
    fn work_out(&mut self, operation: Arithmetic, left: Pooled, right: Pooled) -> Result<Pooled> {
        let [one, other] = [left, right].map(|side| &self.amounts[side.0 as usize]);
        let result = self.add(&one.apply(operation, other)?)?;
        self.results.insert((operation, left, right), result);
        Ok(result)
    }
}

/// What some terms came to, by the values of the variables that they read.
pub(in crate::language) struct Memo<T> {
    /// Nothing is remembered if their values do not fit a key.
    fields: Option<Vec<Field>>,
    last: Option<(u128, T)>,
    known: HashMap<u128, T>,
}

impl<T: Copy> Memo<T> {
    pub(in crate::language) fn new(mut fields: Vec<Field>) -> Self {
        fields.sort_unstable();
        fields.dedup();
        let fits = fields.iter().map(Field::bits).sum::<u32>() <= u128::BITS;
        Self { fields: fits.then_some(fields), last: None, known: HashMap::new() }
    }

    #[inline(always)]
    pub(in crate::language) fn get(
        &mut self,
        words: &[u64],
        find: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let Some(fields) = &self.fields else { return find() };
        let key = fields
            .iter()
            .fold(0, |key, field| key << field.bits() | u128::from(field.offset(words)));
        if let Some((_, value)) = self.last.filter(|&(last, _)| last == key) {
            return Ok(value);
        }
        let value = match self.known.get(&key) {
            Some(&value) => value,
            None => {
                let value = find()?;
                self.known.insert(key, value);
                value
            }
        };
        self.last = Some((key, value));
        Ok(value)
    }
}
