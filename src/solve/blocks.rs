//! A block triangular system, solved one strongly connected block at a time.

use std::ops::Range;

use rayon::prelude::*;

use super::gth::{Gth, Rest, pass};
use super::limits::STRAGGLERS;
use super::matrix::Matrix;
use super::solver::{Factors, Side};
use super::structure::Structure;
use crate::chain::Sparse;
use crate::error::Result;
use crate::number::Scalar;

pub(super) struct Blocks<T> {
    blocks: Vec<(Range<usize>, Block<T>)>,
    /// The moves that lead to an earlier block; none if the system was factored whole.
    crossings: Option<Sparse<T>>,
}

enum Block<T> {
    /// One state, with the inverse of its diagonal.
    Single(T),
    Several(Box<Gth<T>>),
}

impl<T: Scalar> Blocks<T> {
    pub(super) fn new(system: &Structure, matrix: &Matrix<T>, rest: &Rest<T>) -> Result<Self> {
        let several = |matrix: &Matrix<T>| {
            Ok(Block::Several(Box::new(Gth::new(matrix, rest, &system.host)?)))
        };
        if is_nearly_one_block(system) {
            return Ok(Self {
                blocks: vec![(0..system.size(), several(matrix)?)],
                crossings: None,
            });
        }
        let mut crossings = Sparse::default();
        for states in system.blocks() {
            for i in states.clone() {
                let earlier = matrix.moves.row(i).filter(|&(j, _)| j < states.start);
                earlier.for_each(|(j, q)| crossings.push(j, q.clone()));
                crossings.end_row();
            }
        }
        let factor = |states: Range<usize>| {
            let block = match states.len() {
                1 => Block::Single(T::one().over(&matrix.diagonal(states.start))),
                _ => several(&inside(matrix, states.clone()))?,
            };
            Ok((states, block))
        };
        let blocks = system.blocks().collect::<Vec<_>>().into_par_iter().map(factor);
        Ok(Self { blocks: blocks.collect::<Result<_>>()?, crossings: Some(crossings) })
    }

    /// The factors of the blocks with more than one state.
    pub(super) fn gth(&self) -> impl Iterator<Item = &Gth<T>> {
        self.blocks.iter().filter_map(|(_, block)| match block {
            Block::Single(_) => None,
            Block::Several(gth) => Some(&**gth),
        })
    }

    /// Passes values along the moves from `states` to earlier blocks, or against them.
    fn cross(&self, side: Side, states: Range<usize>, x: &mut [T]) {
        let Some(crossings) = &self.crossings else { return };
        for i in states {
            crossings.row(i).for_each(|(j, q)| match side {
                Side::Backward => pass(x, j as u32, q, i as u32),
                Side::Forward => pass(x, i as u32, q, j as u32),
            });
        }
    }
}

impl<T: Scalar> Factors<T> for Blocks<T> {
    fn substitute(&self, side: Side, x: &mut [T]) {
        let solve = |block: &Block<T>, x: &mut [T]| match block {
            Block::Single(inverse) => x[0] = x[0].times(inverse),
            Block::Several(gth) => gth.substitute(side, x),
        };
        match side {
            Side::Backward => self.blocks.iter().for_each(|(states, block)| {
                self.cross(side, states.clone(), x);
                solve(block, &mut x[states.clone()]);
            }),
            Side::Forward => self.blocks.iter().rev().for_each(|(states, block)| {
                solve(block, &mut x[states.clone()]);
                self.cross(side, states.clone(), x);
            }),
        }
    }

    fn roundings(&self) -> f64 {
        // A crossing is added to its row's exit, which counts twice, then multiplied and added.
        let crossings = self.crossings.as_ref().map_or(0, Sparse::entry_count);
        (4 * crossings + 2 * self.blocks.len()) as f64 + self.gth().map(Gth::roundings).sum::<f64>()
    }
}

pub(super) fn is_nearly_one_block(system: &Structure) -> bool {
    let largest = system.largest_block().len();
    system.size() - largest <= STRAGGLERS.min(largest)
}

/// The matrix of one block, for which a move to another block is an exit.
fn inside<T: Scalar>(matrix: &Matrix<T>, states: Range<usize>) -> Matrix<T> {
    let mut block =
        Matrix { moves: Sparse::default(), exits: matrix.exits[states.clone()].to_vec() };
    for (i, exit) in states.clone().zip(&mut block.exits) {
        for (j, q) in matrix.moves.row(i) {
            match j.checked_sub(states.start) {
                Some(j) => block.moves.push(j, q.clone()),
                None => exit.increase(q),
            }
        }
        block.moves.end_row();
    }
    block
}
