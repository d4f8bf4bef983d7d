//! The subtraction games' fast paths against a plain search and a plain table.

use proptest::collection::vec;
use proptest::prelude::*;

use super::window::Ring;
use super::*;
use crate::ErrorKind;
use crate::game::Player;
use crate::game::tree::{Tree, any_play, mex};
use crate::testing::seeded;

/// Lists of ranges: small, single, wide, and with moves on both sides of 64 and 128.
fn any_ranges() -> impl Strategy<Value = Vec<(u64, u64)>> {
    let lone = |takes: BoxedStrategy<u64>| vec(takes.prop_map(|take| (take, take)), 1..=4);
    let range = (1..70u64, 0..80u64).prop_map(|(least, more)| (least, least + more));
    let edges = prop_oneof![1..6u64, 62..67u64, 126..131u64];
    prop_oneof![lone((1..16u64).boxed()), lone(edges.boxed()), vec(range, 1..=3)]
}

/// The moves as they are parsed, and as a plain list.
fn both_forms(ranges: &[(u64, u64)]) -> (Moves, Vec<u64>) {
    let items: Vec<_> = ranges.iter().map(|(least, most)| format!("{least}..{most}")).collect();
    let allowed = |take: &u64| ranges.iter().any(|(least, most)| (least..=most).contains(&take));
    (items.join(",").parse().unwrap(), (1..200).filter(allowed).collect())
}

fn options(takes: &[u64], size: u64) -> Vec<u64> {
    takes.iter().filter_map(|&take| size.checked_sub(take)).collect()
}

/// The values of the first piles, by the definition. An outcome is 0 for a loss and 1 for a win.
fn plain_table(takes: &[u64], measure: Measure, play: Play, piles: u64) -> Vec<u64> {
    let mut table = Vec::new();
    for size in 0..piles {
        let seen: Vec<_> = options(takes, size).into_iter().map(|to| table[to as usize]).collect();
        table.push(match measure {
            Measure::Grundy => mex(&seen),
            Measure::Outcome => {
                u64::from(seen.contains(&0) || (seen.is_empty() && play == Play::Misere))
            }
        });
    }
    table
}

fn solved(sizes: &[u64], moves: &Moves, play: Play) -> Verdict<Subtraction> {
    let piles: Vec<_> = sizes.iter().map(|&size| size.into()).collect();
    solve(&piles, moves, play).unwrap().verdict
}

fn assert_as_searched(verdict: &Verdict<Subtraction>, sizes: &[u64], takes: &[u64], play: Play) {
    let mut tree = Tree::new(play, |_, size| options(takes, size));
    let moves = tree.winning_moves(sizes).into_iter();
    let moves: Vec<_> =
        moves.map(|(pile, left)| Subtraction { pile, take: sizes[pile] - left }).collect();
    assert_eq!(verdict.winning_moves(), moves);
    assert_eq!(verdict.winner() == Player::First, tree.mover_wins(sizes));
}

fn any_sizes() -> impl Strategy<Value = Vec<u64>> {
    let uneven = (0..200u64, 0..12u64).prop_map(|(large, small)| vec![large, small]);
    prop_oneof![vec(0..900u64, 1), uneven, vec(0..14u64, 0..=3)]
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn verdicts_agree_with_the_search(ranges in any_ranges(), sizes in any_sizes(), play in any_play()) {
        let (moves, takes) = both_forms(&ranges);
        let verdict = solved(&sizes, &moves, play);
        assert_as_searched(&verdict, &sizes, &takes, play);
        let table = plain_table(&takes, Measure::Grundy, play, sizes.iter().sum::<u64>() + 1);
        let numbers: Vec<_> = sizes.iter().map(|&size| table[size as usize]).collect();
        prop_assert_eq!(verdict.grundy_numbers(), Some(&numbers[..]));
    }

    #[test]
    fn the_outcome_period_decides_one_pile(ranges in any_ranges(), size in 0..900u64, play in any_play()) {
        let (moves, takes) = both_forms(&ranges);
        let Set::Spans(spans) = &moves.0 else { unreachable!() };
        let verdict = walk::by_outcomes(spans, &[size.into()], play, 1 << 24).unwrap().verdict;
        assert_as_searched(&verdict, &[size], &takes, play);
    }

    #[test]
    fn squares_agree_with_the_search(sizes in any_sizes(), play in any_play()) {
        let takes: Vec<_> = (1..30).map(|root| root * root).collect();
        assert_as_searched(&solved(&sizes, &"squares".parse().unwrap(), play), &sizes, &takes, play);
    }

    #[test]
    fn periods_hold_and_are_the_least(
        ranges in any_ranges(),
        measure in prop_oneof![Just(Measure::Outcome), Just(Measure::Grundy)],
        play in any_play(),
    ) {
        let (moves, takes) = both_forms(&ranges);
        let found = period(&moves, measure, play).unwrap();
        prop_assume!(found.preperiod + found.length < 5000);
        let table = plain_table(&takes, measure, play, found.preperiod + 2 * found.length + 200);
        let (preperiod, length) = (found.preperiod as usize, found.length as usize);
        let holds = |from, by| (from..table.len() - by).all(|n| table[n] == table[n + by]);
        prop_assert!(holds(preperiod, length));
        prop_assert!(preperiod == 0 || !holds(preperiod - 1, length));
        prop_assert!((1..length).all(|shorter| !holds(preperiod, shorter)));
    }
}

#[test]
fn the_squares_table_follows_the_definition_across_blocks() {
    let takes: Vec<_> = (1..150).map(|root| root * root).collect();
    let wanted = plain_table(&takes, Measure::Grundy, Play::Normal, 20_000);
    assert!(
        squares::grundy_numbers(20_000, &Host::in_memory())
            .unwrap()
            .into_iter()
            .take(20_000)
            .map(u64::from)
            .eq(wanted)
    );
}

#[test]
fn a_tally_of_three_levels_agrees_with_the_formula() {
    let spans = [moves::Span { least: 2, most: 10_001 }];
    let mut ring = Ring::new(&spans, u32::MAX);
    for pile in 0..30_000 {
        assert_eq!(u64::from(ring.value_at(pile)), pile % 10_003 / 2);
    }
}

#[test]
fn a_huge_pile_is_its_remainder() {
    // 10ⁿ is 10 modulo 22 for odd n, so both piles lie at the same place in the period.
    let moves = "2,5,7".parse().unwrap();
    let solution = solve(&["1e4001".parse().unwrap()], &moves, Play::Normal).unwrap();
    assert_eq!(solution.period().map(Period::length), Some(22));
    assert_as_searched(solution.verdict(), &[32], &[2, 5, 7], Play::Normal);
}

#[test]
fn huge_moves_need_no_table() {
    let takes = |size, moves: &str| {
        let verdict = solved(&[size], &moves.parse().unwrap(), Play::Normal);
        verdict.winning_moves().iter().map(|step| step.take).collect::<Vec<_>>()
    };
    assert_eq!(takes(3_000_000_000_000, "1..1000000000000"), [999_999_999_998]);
    assert_eq!(takes(3_000_000_000_001, "1000000000000"), [1_000_000_000_000]);
    assert_eq!(takes(100_000_000_000, "1,2,1000000000000"), [1]);
}

#[test]
fn a_period_past_the_limit_is_not_guessed() {
    let Set::Spans(spans) = "16,25,53,62,78".parse::<Moves>().unwrap().0 else { unreachable!() };
    let error = walk::by_outcomes(&spans, &[u64::MAX.into()], Play::Normal, 100_000).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Limit);
}

#[test]
fn moves_are_sorted_and_joined() {
    let shown = |text: &str| text.parse::<Moves>().unwrap().to_string();
    assert_eq!(shown("{7, 3,1..=2, 2, 10,9}"), "1..3,7,9,10");
    assert_eq!(shown("2,1"), Moves::default().to_string());
}

#[test]
fn nim_is_the_game_whose_range_covers_every_pile() {
    let wide = "1..9".parse().unwrap();
    for (code, play) in (0..1296).flat_map(|code| [(code, Play::Normal), (code, Play::Misere)]) {
        let sizes = [1, 6, 36, 216].map(|digit| code / digit % 6);
        let verdict = solved(&sizes, &wide, play);
        let moves = verdict.winning_moves().iter().map(|step| (step.pile, step.take.into()));
        let wanted = Verdict::new(verdict.winner() == Player::First, moves.collect());
        assert_eq!(nim(&sizes.map(Pile::from), play), wanted);
    }
}
