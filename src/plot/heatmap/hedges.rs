//! The plan of a maze, with the single changes that matter most.

use super::brief;
use super::plan::{self, Plan};
use crate::maze::Guest;
use crate::number::Quantity;
use crate::plot::Picture;
use crate::plot::canvas::{Anchor, Font, INK, MARGIN, SMALL};
use crate::study::{Action, Change, Side};

const GROUPS: [(&str, &str); 2] = [("Fastest", "#0072b2"), ("Slowest", "#d55e00")];

/// Each change is numbered on the plan and in a list beside it: the fastest, then the slowest.
pub(crate) fn hedges(
    guest: &Guest,
    now: &Quantity,
    changes: &[Vec<(Change, Quantity)>; 2],
) -> Picture {
    let subtitle = format!(
        "{} expected steps under the {} rule. A solid mark adds a hedge, and a hollow one \
         removes it.",
        brief(now, 4),
        guest.rule()
    );
    let plan = Plan::new(guest);
    let mut canvas = plan.sheet("Which hedge to move in", &subtitle, (290.0, 400.0));
    plan.draw(&mut canvas, |_| "#f7f4e8");

    let left = plan.far_corner().0 + MARGIN;
    let mut y = plan::TOP;
    let mut number = 0;
    for ((group, colour), changes) in
        GROUPS.into_iter().zip(changes).filter(|(_, changes)| !changes.is_empty())
    {
        canvas.text((left, y), Font { size: 13.0, colour, ..SMALL }, group);
        for (change, steps) in changes {
            y += 21.0;
            number += 1;
            let place = change.side.preposition();
            let (down, across) = match change.side {
                Side::Right => (0.5, 1.0),
                Side::Below => (1.0, 0.5),
                Side::Cell => (0.5, 0.5),
            };
            let (row, column) = guest.maze().position(change.cell);
            let (verb, fill, ink) = if change.action == Action::Add {
                ("add", colour, "#ffffff")
            } else {
                ("remove", "white", colour)
            };
            for at in [plan.point(row as f64 + down, column as f64 + across), (left + 8.0, y)] {
                canvas.disc(at, 8.5, colour);
                canvas.disc(at, 7.0, fill);
                canvas.text(
                    at,
                    Font { size: 9.5, anchor: Anchor::Middle, colour: ink },
                    &number.to_string(),
                );
            }
            let words = format!(
                "{verb} {place} {}: {} steps",
                guest.maze().place(change.cell),
                brief(steps, 4)
            );
            canvas.text((left + 24.0, y), Font { colour: INK, ..SMALL }, &words);
        }
        y += 34.0;
    }
    canvas.finish()
}
