//! A model's declarations.

use std::sync::Arc;

use super::token::Class;
use super::{Context, Parser};
use crate::error::Result;
use crate::language::syntax::{
    Assignment, Body, Branch, Command, Constant, Definitions, Domain, Earner, Model, ModelType,
    Module, RewardItem, RewardStructure, Type, Variable,
};
use crate::language::{Source, Span};

impl Model {
    pub(crate) fn parse(source: &Arc<Source>) -> Result<Self> {
        Parser::new(source, Context::Model)?.model()
    }
}

fn model_type(word: &str) -> Option<ModelType> {
    match word {
        "dtmc" | "probabilistic" => Some(ModelType::Dtmc),
        "ctmc" | "stochastic" => Some(ModelType::Ctmc),
        "mdp" | "nondeterministic" => Some(ModelType::Mdp),
        _ => None,
    }
}

/// What a keyword begins, if we do not read that.
fn beyond_the_subset(word: &str) -> Option<&'static str> {
    Some(match word {
        "pta" | "popta" => "timed automata (pta), which have clocks, are",
        "clock" | "invariant" => "clocks and their invariants are",
        "pomdp" | "observable" | "observables" => "models with observables (pomdp) are",
        "smg" | "csg" | "tptg" | "player" => "games with several players are",
        "idtmc" | "imdp" | "ipomdp" => "models with intervals are",
        "ctmdp" | "ma" => "decision processes in continuous time (ctmdp, ma) are",
        "lts" => "transition systems without chances (lts) are",
        "system" => "system ... endsystem is",
        _ => return None,
    })
}

impl Parser<'_> {
    fn model(&mut self) -> Result<Model> {
        let (mut kind, mut initial, mut definitions) = (None, None, Definitions::default());
        let (mut globals, mut modules, mut rewards) = (Vec::new(), Vec::new(), Vec::new());
        while self.class() != Class::End {
            let keyword = self.here();
            if let Some(declared) = model_type(&self.peek().to_lowercase()) {
                self.at += 1;
                if kind.replace(declared).is_some() {
                    return Err(keyword.invalid("the model has a type already; keep one"));
                }
            } else if self.accept("init") {
                if initial.replace(self.expression()?).is_some() {
                    return Err(keyword.invalid("this is a second init block; join them with |"));
                }
                self.expect("endinit")?;
            } else if self.accept("global") {
                globals.push(self.variable()?);
            } else if self.accept("module") {
                modules.push(self.module()?);
            } else if self.accept("rewards") {
                rewards.push(self.rewards()?);
            } else if !self.definition(&mut definitions)? {
                self.refuse_keyword()?;
                return Err(self.expected("module, const, formula, label, rewards, global or init"));
            }
        }
        if modules.is_empty() {
            return Err(self.expected("a module"));
        }
        let kind = kind.unwrap_or(ModelType::Mdp);
        Ok(Model { kind, definitions, globals, modules, rewards, initial })
    }

    fn refuse_keyword(&self) -> Result<()> {
        beyond_the_subset(self.peek()).map_or(Ok(()), |what| Err(self.unsupported(what)))
    }

    /// Takes a constant, a formula or a label, if one is next.
    pub(super) fn definition(&mut self, definitions: &mut Definitions) -> Result<bool> {
        // `rate` and `prob` are the older spellings of `const double`.
        let is_older = matches!(self.peek(), "rate" | "prob") && matches!(self.ahead(2), "=" | ";");
        if is_older || self.peek() == "const" {
            self.at += 1;
            definitions.constants.push(self.constant(is_older)?);
        } else if self.accept("formula") {
            let name = self.name("the formula's name")?;
            self.expect("=")?;
            definitions.formulas.push((name, self.expression()?));
        } else if self.accept("label") {
            let name = self.quoted_name()?;
            self.expect("=")?;
            definitions.labels.push((name, self.expression()?));
        } else {
            return Ok(false);
        }
        self.end_statement().map(|()| true)
    }

    /// A semicolon is missed where it should stand, and not at whatever comes next.
    fn end_statement(&mut self) -> Result<()> {
        if self.peek() != ";" && self.starts_a_line(self.at) {
            return Err(self.since(self.at - 1).invalid("expected ';' after this"));
        }
        self.expect(";").map(drop)
    }

    fn constant(&mut self, is_double: bool) -> Result<Constant> {
        let kind = if is_double || self.accept("double") {
            Type::Double
        } else if self.accept("bool") {
            Type::Bool
        } else {
            self.accept("int");
            Type::Int
        };
        let name = self.name("the constant's name")?;
        let value = self.accept("=").then(|| self.expression()).transpose()?;
        Ok(Constant { name, kind, value })
    }

    fn variable(&mut self) -> Result<Variable> {
        let name = self.name("a variable's name")?;
        self.expect(":")?;
        let domain = if self.accept("bool") {
            Domain::Bool
        } else if self.accept("int") {
            Domain::Unbounded
        } else if self.accept("[") {
            let low = self.expression()?;
            self.expect("..")?;
            let high = self.expression()?;
            self.expect("]")?;
            Domain::Range([low, high].into())
        } else {
            self.refuse_keyword()?;
            return Err(self.expected("a range such as [0..9], bool or int"));
        };
        let initial = self.accept("init").then(|| self.expression()).transpose()?;
        self.end_statement()?;
        Ok(Variable { name, domain, initial })
    }

    fn module(&mut self) -> Result<Module> {
        let name = self.name("the module's name")?;
        let body = if self.accept("=") { self.renaming()? } else { self.body()? };
        self.expect("endmodule")?;
        Ok(Module { name, body })
    }

    fn renaming(&mut self) -> Result<Body> {
        let base = self.name("the module to copy")?;
        self.expect("[")?;
        let pairs = self.list(|parser| {
            let old = parser.name("a name to replace")?;
            parser.expect("=")?;
            Ok([old, parser.name("its new name")?])
        })?;
        self.expect("]")?;
        Ok(Body::Renamed { base, pairs })
    }

    fn body(&mut self) -> Result<Body> {
        let (mut variables, mut commands) = (Vec::new(), Vec::new());
        while self.peek() != "endmodule" {
            if self.peek() == "[" {
                commands.push(self.command()?);
            } else if self.is_name() && self.ahead(1) == ":" {
                variables.push(self.variable()?);
            } else {
                self.refuse_keyword()?;
                return Err(
                    self.expected("a variable, a command that begins with [], or endmodule")
                );
            }
        }
        Ok(Body::Own { variables, commands })
    }

    /// `[name]` or `[]`.
    fn action(&mut self) -> Result<Option<Span>> {
        self.expect("[")?;
        let action = self.is_name().then(|| self.advance());
        self.expect("]").map(|_| action)
    }

    fn command(&mut self) -> Result<Command> {
        let action = self.action()?;
        let guard = self.expression()?;
        self.expect("->")?;
        let start = self.at;
        let mut branches = vec![self.branch()?];
        while self.accept("+") {
            branches.push(self.branch()?);
        }
        let span = self.since(start);
        self.end_statement()?;
        Ok(Command { action, guard, branches, span })
    }

    fn branch(&mut self) -> Result<Branch> {
        if self.peek() == "[" {
            return Err(self.unsupported("intervals of probabilities are"));
        }
        let is_bare = (self.peek() == "true" && self.ahead(1) != "?") || self.ahead(2) == "'";
        let weight = (!is_bare).then(|| self.expression()).transpose()?;
        if let Some(weight) = weight.as_ref().filter(|_| !self.accept(":")) {
            let fault = "expected an update such as (x'=1), or a weight with ':' after it";
            return Err(weight.span.invalid(fault));
        }
        let mut assignments = Vec::new();
        if !self.accept("true") {
            assignments.push(self.assignment()?);
            while self.accept("&") {
                assignments.push(self.assignment()?);
            }
        }
        Ok(Branch { weight, assignments })
    }

    fn assignment(&mut self) -> Result<Assignment> {
        let start = self.at;
        if self.peek() != "(" || self.ahead(2) != "'" {
            return Err(self.expected("an update in brackets and with a prime, such as (x'=1)"));
        }
        self.at += 1;
        let variable = self.name("a variable")?;
        self.at += 1;
        self.expect("=")?;
        let value = self.expression()?;
        self.expect(")")?;
        Ok(Assignment { variable, value, span: self.since(start) })
    }

    fn rewards(&mut self) -> Result<RewardStructure> {
        let name = (self.class() == Class::Quoted).then(|| self.quoted_name()).transpose()?;
        let mut items = Vec::new();
        while !self.accept("endrewards") {
            if self.class() == Class::End || matches!(self.peek(), "rewards" | "label" | "module") {
                return Err(self.expected("'endrewards'"));
            }
            let earner =
                if self.peek() == "[" { Earner::Action(self.action()?) } else { Earner::State };
            let guard = self.expression()?;
            self.expect(":")?;
            items.push(RewardItem { earner, guard, value: self.expression()? });
            self.end_statement()?;
        }
        Ok(RewardStructure { name, items })
    }
}
