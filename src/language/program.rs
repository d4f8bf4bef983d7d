//! A model with its constants known: variables laid out, copies of modules made, commands compiled.

use std::collections::{BTreeMap, BTreeSet};

use super::compile::{Renaming, check_constant};
use super::scope::{Meaning, taken};
use super::state::{Field, Layout, State};
use super::syntax::{self, Body, Definitions, Domain, Model, ModelType, RewardStructure};
use super::{Compiler, Parameters, RealTerm, Scope, Span, Term, Typed};
use crate::error::Result;
use crate::message::quoted;

pub(crate) struct Program {
    pub(super) kind: ModelType,
    pub(crate) scope: Scope,
    pub(super) layout: Layout,
    /// By their actions, and then by their parties.
    pub(super) commands: Vec<Command>,
    /// The first is that of the commands which name none.
    pub(super) actions: Vec<Action>,
    pub(super) initial: Initial,
    /// They are compiled when they are wanted, since they may need more constants.
    pub(super) rewards: Vec<RewardStructure>,
}

pub(super) struct Action {
    pub(super) name: String,
    /// The modules that take part in it.
    pub(super) parties: usize,
}

pub(super) struct Command {
    pub(super) action: usize,
    /// Which of the action's parties it belongs to. Commands without an action are all of one.
    pub(super) party: usize,
    pub(super) guard: Term,
    pub(super) branches: Vec<Branch>,
    pub(super) span: Span,
}

pub(super) struct Branch {
    pub(super) weight: RealTerm,
    pub(super) weight_span: Span,
    pub(super) updates: Vec<Update>,
}

#[derive(PartialEq)]
pub(super) struct Update {
    pub(super) field: Field,
    pub(super) value: Term,
    pub(super) span: Span,
}

#[derive(PartialEq)]
pub(super) enum Initial {
    State(Vec<u64>),
    Where(Term, Span),
}

/// The text of a module, with the names that it replaces if it is a copy.
struct Module<'a> {
    name: &'a Span,
    variables: &'a [syntax::Variable],
    commands: &'a [syntax::Command],
    renaming: Renaming,
}

/// A variable, as an update needs to know it.
struct Target {
    field: Field,
    is_bool: bool,
    /// A global has none.
    module: Option<usize>,
}

impl Program {
    /// The `properties` may define more names, and the `parameters` give values to constants of either.
    pub(crate) fn new(
        model: &Model,
        properties: &Definitions,
        parameters: &Parameters,
    ) -> Result<Self> {
        let scope = Scope::new(&[&model.definitions, properties], parameters)?;
        scope.check_settings(parameters)?;
        let modules = modules(model, &scope)?;
        let mut variables = Variables::new(scope, model.initial.is_some());
        for variable in &model.globals {
            variables.declare(variable, None, &Renaming::new())?;
        }
        for (place, module) in modules.iter().enumerate() {
            for variable in module.variables {
                variables.declare(variable, Some(place), &module.renaming)?;
            }
        }

        let mut compiler = Compiler::new(&variables.scope);
        compiler.terms = variables.terms;
        let initial = match &model.initial {
            Some(expr) => Initial::Where(compiler.truth(expr)?, expr.span.clone()),
            None => Initial::State(variables.first_state.clone()),
        };
        let mut actions = Actions::new();
        let mut commands = Vec::new();
        for (place, module) in modules.iter().enumerate() {
            compiler.renaming = Some(&module.renaming);
            for command in module.commands {
                let name = command.action.as_ref().map(|name| compiler.renamed(name).text());
                let (action, party) = name.map_or((0, 0), |name| actions.join(name, place));
                let guard = compiler.truth(&command.guard)?;
                let branches = variables.branches(command, place, &mut compiler)?;
                let span = command.span.clone();
                commands.push(Command { action, party, guard, branches, span });
            }
        }
        commands.sort_by_key(|command| (command.action, command.party));
        variables.check_globals(&commands, &actions.list)?;
        let Variables { scope, layout, .. } = variables;
        let rewards = rewards(model)?;
        Ok(Self {
            kind: model.kind,
            scope,
            layout,
            commands,
            actions: actions.list,
            initial,
            rewards,
        })
    }

    /// The variables that any weight reads, each once.
    pub(super) fn fields_of_weights(&self) -> Vec<Field> {
        let branches = self.commands.iter().flat_map(|command| &command.branches);
        let fields: BTreeSet<_> = branches.flat_map(|branch| branch.weight.fields()).collect();
        fields.into_iter().collect()
    }

    pub(super) fn differs_only_in_weights(&self, other: &Self) -> bool {
        let is_alike = |(a, b): (&Command, &Command)| {
            let [first, second] =
                [a, b].map(|own| own.branches.iter().map(|branch| &branch.updates));
            (a.action, a.party, &a.guard) == (b.action, b.party, &b.guard) && first.eq(second)
        };
        (self.kind, &self.layout, &self.initial) == (other.kind, &other.layout, &other.initial)
            && self.commands.len() == other.commands.len()
            && self.commands.iter().zip(&other.commands).all(is_alike)
            && self.fields_of_weights() == other.fields_of_weights()
    }

    /// A structure without a name goes by its position, or by `default` if it is the only such.
    pub(crate) fn reward_names(&self) -> Vec<String> {
        let unnamed = self.rewards.iter().filter(|own| own.name.is_none()).count();
        let name = |(position, structure): (usize, &RewardStructure)| match &structure.name {
            Some(name) => name.text().to_owned(),
            None if unnamed == 1 => "default".to_owned(),
            None => position.to_string(),
        };
        (1..).zip(&self.rewards).map(name).collect()
    }
}

fn rewards(model: &Model) -> Result<Vec<RewardStructure>> {
    let mut names = BTreeMap::new();
    for name in model.rewards.iter().filter_map(|structure| structure.name.as_ref()) {
        if names.insert(name.text(), ()).is_some() {
            return Err(taken("reward structure", name));
        }
    }
    Ok(model.rewards.clone())
}

fn modules<'a>(model: &'a Model, scope: &Scope) -> Result<Vec<Module<'a>>> {
    let mut bodies = BTreeMap::new();
    for module in &model.modules {
        if bodies.insert(module.name.text(), &module.body).is_some() {
            return Err(taken("module", &module.name));
        }
    }
    let mut modules = Vec::new();
    for syntax::Module { name, body } in &model.modules {
        modules.push(match body {
            Body::Own { variables, commands } => {
                Module { name, variables, commands, renaming: Renaming::new() }
            }
            Body::Renamed { base, pairs } => match bodies.get(base.text()) {
                Some(Body::Own { variables, commands }) => {
                    Module { name, variables, commands, renaming: renaming(pairs, scope)? }
                        .checked()?
                }
                Some(_) => return Err(base.invalid("this is a copy itself; copy its original")),
                None => return Err(base.unknown("module", base.text(), bodies.keys().copied())),
            },
        });
    }
    Ok(modules)
}

fn renaming(pairs: &[[Span; 2]], scope: &Scope) -> Result<Renaming> {
    let mut renaming = Renaming::new();
    for pair @ [old, new] in pairs {
        let is_formula =
            |name: &&Span| matches!(scope.names.get(name.text()), Some(Meaning::Formula(_)));
        if let Some(formula) = pair.iter().find(is_formula) {
            return Err(formula.invalid("a formula is expanded first, so rename what is in it"));
        } else if renaming.insert(old.text().to_owned(), new.clone()).is_some() {
            return Err(old.invalid("this name is replaced twice; keep one"));
        }
    }
    Ok(renaming)
}

impl Module<'_> {
    /// A copy needs variables of its own.
    fn checked(self) -> Result<Self> {
        let mut names = self.variables.iter().map(|variable| variable.name.text());
        match names.find(|name| !self.renaming.contains_key(*name)) {
            Some(name) => Err(self
                .name
                .invalid(format!("this copy must rename the variable {}", quoted(name)))),
            None => Ok(self),
        }
    }
}

struct Actions {
    list: Vec<Action>,
    /// Each name's place in the list, and the last module that has joined it.
    places: BTreeMap<String, (usize, Option<usize>)>,
}

impl Actions {
    fn new() -> Self {
        Self { list: vec![Action { name: String::new(), parties: 1 }], places: BTreeMap::new() }
    }

    /// The action of this name, and the party of a module in it. Modules come in order.
    fn join(&mut self, name: &str, module: usize) -> (usize, usize) {
        let (place, last) = self.places.entry(name.to_owned()).or_insert_with(|| {
            self.list.push(Action { name: name.to_owned(), parties: 0 });
            (self.list.len() - 1, None)
        });
        let action = &mut self.list[*place];
        action.parties += usize::from(last.replace(module) != Some(module));
        (*place, action.parties - 1)
    }
}

struct Variables {
    scope: Scope,
    layout: Layout,
    targets: BTreeMap<String, Target>,
    first_state: Vec<u64>,
    has_init_block: bool,
    /// Those that have been compiled so far.
    terms: usize,
}

impl Variables {
    fn new(scope: Scope, has_init_block: bool) -> Self {
        let (layout, targets) = Default::default();
        Self { scope, layout, targets, first_state: vec![0], has_init_block, terms: 0 }
    }

    fn declare(
        &mut self,
        variable: &syntax::Variable,
        module: Option<usize>,
        renaming: &Renaming,
    ) -> Result<()> {
        let mut compiler = Compiler::new(&self.scope);
        compiler.renaming = Some(renaming);
        compiler.terms = self.terms;
        let name = compiler.renamed(&variable.name).clone();
        let is_bool = matches!(variable.domain, Domain::Bool);
        let [low, high] = match &variable.domain {
            Domain::Bool => [0, 1],
            Domain::Range(ends) => [compiler.integer(&ends[0])?, compiler.integer(&ends[1])?],
            Domain::Unbounded => [i64::MIN, i64::MAX],
        };
        if low > high {
            return Err(name.invalid(format!("its range [{low}..{high}] is empty")));
        }
        let first = match &variable.initial {
            Some(expr) if self.has_init_block => {
                return Err(expr.span.invalid("the model has an init block; say this there"));
            }
            Some(expr) => {
                let term = value_of(expr, is_bool, &mut compiler)?;
                check_constant(&Typed::Whole(term.clone()), &expr.span)?;
                let value = term.value(State::NONE)?;
                if !(low..=high).contains(&value) {
                    return Err(expr
                        .span
                        .invalid(format!("{value} is outside the range [{low}..{high}]")));
                }
                value
            }
            None if matches!(variable.domain, Domain::Unbounded) => 0,
            None => low,
        };
        self.terms = compiler.terms;

        let field = self.layout.add(name.text(), low, high, is_bool).field;
        self.first_state.resize(self.layout.width(), 0);
        field.set(&mut self.first_state, first);
        self.targets.insert(name.text().to_owned(), Target { field, is_bool, module });
        let term = match is_bool {
            true => Typed::Truth(Term::test(field, 1, 1)),
            false => Typed::Whole(Term::Variable(field)),
        };
        self.scope.declare(&name, Meaning::Term(term))
    }

    fn branches(
        &self,
        command: &syntax::Command,
        module: usize,
        compiler: &mut Compiler,
    ) -> Result<Vec<Branch>> {
        let mut branches = Vec::new();
        for syntax::Branch { weight, assignments } in &command.branches {
            compiler.count(0, &command.span)?;
            if weight.is_none() && command.branches.len() > 1 {
                return Err(command
                    .span
                    .invalid("each of several updates needs a weight, as in 0.5 : (x'=1)"));
            }
            let weight_span = weight.as_ref().map_or(&command.span, |own| &own.span).clone();
            let weight = match weight {
                Some(expr) => compiler.real(expr)?,
                None => RealTerm::Constant(1.into()),
            };
            let updates = assignments.iter().map(|own| self.update(own, module, compiler));
            let mut updates = updates.collect::<Result<Vec<_>>>()?;
            updates.sort_by_key(|update| update.field);
            if let Some(pair) = updates.windows(2).find(|pair| pair[0].field == pair[1].field) {
                return Err(pair[1].span.invalid("this variable is updated twice; keep one"));
            }
            branches.push(Branch { weight, weight_span, updates });
        }
        Ok(branches)
    }

    fn update(
        &self,
        assignment: &syntax::Assignment,
        module: usize,
        compiler: &mut Compiler,
    ) -> Result<Update> {
        let name = compiler.renamed(&assignment.variable).text();
        let Some(target) = self.targets.get(name) else {
            let known = self.targets.keys().map(String::as_str);
            return Err(assignment.variable.unknown("variable", name, known));
        };
        if target.module.is_some_and(|owner| owner != module) {
            return Err(assignment.variable.invalid(format!(
                "{} belongs to another module; make it global, or share an action with that module",
                quoted(name)
            )));
        }
        let value = value_of(&assignment.value, target.is_bool, compiler)?;
        Ok(Update { field: target.field, value, span: assignment.span.clone() })
    }

    /// The parties of an action then write to different variables.
    fn check_globals(&self, commands: &[Command], actions: &[Action]) -> Result<()> {
        let globals = self.targets.values().filter(|target| target.module.is_none());
        let last_global = globals.map(|target| target.field).max();
        let shared = commands.iter().filter(|command| actions[command.action].parties > 1);
        let mut updates = shared.flat_map(|own| &own.branches).flat_map(|own| &own.updates);
        match updates.find(|update| Some(update.field) <= last_global) {
            Some(update) => Err(update.span.invalid(
                "an action that modules share may not update a global; move it into one of them",
            )),
            None => Ok(()),
        }
    }
}

fn value_of(expr: &syntax::Expr, is_bool: bool, compiler: &mut Compiler) -> Result<Term> {
    let term = compiler.compile(expr)?;
    if is_bool { term.truth(&expr.span) } else { term.whole(&expr.span) }
}
