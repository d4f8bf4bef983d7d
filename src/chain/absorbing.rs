//! A walk resolved on the chain's graph: where it can get to, and where it can end.

use std::ops::Deref;

use super::graph::Components;
use super::walk::{Stop, Walk};
use crate::error::{Error, Result};
use crate::message::quoted;

/// What is true of all states of a strongly connected component alike.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Class {
    /// For a closed class, its index among the endings.
    pub(crate) ending: Option<u32>,
    pub(crate) is_reachable: bool,
    pub(crate) can_hit: bool,
    pub(crate) can_miss: bool,
}

/// The chain with its target and avoided states made absorbing. Its closed classes are the endings.
#[derive(Debug)]
pub(crate) struct Absorbing<'a> {
    walk: Walk<'a>,
    /// The first state and the size of each ending, by first state.
    pub(crate) endings: Vec<(usize, usize)>,
    /// Each leads only to earlier ones.
    components: Components,
    classes: Vec<Class>,
}

impl<'a> Deref for Absorbing<'a> {
    type Target = Walk<'a>;

    fn deref(&self) -> &Walk<'a> {
        &self.walk
    }
}

impl<'a> Absorbing<'a> {
    pub(crate) fn new(walk: Walk<'a>) -> Result<Self> {
        let successors = |state: usize| match walk.stops[state] {
            Stop::No => walk.chain.weights.columns(state),
            Stop::Target | Stop::Avoided => &[],
        };
        let components = Components::new(walk.chain.state_count(), successors);
        let links = components.links(successors);
        let mut classes = vec![Class::default(); components.count()];
        let mut endings = Vec::new();
        for component in 0..components.count() {
            let mut class = Class::default();
            for (to, ()) in links.row(component) {
                class.can_hit |= classes[to].can_hit;
                class.can_miss |= classes[to].can_miss;
            }
            if !class.can_hit && !class.can_miss {
                let members = components.members.columns(component);
                let stop = walk.stops[members[0] as usize];
                class.can_hit = stop == Stop::Target || (stop == Stop::No && walk.ends_anywhere);
                class.can_miss = !class.can_hit;
                endings.push((members[0] as usize, members.len()));
            }
            classes[component] = class;
        }
        endings.sort_unstable();
        for (&(state, _), ending) in endings.iter().zip(0..) {
            classes[components.of[state] as usize].ending = Some(ending);
        }
        for &(state, _) in &walk.starts {
            classes[components.of[state] as usize].is_reachable = true;
        }
        for component in (0..components.count()).rev() {
            if classes[component].is_reachable {
                links.row(component).for_each(|(to, ())| classes[to].is_reachable = true);
            }
        }
        let absorbing = Self { walk, endings, components, classes };
        absorbing.check_target().map(|()| absorbing)
    }

    fn check_target(&self) -> Result<()> {
        if self.ends_anywhere && self.classes.iter().all(|class| class.ending.is_some()) {
            return Err(Error::no_target(
                "this chain has no transient state, so a walk never gets out of anything; name a \
                 target with {to}, or ask {!stationary} for the long run",
            ));
        }
        let mut cut_off = self.chain.dropped.sources.iter().filter(|_| self.ends_anywhere);
        if let Some(&state) = cut_off.find(|&&state| self.is_target(state)) {
            let name = quoted(&self.chain.name(state));
            let fault = format!("without the dropped states, {name} would pass for an ending");
            return Err(Error::no_target(fault).advise("name the target with {to}"));
        }
        if !self.classes.iter().any(|class| class.can_hit) {
            return Err(Error::invalid(
                "every ending is avoided; name a target with {to}, and leave it out of {avoid}",
            ));
        }
        Ok(())
    }

    pub(crate) fn class(&self, state: usize) -> Class {
        self.classes[self.components.of[state] as usize]
    }

    pub(crate) fn is_target(&self, state: usize) -> bool {
        let class = self.class(state);
        class.ending.is_some() && class.can_hit
    }

    /// Whether every start is in the target.
    pub(crate) fn is_finished(&self) -> bool {
        self.starts.iter().all(|&(state, _)| self.is_target(state))
    }

    pub(crate) fn can_hit(&self) -> bool {
        self.starts.iter().any(|&(state, _)| self.class(state).can_hit)
    }

    pub(crate) fn can_miss(&self) -> bool {
        self.starts.iter().any(|&(state, _)| self.class(state).can_miss)
    }

    /// The states of the target, ascending.
    pub(crate) fn targets(&self) -> impl Iterator<Item = usize> {
        (0..self.chain.state_count()).filter(|&state| self.is_target(state))
    }

    /// The states of each transient class, in block triangular order.
    pub(crate) fn transient_classes(&self) -> impl Iterator<Item = (Class, &[u32])> {
        let classes = self.classes.iter().enumerate().filter(|(_, class)| class.ending.is_none());
        classes.map(|(component, &class)| (class, self.components.members.columns(component)))
    }
}
