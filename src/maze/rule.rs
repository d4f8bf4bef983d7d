//! How a guest chooses its next direction.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result};
use crate::message::quoted;

/// A direction seen from above. Each is a quarter turn clockwise from the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Direction {
    Up,
    Right,
    Down,
    Left,
}

impl Direction {
    pub(crate) const ALL: [Self; 4] = [Self::Up, Self::Right, Self::Down, Self::Left];

    /// This direction after some quarter turns clockwise.
    pub(crate) const fn turned(self, quarters: usize) -> Self {
        Self::ALL[(self as usize + quarters) % 4]
    }

    pub(crate) const fn opposite(self) -> Self {
        self.turned(2)
    }

    /// With left and right swapped.
    pub(crate) const fn mirrored(self) -> Self {
        Self::Up.turned(4 - self as usize)
    }

    /// The row and column one cell this way from `at`.
    pub(crate) const fn from(self, at: (isize, isize)) -> (isize, isize) {
        let (down, across) = [(-1, 0), (0, 1), (1, 0), (0, -1)][self as usize];
        (at.0 + down, at.1 + across)
    }
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["up", "right", "down", "left"][*self as usize])
    }
}

/// How a guest picks among the ways on. Under the game's rules it turns back only at a dead end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Rule {
    /// The original game: draw one of the four directions, and turn it clockwise until it is valid.
    #[default]
    Rct2,
    /// OpenRCT2 since release 0.3.0: every valid direction is equally likely.
    OpenRct2,
    /// A plain random walk: every open way is equally likely, the way back too.
    Uniform,
}

impl Rule {
    /// Every chance of every rule is a whole number of twelfths.
    pub(crate) const PARTS: u32 = 12;

    /// The game's rule to compare it with.
    pub(crate) fn other(self) -> Self {
        if self == Self::Rct2 { Self::OpenRct2 } else { Self::Rct2 }
    }

    /// The chance of each direction, in twelfths, for a guest whose cell is `open` those ways.
    /// A guest with no `heading` has no previous cell.
    pub(crate) fn chances(self, open: [bool; 4], heading: Option<Direction>) -> [u32; 4] {
        let count = |ways: [bool; 4]| ways.iter().filter(|&&way| way).count() as u32;
        let mut valid = open;
        if let Some(heading) = heading.filter(|_| count(open) > 1 && self != Self::Uniform) {
            valid[heading.opposite() as usize] = false;
        }
        match self {
            Self::Rct2 => {
                let mut chances = [0; 4];
                for drawn in 0..4 {
                    let mut clockwise = (drawn..drawn + 4).map(|way| way % 4);
                    if let Some(way) = clockwise.find(|&way| valid[way]) {
                        chances[way] += Self::PARTS / 4;
                    }
                }
                chances
            }
            Self::OpenRct2 | Self::Uniform => {
                valid.map(|way| if way { Self::PARTS / count(valid) } else { 0 })
            }
        }
    }

    /// The odds of each direction for the guest's next real step, where only some open ways
    /// `lead` anywhere. They are all 0 if it never takes one.
    ///
    /// A guest who picks any other way, such as the entrance, turns a quarter clockwise and picks
    /// again. Four turns bring it back to where it began, so the odds over those four are final.
    pub(crate) fn odds(
        self,
        open: [bool; 4],
        leads: [bool; 4],
        heading: Option<Direction>,
    ) -> [u32; 4] {
        let (mut odds, mut still_here) = ([0; 4], Self::PARTS.pow(4));
        for turns in 0..4 {
            let chances = self.chances(open, heading.map(|heading| heading.turned(turns)));
            let part = std::mem::take(&mut still_here) / Self::PARTS;
            for way in 0..4 {
                *if leads[way] { &mut odds[way] } else { &mut still_here } += part * chances[way];
            }
            if still_here == 0 {
                break;
            }
        }
        odds
    }
}

impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.to_ascii_lowercase().as_str() {
            "rct2" => Ok(Self::Rct2),
            "openrct2" => Ok(Self::OpenRct2),
            "uniform" => Ok(Self::Uniform),
            _ => Err(Error::usage(format!(
                "{} is no rule; use rct2, openrct2 or uniform",
                quoted(text)
            ))),
        }
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Rct2 => "rct2",
            Self::OpenRct2 => "openrct2",
            Self::Uniform => "uniform",
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The twelfths for left, straight on and right, for a guest who came from below.
    fn choice(rule: Rule, [left, straight, right]: [bool; 3]) -> [u32; 3] {
        let [up, to_right, down, to_left] =
            rule.chances([straight, right, true, left], Some(Direction::Up));
        assert_eq!(down, 0);
        [to_left, up, to_right]
    }

    #[test]
    fn the_original_rule_leans_left() {
        assert_eq!(choice(Rule::Rct2, [true, true, false]), [9, 3, 0]);
        assert_eq!(choice(Rule::Rct2, [false, true, true]), [0, 9, 3]);
        assert_eq!(choice(Rule::Rct2, [true, false, true]), [6, 0, 6]);
        assert_eq!(choice(Rule::Rct2, [true, true, true]), [6, 3, 3]);
        assert_eq!(choice(Rule::OpenRct2, [true, true, true]), [4, 4, 4]);
    }

    #[test]
    fn a_guest_turns_back_only_at_a_dead_end() {
        for rule in [Rule::Rct2, Rule::OpenRct2] {
            let heading = Some(Direction::Up);
            assert_eq!(rule.chances([false, false, true, false], heading), [0, 0, 12, 0]);
            assert_eq!(rule.chances([false; 4], heading), [0; 4]);
        }
    }
}
