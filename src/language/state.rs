//! States, packed into as few words as their variables need.

use std::cmp::Ordering;
use std::fmt::Write;
use std::ops::Range;

use crate::error::{Error, ErrorKind};
use crate::message::Message;

/// Where a variable's value stands, as its distance from the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Field {
    word: u32,
    shift: u32,
    mask: u64,
    pub(super) low: i64,
    pub(super) high: i64,
}

impl Field {
    #[inline(always)]
    pub(super) fn offset(&self, words: &[u64]) -> u64 {
        (words[self.word as usize] >> self.shift) & self.mask
    }

    #[inline(always)]
    pub(super) fn get(&self, words: &[u64]) -> i64 {
        self.low.wrapping_add_unsigned(self.offset(words))
    }

    /// For a value in the range.
    #[inline(always)]
    pub(super) fn set(&self, words: &mut [u64], value: i64) {
        let word = &mut words[self.word as usize];
        *word = (*word & !(self.mask << self.shift)) | (value.abs_diff(self.low) << self.shift);
    }

    /// In each of some states that stand in a row.
    #[inline(always)]
    pub(super) fn set_in_each(&self, states: &mut [u64], width: usize, value: i64) {
        let mut first = 0;
        while first < states.len() {
            self.set(&mut states[first..], value);
            first += width;
        }
    }

    pub(super) fn bits(&self) -> u32 {
        self.mask.count_ones()
    }

    pub(super) fn is_unbounded(&self) -> bool {
        (self.low, self.high) == (i64::MIN, i64::MAX)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Variable {
    pub(super) name: String,
    pub(super) field: Field,
    pub(super) is_bool: bool,
}

/// The variables of a model. Their fields ascend, and none straddles two words.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Layout {
    pub(super) variables: Vec<Variable>,
}

impl Layout {
    pub(super) fn add(&mut self, name: &str, low: i64, high: i64, is_bool: bool) -> &Variable {
        let mask = u64::MAX >> high.abs_diff(low).max(1).leading_zeros();
        let (word, shift) = match self.variables.last().map(|last| last.field) {
            None => (0, 0),
            Some(last) if last.shift + last.bits() + mask.count_ones() > 64 => (last.word + 1, 0),
            Some(last) => (last.word, last.shift + last.bits()),
        };
        let field = Field { word, shift, mask, low, high };
        self.variables.push(Variable { name: name.to_owned(), field, is_bool });
        &self.variables[self.variables.len() - 1]
    }

    /// The words of one state.
    pub(super) fn width(&self) -> usize {
        self.variables.last().map_or(1, |last| last.field.word as usize + 1)
    }

    /// As in `(k=2,way=1)`.
    pub(super) fn name(&self, words: &[u64]) -> String {
        let mut text = String::from("(");
        for (place, Variable { name, field, is_bool }) in self.variables.iter().enumerate() {
            let comma = if place == 0 { "" } else { "," };
            _ = match is_bool {
                true => write!(text, "{comma}{name}={}", field.get(words) != 0),
                false => write!(text, "{comma}{name}={}", field.get(words)),
            };
        }
        text + ")"
    }

    /// Says in which state an error arose.
    #[cold]
    pub(super) fn blame(&self, words: &[u64], error: Error) -> Error {
        const LONGEST: usize = 2000;
        if self.variables.is_empty() || error.kind() == ErrorKind::Cancelled {
            return error;
        }
        let mut name = self.name(words);
        if let Some((cut, _)) = name.char_indices().nth(LONGEST) {
            name.replace_range(cut.., "…");
        }
        error.reworded(|fault| Message::from(format!("in the state {name}, ")).joined(&fault))
    }
}

/// What a term is evaluated in.
#[derive(Clone, Copy)]
pub(crate) struct State<'a> {
    pub(super) words: &'a [u64],
    /// Its number in the chain, by which labels and the results of operators are looked up.
    pub(super) number: usize,
}

impl State<'_> {
    /// For terms that depend on no state.
    pub(crate) const NONE: Self = Self { words: &[], number: 0 };

    /// So few words are compared sooner than a call to do it returns.
    #[inline(always)]
    pub(super) fn is(&self, words: &[u64]) -> bool {
        self.words.iter().zip(words).all(|(own, other)| own == other)
    }
}

/// States in one arena, by their numbers. Those of a chain without variables have no words.
#[derive(Debug, Default)]
pub(crate) struct States {
    pub(super) layout: Layout,
    pub(super) width: usize,
    words: Vec<u64>,
    count: usize,
}

impl States {
    pub(super) fn new(layout: &Layout) -> Self {
        Self { layout: layout.clone(), width: layout.width(), ..Self::default() }
    }

    pub(crate) fn without_variables(count: usize) -> Self {
        Self { count, ..Self::default() }
    }

    pub(crate) fn count(&self) -> usize {
        self.count
    }

    /// Gives the new state's number.
    #[inline(always)]
    pub(super) fn push(&mut self, words: &[u64]) -> usize {
        words.iter().for_each(|&word| self.words.push(word));
        self.count += 1;
        self.count - 1
    }

    pub(super) fn words_of(&self, numbers: Range<usize>) -> &[u64] {
        &self.words[numbers.start * self.width..numbers.end * self.width]
    }

    pub(crate) fn blame(&self, number: usize, error: Error) -> Error {
        self.layout.blame(self.get(number).words, error)
    }

    #[inline(always)]
    pub(crate) fn get(&self, number: usize) -> State<'_> {
        State { words: &self.words[number * self.width..][..self.width], number }
    }

    pub(super) fn name(&self, number: usize) -> String {
        self.layout.name(self.get(number).words)
    }

    /// The order in which PRISM numbers states: by their variables in turn.
    pub(crate) fn compare(&self, one: usize, other: usize) -> Ordering {
        let values = |number| {
            self.layout.variables.iter().map(move |own| own.field.get(self.get(number).words))
        };
        values(one).cmp(values(other))
    }
}
