//! Saved parks: from the map and the table of rides to each maze.

mod classic;
mod map;
mod orca;
mod ride;
mod sawyer;

use std::collections::BTreeMap;
use std::sync::Arc;

use self::map::{Element, Piece};
pub(crate) use self::ride::Ride;
use crate::error::{Error, Result};
use crate::format::Account;
use crate::maze::{Maze, Rule};
use crate::message::{Warning, counted, listed, quoted};

/// The mazes of a park.
pub(crate) struct Park {
    pub(crate) rides: Vec<Ride>,
    /// The rule of the game that saved it.
    pub(crate) rule: Rule,
    kind: &'static str,
}

/// What a container holds. Without a readable table there are no rides.
type Contents = (Vec<Element>, Option<Vec<Ride>>);

impl Park {
    /// The park in a file of this name, if it is one.
    pub(crate) fn read(bytes: &[u8], name: &str, account: &mut Account) -> Option<Result<Self>> {
        let extension = name.rsplit_once('.').map_or(String::new(), |(_, end)| end.to_lowercase());
        let is_binary = || bytes.iter().take(1 << 16).any(|&byte| byte == 0);
        let (contents, kind, rule) = if orca::is_park(bytes) {
            (orca::read(bytes, account), "a park of OpenRCT2", Rule::OpenRct2)
        } else if bytes.starts_with(sawyer::HEADER) {
            (classic::rct2(bytes), "a park of RollerCoaster Tycoon 2", Rule::Rct2)
        } else if extension == "sea" && is_binary() {
            let unmasked = sawyer::unmasked(bytes, name);
            (
                unmasked.and_then(|bytes| classic::rct2(&bytes)),
                "a scenario of RCT Classic",
                Rule::Rct2,
            )
        } else if let Some(data) = sawyer::rct1(bytes) {
            (classic::rct1(&data), "a park of RollerCoaster Tycoon 1", Rule::Rct2)
        } else {
            let is_named_so = ["park", "sv4", "sv6", "sv7", "sc4", "sc6"].contains(&&*extension);
            let is_text =
                bytes.starts_with(b"\xFF\xFE") || bytes.starts_with(b"\xFE\xFF") || !is_binary();
            return (is_named_so && !is_text)
                .then(|| Err(damaged("it is in no known format of a park")));
        };
        Some(contents.map(|(elements, rides)| {
            let rides = rides.unwrap_or_else(|| {
                account.warn(Warning::new(
                    "the table of rides cannot be read, so the mazes have no names",
                ));
                unlisted(&elements)
            });
            Self { rides: furnished(rides, elements.into()), rule, kind }
        }))
    }

    pub(crate) fn described(&self) -> String {
        format!("{} with {}", self.kind, counted(self.rides.len(), "maze"))
    }

    /// The maze of this number or name, or else the only one with an entrance.
    pub(crate) fn maze(&self, wanted: Option<&str>, account: &mut Account) -> Result<Maze> {
        let ride = self.ride(wanted.map(str::trim))?;
        let maze = ride.maze(&mut account.warnings)?;
        (account.capacity, account.rule) = (ride.capacity, Some(self.rule));
        Ok(super::finished(maze, &format!("{} in {}", ride.called(), self.described()), account))
    }

    fn ride(&self, wanted: Option<&str>) -> Result<&Ride> {
        let those = |test: &dyn Fn(&Ride) -> bool| {
            self.rides.iter().filter(|ride| test(ride)).collect::<Vec<_>>()
        };
        let found = match wanted {
            _ if self.rides.is_empty() => {
                return Err(Error::invalid("the park has no maze; build one, and save it"));
            }
            None if self.rides.len() == 1 => return Ok(&self.rides[0]),
            None => those(&|ride| ride.entrance().is_some()),
            Some(text) => match those(&|ride| text.parse() == Ok(ride.number)) {
                numbered if numbered.is_empty() => {
                    those(&|ride| ride.name.to_lowercase() == text.to_lowercase())
                }
                numbered => numbered,
            },
        };
        let (fault, choices) = match (wanted, &found[..]) {
            (_, &[ride]) => return Ok(ride),
            (None, []) => ("no maze of the park has an entrance".to_owned(), those(&|_| true)),
            (None, _) => (format!("{} mazes of the park have an entrance", found.len()), found),
            (Some(text), []) => {
                (format!("the park has no maze {}", quoted(text)), those(&|_| true))
            }
            (Some(text), _) => {
                (format!("{} mazes are called {}", found.len(), quoted(text)), found)
            }
        };
        let choices = listed(
            choices.into_iter().map(|ride| format!("{} {}", ride.number, quoted(&ride.name))),
        );
        Err(Error::invalid(format!("{fault}: there are {choices}"))
            .advise("choose one with {ride}, or see {!rides}"))
    }
}

/// The mazes that the map alone shows. The exit's height stands in for the floor.
fn unlisted(elements: &[Element]) -> Vec<Ride> {
    let mut floors = BTreeMap::new();
    for element in elements.iter().filter(|element| matches!(element.piece, Piece::Maze(_))) {
        floors.entry(element.ride).or_insert(element.height);
    }
    for exit in elements.iter().filter(|element| element.piece == Piece::Exit) {
        floors.entry(exit.ride).and_modify(|floor| *floor = exit.height);
    }
    floors
        .into_iter()
        .map(|(number, floor)| Ride { number, floor, name: "Maze".into(), ..Ride::default() })
        .collect()
}

/// Gives each ride the map, and its own elements.
fn furnished(mut rides: Vec<Ride>, map: Arc<[Element]>) -> Vec<Ride> {
    let places: BTreeMap<_, _> =
        rides.iter().enumerate().map(|(place, ride)| (ride.number, place)).collect();
    for element in map.iter() {
        if let Some(&place) = places.get(&element.ride) {
            rides[place].elements.push(*element);
        }
    }
    rides.iter_mut().for_each(|ride| ride.map = Arc::clone(&map));
    rides
}

/// As the game shows it, where the ride has no name of its own.
fn named(name: &str, serial: u32) -> String {
    if name.trim().is_empty() { format!("Maze {serial}") } else { name.trim().to_owned() }
}

fn damaged(fault: &str) -> Error {
    Error::invalid(format!("the park is truncated or damaged: {fault}; copy or save it again"))
}

/// A little-endian number of up to 8 bytes at an offset, if the data reaches that far.
fn number(data: &[u8], at: usize, length: usize) -> Option<usize> {
    let bytes = data.get(at..at.checked_add(length)?)?;
    usize::try_from(bytes.iter().rfold(0, |sum, &byte| sum << 8 | u64::from(byte))).ok()
}
