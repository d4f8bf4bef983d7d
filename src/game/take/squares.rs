//! Subtract a square. It has no period, so every pile up to the largest is computed.

use rayon::prelude::*;

use super::{Pile, Subtraction, pile, sum};
use crate::error::{Error, Result};
use crate::game::{Play, Verdict};
use crate::host::Host;
use crate::message::{grouped, quoted};

/// The table takes (2/3)·n·√n look-ups: 2·10¹⁰ at this size.
pub(super) const LARGEST_PILE: u64 = 10_000_000;
/// Above every Grundy number of the piles up to the limit.
const NUMBERS: usize = 512;
/// What keeps the piles' marks from falling into the same few sets of the cache.
const PADDING: usize = 64;
/// Piles that are computed together. Only the squares below this link them.
const BLOCK: usize = 2048;
/// Piles that look back together, so that they share cache lines and pages.
const LANES: usize = 64;

/// For each Grundy number, 1 if some move leads to it.
type Seen = [u8; NUMBERS + PADDING];

pub(crate) fn solve(piles: &[Pile], play: Play, host: &Host) -> Result<Verdict<Subtraction>> {
    if let Some(pile) = piles.iter().find(|pile| pile.saturated() > LARGEST_PILE) {
        return Err(Error::limit(format!(
            "the pile {} is past the limit of {} for the squares, which have no period; use a \
             smaller one",
            quoted(&pile.to_string()),
            grouped(LARGEST_PILE)
        )));
    }
    let table = &grundy_numbers(pile::largest(piles) as usize, host)?;
    let number = |size: u64| u64::from(table[size as usize]);
    let numbers = piles.iter().map(|pile| number(pile.saturated())).collect();
    sum::verdict(numbers, play, 0..piles.len(), |pile, target| {
        let size = piles[pile].saturated();
        let takes = (1..=size.isqrt()).map(|root| root * root);
        takes.filter(move |take| number(size - take) == target)
    })
}

/// The Grundy numbers of the piles from 0 to at least `largest`.
pub(super) fn grundy_numbers(largest: usize, host: &Host) -> Result<Vec<u16>> {
    let squares: Vec<_> = (1..=(largest + BLOCK).isqrt()).map(|root| root * root).collect();
    let up_to = |bound| squares.partition_point(|&square| square <= bound);
    let mut table = Vec::with_capacity(largest + BLOCK);
    let mut block = vec![[[0; NUMBERS + PADDING]; LANES]; BLOCK / LANES];
    for base in (0..=largest).step_by(BLOCK) {
        host.check_cancelled()?;
        // A far square takes every pile of this block to one that is already known.
        let (near, rest) = squares.split_at(up_to(base.min(BLOCK)));
        let (far, late) = rest.split_at(up_to(base) - near.len());
        block.par_iter_mut().enumerate().for_each(|(group, lanes)| {
            look_back(&table, base + group * LANES, far, lanes);
        });
        for (pile, seen) in (base..).zip(block.as_flattened_mut()) {
            let mut mark = |square| seen[usize::from(table[pile - square])] = 1;
            near.iter().for_each(&mut mark);
            late.iter().take_while(|&&square| square <= pile).for_each(mark);
            table.push(memchr::memchr(0, seen).expect("a number below the bound") as u16);
        }
    }
    Ok(table)
}

/// Marks where these squares lead from the piles that begin at `first`.
fn look_back(table: &[u16], first: usize, squares: &[usize], lanes: &mut [Seen; LANES]) {
    lanes.as_flattened_mut().fill(0);
    for square in squares {
        for (seen, &number) in lanes.iter_mut().zip(&table[first - square..][..LANES]) {
            seen[usize::from(number) % NUMBERS] = 1; // the remainder spares a bounds check
        }
    }
}
