//! Models and properties as they are written. Names are not yet looked up, nor types checked.

use std::collections::BTreeSet;

use super::Span;
use crate::chain::Best;
use crate::error::Error;
use crate::number::Fraction;

#[derive(Clone, Debug)]
pub(crate) struct Expr {
    pub(crate) kind: Kind,
    pub(crate) span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum Kind {
    Truth(bool),
    Whole(i64),
    Real(Fraction),
    Name(Span),
    /// A name in quotes: a label, or another property.
    Label(Span),
    Not(Box<Expr>),
    Minus(Box<Expr>),
    /// Operators of one precedence in a row. A long sum is then no deep tree.
    Run(Box<Expr>, Vec<(Infix, Expr)>),
    /// `a ? x : b ? y : z`.
    Cases(Vec<(Expr, Expr)>, Box<Expr>),
    Call(Span, Vec<Expr>),
    Path(Box<Path>),
    Operator(Box<Operator>),
    Filter(Box<Filter>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Infix {
    Implies,
    Iff,
    Or,
    And,
    Relation(Relation),
    Arithmetic(Arithmetic),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Relation {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

/// The operators and the functions of two numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Arithmetic {
    Plus,
    Minus,
    Times,
    Over,
    Power,
    Min,
    Max,
    Mod,
    Log,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ModelType {
    Dtmc,
    Ctmc,
    Mdp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Type {
    Bool,
    Int,
    Double,
}

/// What both models and files of properties can define.
#[derive(Clone, Debug, Default)]
pub(crate) struct Definitions {
    pub(crate) constants: Vec<Constant>,
    pub(crate) formulas: Vec<(Span, Expr)>,
    pub(crate) labels: Vec<(Span, Expr)>,
}

impl Definitions {
    pub(crate) const NONE: Self =
        Self { constants: Vec::new(), formulas: Vec::new(), labels: Vec::new() };

    pub(crate) fn constant_names(&self) -> BTreeSet<String> {
        self.constants.iter().map(|constant| constant.name.text().to_owned()).collect()
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Constant {
    pub(crate) name: Span,
    pub(crate) kind: Type,
    pub(crate) value: Option<Expr>,
}

#[derive(Debug)]
pub(crate) struct Model {
    pub(crate) kind: ModelType,
    pub(crate) definitions: Definitions,
    pub(crate) globals: Vec<Variable>,
    pub(crate) modules: Vec<Module>,
    pub(crate) rewards: Vec<RewardStructure>,
    /// `init ... endinit`.
    pub(crate) initial: Option<Expr>,
}

#[derive(Debug)]
pub(crate) struct Variable {
    pub(crate) name: Span,
    pub(crate) domain: Domain,
    pub(crate) initial: Option<Expr>,
}

#[derive(Debug)]
pub(crate) enum Domain {
    Bool,
    Range(Box<[Expr; 2]>),
    Unbounded,
}

#[derive(Debug)]
pub(crate) struct Module {
    pub(crate) name: Span,
    pub(crate) body: Body,
}

#[derive(Debug)]
pub(crate) enum Body {
    Own {
        variables: Vec<Variable>,
        commands: Vec<Command>,
    },
    /// Each pair has the old name and the new.
    Renamed {
        base: Span,
        pairs: Vec<[Span; 2]>,
    },
}

#[derive(Debug)]
pub(crate) struct Command {
    pub(crate) action: Option<Span>,
    pub(crate) guard: Expr,
    pub(crate) branches: Vec<Branch>,
    /// Of the branches.
    pub(crate) span: Span,
}

#[derive(Debug)]
pub(crate) struct Branch {
    /// It is 1 if none is written.
    pub(crate) weight: Option<Expr>,
    pub(crate) assignments: Vec<Assignment>,
}

#[derive(Debug)]
pub(crate) struct Assignment {
    pub(crate) variable: Span,
    pub(crate) value: Expr,
    pub(crate) span: Span,
}

#[derive(Clone, Debug)]
pub(crate) struct RewardStructure {
    pub(crate) name: Option<Span>,
    pub(crate) items: Vec<RewardItem>,
}

#[derive(Clone, Debug)]
pub(crate) struct RewardItem {
    pub(crate) earner: Earner,
    pub(crate) guard: Expr,
    pub(crate) value: Expr,
}

#[derive(Clone, Debug)]
pub(crate) enum Earner {
    State,
    /// The choices with this action, or those without any.
    Action(Option<Span>),
}

#[derive(Debug, Default)]
pub(crate) struct Properties {
    pub(crate) definitions: Definitions,
    pub(crate) properties: Vec<Property>,
}

#[derive(Debug)]
pub(crate) struct Property {
    pub(crate) name: Option<Span>,
    pub(crate) span: Span,
    /// One that cannot be read does not stop the others.
    pub(crate) expr: Result<Expr, Error>,
}

/// `P`, `R` or `S`.
#[derive(Clone, Debug)]
pub(crate) struct Operator {
    pub(crate) measure: Measure,
    /// Over the strategies of a decision process. A chain has only one.
    pub(crate) best: Option<Best>,
    /// Without one, it asks for the value.
    pub(crate) threshold: Option<(Relation, Expr)>,
}

#[derive(Clone, Debug)]
pub(crate) enum Measure {
    Chance(Expr),
    LongRun(Expr),
    /// The structure is a label for its name, or an expression for its position.
    Reward(Option<Expr>, Earning),
}

#[derive(Clone, Debug)]
pub(crate) enum Earning {
    /// `F`.
    Until(Expr),
    /// `C<=t`, or `C`.
    Cumulative(Option<Expr>),
    /// `I=t`.
    Instant(Expr),
    /// `S`.
    LongRun,
}

#[derive(Clone, Debug)]
pub(crate) struct Path {
    pub(crate) temporal: Temporal,
    pub(crate) window: Window,
    /// The operand before `U`, `W` or `R`.
    pub(crate) left: Option<Expr>,
    pub(crate) right: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Temporal {
    Next,
    Eventually,
    Always,
    Until,
    WeakUntil,
    Release,
}

/// The times that a temporal operator is about.
#[derive(Clone, Debug, Default)]
pub(crate) struct Window {
    pub(crate) from: Option<End>,
    pub(crate) to: Option<End>,
}

#[derive(Clone, Debug)]
pub(crate) struct End {
    pub(crate) time: Expr,
    pub(crate) is_strict: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Filter {
    pub(crate) reduction: Reduction,
    pub(crate) operand: Expr,
    /// Without any, all states.
    pub(crate) states: Option<Expr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reduction {
    Min,
    Max,
    Sum,
    Average,
    Count,
    First,
    State,
    ForAll,
    Exists,
}
