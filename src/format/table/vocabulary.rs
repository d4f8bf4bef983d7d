//! What the words that head a column or a row say about it.

use crate::chain::builder::Amounts;

/// The end of a transition that a column holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum End {
    From,
    To,
}

const FROM: &str = "from source src origin orig start current prev previous old before i row tail \
                    von quelle de depuis desde origen da van";
const TO: &str = "to target tgt dst dest destination end next new after successor j col column \
                  head nach ziel vers à hacia destino naar";
const PROBABILITY: &str = "probability probabilities prob proba pr p pij chance percent pct \
                           percentage % wahrscheinlichkeit probabilité probabilidad probabilità kans";
const WEIGHT: &str = "weight rate share count counts freq frequency gewicht anzahl";
const RATE: &str = "rate rates intensity intensities hazard generator ctmc lambda λ taux";
const REWARD: &str = "reward rewards cost costs";
const VALUE: &str = "value val wert";

/// What a column of values is wanted for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::format) enum Purpose {
    /// Probabilities or weights, of transitions or of starts.
    Chances,
    /// Of observed moves.
    Counts,
    Rates,
    Rewards,
}

/// A heading's words in lower case: `fromState` and `from_state` have the same two.
fn words(heading: &str) -> Vec<String> {
    let mut spaced = String::new();
    for c in heading.chars().take(100) {
        if c.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(if c.is_alphanumeric() || c == '%' { c } else { ' ' });
    }
    spaced.to_lowercase().split_whitespace().map(str::to_owned).collect()
}

fn mentions(heading: &str, list: &str) -> bool {
    let is_listed = |word: &str| list.split(' ').any(|known| known == word);
    words(heading).iter().any(|word| is_listed(word.strip_suffix("state").unwrap_or(word)))
}

pub(super) fn end(heading: &str) -> Option<End> {
    match (mentions(heading, FROM), mentions(heading, TO)) {
        _ if mentions(heading, PROBABILITY) => None,
        (true, false) => Some(End::From),
        (false, true) => Some(End::To),
        _ => None,
    }
}

/// How well a heading fits a column of values: 2 for probabilities, 1 for other amounts, else 0.
pub(super) fn value_rank(heading: &str) -> u8 {
    let is_amount = is_weight(heading) || mentions(heading, REWARD) || is_value(heading);
    if mentions(heading, PROBABILITY) { 2 } else { u8::from(is_amount) }
}

fn is_weight(heading: &str) -> bool {
    mentions(heading, WEIGHT) || ["n", "N", "w"].contains(&heading)
}

fn is_value(heading: &str) -> bool {
    mentions(heading, VALUE) || heading == "x"
}

/// How well a heading fits a purpose, where 0 is a heading that says nothing. Beside another sum
/// of money, a cost is no likelier to be the reward.
pub(super) fn fit(heading: &str, purpose: Purpose) -> i8 {
    let is_probability = mentions(heading, PROBABILITY);
    match purpose {
        Purpose::Counts if is_probability || mentions(heading, "share rate") => -1,
        Purpose::Counts => i8::from(is_count(heading)),
        Purpose::Chances if is_probability => 2,
        Purpose::Rates if mentions(heading, RATE) && !mentions(heading, REWARD) => 2,
        Purpose::Chances | Purpose::Rates if mentions(heading, REWARD) => -1,
        Purpose::Chances | Purpose::Rates => i8::from(is_weight(heading) || is_value(heading)),
        Purpose::Rewards if is_value(heading) || mentions(heading, "reward rewards") => 1,
        Purpose::Rewards => -i8::from(is_probability || is_weight(heading)),
    }
}

/// Whether a matrix's corner, such as `To \ From`, says that the columns are the sources.
pub(super) fn says_to_then_from(corner: &str) -> bool {
    matches!(&words(corner)[..], [first, second] if first == "to" && second == "from")
}

/// Whether a heading may be that of totals. Only their sums can show that it is.
pub(super) fn is_total(heading: &str) -> bool {
    is_plainly_total(heading)
        || ["all", "check"].iter().any(|word| heading.eq_ignore_ascii_case(word))
}

/// Whether it is also an unlikely name for a state.
pub(super) fn is_plainly_total(heading: &str) -> bool {
    const TOTALS: &str = "total|totals|sum|sums|grand total|row total|row sum|rowsum|rowsums|\
                          column total|column sum|col sum|colsum|colsums|σ|summe|gesamt|\
                          gesamtergebnis|somme|total général|suma|totale|totaal";
    if heading.len() > 30 || heading.starts_with(|c: char| c.is_ascii_digit()) {
        return false;
    }
    let words = words(heading).join(" ");
    heading == "∑" || TOTALS.split('|').any(|total| total == words)
}

/// Whether a heading says how many were counted, as beside a published table of shares.
pub(super) fn is_head_count(heading: &str) -> bool {
    const COUNTS: &str = "issuers obligors issues ratings count counts number num no n nobs obs \
                          observations size sample anzahl";
    mentions(heading, COUNTS)
}

/// What a heading or a title says that the numbers are.
pub(super) fn amounts(heading: &str) -> Amounts {
    match () {
        () if mentions(heading, PROBABILITY) => Amounts::Unsaid,
        () if mentions(heading, RATE) => Amounts::Rates,
        () if mentions(heading, "mttf mttr mtbf duration") => Amounts::Times,
        () if is_weight(heading) => Amounts::Weights,
        () => Amounts::Unsaid,
    }
}

/// What a column of observations holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Subject,
    Time,
    State,
    Path,
}

pub(super) fn role(heading: &str) -> Option<Role> {
    roles(heading).next().filter(|_| end(heading).is_none() && value_rank(heading) == 0)
}

/// All that a heading's words suggest, as `status_date` does a state and a time.
pub(super) fn roles(heading: &str) -> impl Iterator<Item = Role> {
    const ROLES: [(Role, &str); 4] = [
        (Role::Path, "path paths journey sequence trajectory"),
        (Role::State, "state status stage rating grade event page zustand"),
        (
            Role::Time,
            "time t date datetime timestamp day week month quarter year years period wave \
                      visit step cycle age hour datum zeit jahr monat",
        ),
        (Role::Subject, "id ptnum patient customer subject user person loan account session kunde"),
    ];
    let words = words(heading);
    let has = move |list: &str| words.iter().any(|word| list.split(' ').any(|known| known == word));
    ROLES.into_iter().filter(move |(_, list)| has(list)).map(|(role, _)| role)
}

/// Whether a heading is a usual one, of a log or of a list of edges.
pub(super) fn is_usual(heading: &str) -> bool {
    roles(heading).next().is_some() || end(heading).is_some() || value_rank(heading) > 0
}

/// As in `visit_id`, which is no time.
pub(super) fn is_key(heading: &str) -> bool {
    words(heading).last().is_some_and(|word| word == "id")
}

/// Whether a heading is that of how often a move was seen.
pub(super) fn is_count(heading: &str) -> bool {
    is_weight(heading)
        || is_head_count(heading)
        || is_value(heading)
        || mentions(heading, "moves transitions total")
}

/// Whether a column beside paths describes them, as their value or length does, and counts no ending.
pub(super) fn is_about_a_path(heading: &str) -> bool {
    let lists =
        [VALUE, REWARD, PROBABILITY, "revenue amount spend length len steps touches duration rate"];
    is_plainly_total(heading)
        || is_index(heading)
        || lists.iter().any(|list| mentions(heading, list))
}

/// Whether a program made this heading up for a column of row numbers.
pub(super) fn is_index(heading: &str) -> bool {
    heading.starts_with("Unnamed: ") || ["X", "...1", "index", "#"].contains(&heading)
}

/// Whether names only count, from 0 or 1, as do `0, 1, 2`, `V1, V2, V3` and `[1,] [2,] [3,]`.
pub(super) fn are_counting<'a>(names: impl Iterator<Item = &'a str> + Clone) -> bool {
    let number = |name: &'a str| {
        let bare = name.trim_matches(['[', ']', ',']);
        let prefixes = ["V", "X", "Var", "Column", "column_", ""];
        prefixes.iter().find_map(|prefix| bare.strip_prefix(prefix)?.parse::<usize>().ok())
    };
    (0..2).any(|first| names.clone().zip(first..).all(|(name, n)| number(name) == Some(n)))
}

/// A name without what often differs between a state's row and its column.
pub(super) fn loosely(name: &str) -> String {
    let name = without_direction(name);
    let words: Vec<_> = name.strip_suffix(".0").unwrap_or(name).split_whitespace().collect();
    words.join(" ").to_lowercase()
}

/// A name without its case, blanks, final stop and accented letters, however those are encoded.
pub(super) fn skeleton(name: &str) -> String {
    let mut skeleton = String::new();
    for c in name.trim_end_matches('.').chars() {
        match c {
            '\u{300}'..='\u{36f}' => drop(skeleton.pop()), // an accent on the last letter
            '\u{c0}'..='\u{24f}' | '_' => {}
            _ if c.is_whitespace() => {}
            _ => skeleton.extend(c.to_lowercase()),
        }
    }
    skeleton
}

/// `Late` for `from Late` or `To: Late`.
pub(super) fn without_direction(name: &str) -> &str {
    match name.split_once([' ', '_']) {
        Some((word, rest))
            if ["from", "to"].contains(&word.to_lowercase().trim_end_matches(':')) =>
        {
            rest
        }
        _ => name,
    }
}

/// What R makes of a name when it heads a column: `Late.30`, or `X30.days`.
pub(super) fn as_in_r(name: &str) -> String {
    let prefix = if name.starts_with(char::is_alphabetic) { "" } else { "X" };
    format!("{prefix}{}", name.replace(|c: char| !c.is_alphanumeric() && c != '_', "."))
}
