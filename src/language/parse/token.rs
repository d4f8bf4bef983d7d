//! Cutting a text into tokens. It cannot fail: a stray character is a symbol that no rule expects.

use std::ops::Range;

use winnow::Parser;
use winnow::ascii::{digit0, digit1};
use winnow::combinator::{alt, opt, repeat};
use winnow::error::EmptyError;
use winnow::token::{any, one_of, take_till, take_until, take_while};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Class {
    Word,
    Number,
    Quoted,
    Symbol,
    End,
}

#[derive(Clone, Debug)]
pub(super) struct Token {
    pub(super) class: Class,
    pub(super) range: Range<usize>,
}

type Lexed<T = ()> = Result<T, EmptyError>;

/// The last token is the end, which stands just after the one before it.
pub(super) fn tokens(text: &str) -> Vec<Token> {
    let (mut rest, mut tokens) = (text, Vec::new());
    loop {
        _ = blank(&mut rest);
        let start = text.len() - rest.len();
        let Ok(class) = token(&mut rest) else { break };
        tokens.push(Token { class, range: start..text.len() - rest.len() });
    }
    let end = tokens.last().map_or(0, |last| last.range.end);
    tokens.push(Token { class: Class::End, range: end..end });
    tokens
}

fn blank(text: &mut &str) -> Lexed {
    let space = take_while(1.., char::is_whitespace).void();
    let line_comment = ("//", take_till(0.., '\n')).void();
    let block_comment = ("/*", take_until(0.., "*/"), "*/").void();
    repeat(0.., alt((space, line_comment, block_comment))).parse_next(text)
}

fn token(text: &mut &str) -> Lexed<Class> {
    let is_letter = |c: char| c.is_alphabetic() || c == '_';
    let word = (one_of(is_letter), take_while(0.., |c: char| is_letter(c) || c.is_ascii_digit()));
    alt((
        word.value(Class::Word),
        number.value(Class::Number),
        ('"', take_till(0.., ['"', '\n']), '"').value(Class::Quoted),
        ("/*", take_while(0.., |_| true)).value(Class::Symbol),
        alt(("<=>", "=>", "->", "..", "<=", ">=", "!=")).value(Class::Symbol),
        any.value(Class::Symbol),
    ))
    .parse_next(text)
}

/// A point needs a digit after it, so that `0..5` is a range.
fn number(text: &mut &str) -> Lexed {
    let digits = alt(((digit0, '.', digit1).void(), digit1.void()));
    (digits, opt((one_of(['e', 'E']), opt(one_of(['+', '-'])), digit1))).void().parse_next(text)
}
