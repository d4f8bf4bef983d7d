//! From text to syntax, by recursive descent.

mod expression;
mod model;
mod property;
mod token;

use std::collections::BTreeSet;
use std::sync::Arc;

use self::token::{Class, Token, tokens};
use super::limits::MOST_TEXT;
use super::operators::FUNCTIONS;
use super::syntax::{Arithmetic, Expr, Infix, Kind};
use super::{Setting, Source, Span};
use crate::error::{Error, Result};
use crate::message::quoted;

/// Which words are operators. In a model, `R` and `F` are names like any other.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Context {
    /// A list of states, in which `init` is a label.
    Selection,
    /// A table's cell, whose writer need not know the language's precedence.
    Cell,
    Model,
    Property,
    Path,
}

struct Parser<'a> {
    source: &'a Arc<Source>,
    tokens: Vec<Token>,
    at: usize,
    nesting: usize,
    context: Context,
    /// In `F<=t (a)`, a name before a bracket calls no function.
    is_in_bound: bool,
}

/// One expression.
pub(super) fn formula(source: &Arc<Source>) -> Result<Expr> {
    let mut parser = Parser::new(source, Context::Cell)?;
    let formula = parser.expression()?;
    parser.finish("an operator").map(|()| formula)
}

/// The words of an expression that are no functions. A number may stand for any text.
pub(super) fn names(span: &Span, kind: &Kind) -> BTreeSet<String> {
    let text = if matches!(kind, Kind::Whole(_) | Kind::Real(_) | Kind::Truth(_)) {
        ""
    } else {
        span.text()
    };
    let words = tokens(text).into_iter().filter(|token| token.class == Class::Word);
    let words = words.filter(|word| {
        !text[word.range.end..].trim_start().starts_with('(')
            || !is_function(&text[word.range.clone()])
    });
    words
        .map(|word| &text[word.range])
        .filter(|word| !matches!(*word, "true" | "false"))
        .map(str::to_owned)
        .collect()
}

fn is_function(word: &str) -> bool {
    word == "func" || FUNCTIONS.contains(&word)
}

/// `NAME=VALUE,...`, where a value may be a range.
pub(super) fn settings(source: &Arc<Source>) -> Result<Vec<Setting>> {
    let mut parser = Parser::new(source, Context::Model)?;
    let settings = parser.list(|parser| {
        let name = parser.name("NAME=VALUE")?;
        parser.expect("=")?;
        // Python and spreadsheets spell the truth values with capitals.
        let (start, word) = (parser.at, parser.peek().to_lowercase());
        match word.parse() {
            Ok(truth) if matches!(parser.ahead(1), "," | "") => {
                parser.advance();
                Ok(Setting { name, parts: vec![parser.node(start, Kind::Truth(truth))] })
            }
            _ => {
                let mut parts = vec![parser.setting_value()?];
                while parser.accept(":") {
                    parts.push(parser.setting_value()?);
                }
                Ok(Setting { name, parts })
            }
        }
    })?;
    parser.finish("a comma").map(|()| settings)
}

/// Conditions with commas between them. Each is an expression, or a state as in `(k=2,way=1)`.
pub(super) fn selection(source: &Arc<Source>) -> Result<Vec<Vec<Expr>>> {
    let mut parser = Parser::new(source, Context::Selection)?;
    let items = parser.list(|parser| {
        let start = parser.at;
        parser.expression().map(|only| vec![only]).or_else(|error| {
            if parser.peek() != "," || parser.text(start) != "(" {
                return Err(error);
            }
            parser.at = start + 1;
            let parts = parser.list(Parser::expression)?;
            parser.expect(")").map(|_| parts)
        })
    })?;
    parser.finish("an operator or a comma").map(|()| items)
}

impl<'a> Parser<'a> {
    fn new(source: &'a Arc<Source>, context: Context) -> Result<Self> {
        if source.text.len() > MOST_TEXT {
            let most = MOST_TEXT / 1_000_000;
            return Err(Error::limit(format!("the text is past the limit of {most} MB for rules")));
        }
        let tokens = tokens(&source.text);
        Ok(Self { source, tokens, at: 0, nesting: 0, context, is_in_bound: false })
    }

    /// It may be a percentage, as a table's number may.
    fn setting_value(&mut self) -> Result<Expr> {
        let (start, value) = (self.at, self.expression()?);
        if !self.accept("%") {
            return Ok(value);
        }
        let hundred = self.node(start, Kind::Whole(100));
        Ok(self.node(
            start,
            Kind::Run(value.into(), vec![(Infix::Arithmetic(Arithmetic::Over), hundred)]),
        ))
    }

    fn token(&self, at: usize) -> &Token {
        &self.tokens[at.min(self.tokens.len() - 1)]
    }

    fn text(&self, at: usize) -> &'a str {
        &self.source.text[self.token(at).range.clone()]
    }

    fn peek(&self) -> &'a str {
        self.text(self.at)
    }

    fn ahead(&self, by: usize) -> &'a str {
        self.text(self.at + by)
    }

    fn class(&self) -> Class {
        self.token(self.at).class
    }

    fn here(&self) -> Span {
        Span::new(self.source, self.token(self.at).range.clone())
    }

    /// From the token at `start` to the last one taken.
    fn since(&self, start: usize) -> Span {
        let last = self.token(self.at.max(start + 1) - 1);
        Span::new(self.source, self.token(start).range.start..last.range.end)
    }

    fn node(&self, start: usize, kind: Kind) -> Expr {
        Expr { kind, span: self.since(start) }
    }

    fn advance(&mut self) -> Span {
        self.at += 1;
        self.since(self.at - 1)
    }

    /// Takes the next token if it is this one.
    fn accept(&mut self, text: &str) -> bool {
        let is_next = self.peek() == text;
        self.at += usize::from(is_next);
        is_next
    }

    fn expect(&mut self, text: &str) -> Result<Span> {
        match self.peek() == text {
            true => Ok(self.advance()),
            false => Err(self.expected(&quoted(text))),
        }
    }

    fn expected(&self, what: &str) -> Error {
        match self.class() {
            Class::End => self.here().invalid(format!("expected {what}, but the text ends")),
            _ => self.here().invalid(format!("expected {what}, but found {}", quoted(self.peek()))),
        }
    }

    /// Refuses by name what the language has and we do not.
    fn unsupported(&self, what: &str) -> Error {
        self.here().invalid(format!("{what} not supported"))
    }

    fn finish(&self, otherwise: &str) -> Result<()> {
        if self.class() == Class::End { Ok(()) } else { Err(self.expected(otherwise)) }
    }

    fn is_name(&self) -> bool {
        const RESERVED: &str = "bool const double endinit endmodule endrewards false formula global \
                                init int label module rewards true";
        let is_label = self.context == Context::Selection && self.peek() == "init";
        is_label
            || (self.class() == Class::Word && !RESERVED.split(' ').any(|word| word == self.peek()))
    }

    fn name(&mut self, what: &str) -> Result<Span> {
        if self.is_name() { Ok(self.advance()) } else { Err(self.expected(what)) }
    }

    /// The name within a pair of quotes.
    fn quoted_name(&mut self) -> Result<Span> {
        let Token { class: Class::Quoted, range } = self.token(self.at).clone() else {
            return Err(self.expected("a name in double quotes"));
        };
        self.at += 1;
        Ok(Span::new(self.source, range.start + 1..range.end - 1))
    }

    /// One or more items with commas between them.
    fn list<T>(&mut self, item: impl Fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.accept(",") {
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn in_context<T>(&mut self, context: Context, parse: fn(&mut Self) -> Result<T>) -> Result<T> {
        let outer = std::mem::replace(&mut self.context, context);
        let parsed = parse(self);
        self.context = outer;
        parsed
    }
}
