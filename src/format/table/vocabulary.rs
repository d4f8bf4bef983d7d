//! What the words that head a column or a row say about it.

use Meaning::*;
use unicode_normalization::UnicodeNormalization;

/// What a heading plainly says that its column holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(in crate::format) enum Meaning {
    From,
    To,
    State,
    Id,
    Time,
    Path,
    Chance,
    Rate,
    Count,
    /// Just `value`, which is whatever number is wanted.
    Value,
    /// Such as an MTTF.
    MeanTime,
    /// A number that is no weight and no time of the line, such as a cost or a countdown.
    Amount,
    Total,
    /// A strategy or a segment.
    Group,
    /// The number of the row.
    Index,
    #[default]
    Unknown,
}

impl Meaning {
    pub(super) fn is_end(self) -> bool {
        matches!(self, From | To)
    }

    pub(super) fn is_weight(self) -> bool {
        matches!(self, Chance | Rate | Count | Value)
    }

    pub(super) fn is_number(self) -> bool {
        self.is_weight() || matches!(self, MeanTime | Amount | Total)
    }
}

const FROM: &str = "from source src origin orig start initial prev previous prior last lag lagged \
                    old before yesterday begin beginning opening pre baseline earlier former was \
                    i row tail referrer referer von quelle vorher alt vormonat vorjahr de depuis avant \
                    précédent précédente precedente desde origen antes anterior da van vorige";
const TO: &str = "to target tgt dst dest destination end final next lead new after successor \
                  tomorrow closing post followup later j col column head nach ziel nachher neu \
                  vers à après hacia destino naar";
const STATE: &str = "state status stage rating grade event page activity bucket tier current curr \
                     today what zustand état estado";
const INSTANT: &str = "time date datetime timestamp ts at on when tstart tstop datum zeit fecha";
const PERIOD: &str = "t day week month quarter year years fyear period wave visit step cycle age \
                      hour snapshot jahr monat woche tag année mois semaine jour año mes semana día";
const SPAN: &str = "time hours days weeks months years";
/// Words for an end that in a corner only name a side of the matrix.
const AXES: &str = "j col column head";
const ID: &str = "id ptnum patient customer client subject user person loan account session case \
                  ticket issuer firm machine who kunde";

/// Words that settle a heading's meaning wherever they stand in it, the strongest first.
const DECISIVE: [(Meaning, &str); 7] = [
    (
        Chance,
        "probability probabilities prob proba pr p pij chance percent pct percentage % share \
         proportion wahrscheinlichkeit probabilité probabilidad probabilità kans",
    ),
    (MeanTime, "mttf mttr mtbf mttd"),
    (
        Amount,
        "reward rewards cost costs price fee revenue profit amount spend balance score qaly qalys \
         utility life length len distance duration minutes seconds touches left remaining wait \
         waiting dwell sojourn countdown ago until till dauer durée duración",
    ),
    (Rate, "rate rates intensity intensities hazard generator ctmc lambda λ taux"),
    (
        Count,
        "weight weights wt count counts cnt freq frequency n nobs observations moves transitions \
         issuers obligors issues ratings accounts customers users patients loans people cases \
         sessions size sample gewicht anzahl",
    ),
    (Total, "total totals sum"),
    (Group, "strategy scenario model arm group segment cohort action variant policy sex gender"),
];

/// A heading's words in lower case: `fromState`, `fromstate` and `from_state` have the same two.
fn words(heading: &str) -> Vec<String> {
    let mut spaced = String::new();
    for c in heading.chars().take(100) {
        if c.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(if c.is_alphanumeric() || "%+-".contains(c) { c } else { ' ' });
    }
    let spaced = spaced.to_lowercase().replace("state", " state");
    let spaced = format!(" {spaced} ").replace(" t-1 ", " prev ").replace(" t+1 ", " next ");
    spaced.split([' ', '-', '+']).filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

/// A word may carry a number, as `lag1` does.
fn is_among(word: &str, list: &str) -> bool {
    let bare = word.trim_end_matches(|c: char| c.is_ascii_digit());
    list.split(' ').any(|known| known == word || (known == bare && bare.len() > 1))
}

pub(super) fn meaning(heading: &str) -> Meaning {
    let mut words = words(heading);
    let key = words.pop_if(|last| is_among(last, "id no nr number num key code name"));
    let has = |list| words.iter().any(|word| is_among(word, list));
    let ends_in = |list| words.last().is_some_and(|word| is_among(word, list));
    if has("value") && has("total conversion conversions") {
        return Amount;
    } else if let Some(&(meaning, _)) = DECISIVE.iter().find(|(_, list)| has(list)) {
        return meaning;
    }
    let end = match (has(FROM), has(TO)) {
        (true, false) => Some(From),
        (false, true) => Some(To),
        _ => None,
    };
    // Of two nouns the last counts: a `status_date` is a time. But `status_last_month` is a state.
    let is_time = ends_in(INSTANT) || (ends_in(PERIOD) && !has(STATE));
    let is_id = key.as_deref() == Some("id");
    let is_unit = |word: &String| is_among(word, SPAN) || is_among(word, "in s min h hr hrs d yrs");
    match end {
        _ if is_index(heading) => Index,
        _ if has("mean avg average") && end.is_none() && !has(STATE) => MeanTime,
        _ if has(SPAN) && has("to before") => Amount,
        _ if has(SPAN) && words.iter().all(is_unit) => Time,
        _ if is_id && has("lead post") => Id,
        _ if has("number num no") && (has("of") || words.len() == 2) => Count,
        _ if is_time && !is_id => Time,
        Some(end) if !has(SPAN) => end,
        _ if has("path paths journey sequence trajectory") && !is_id => Path,
        _ if ends_in(STATE) || (has(STATE) && ends_in(PERIOD)) => State,
        _ if is_id || ends_in(ID) => Id,
        _ if has("value val wert") || ["x", "w"].contains(&heading) => Value,
        _ if has("state status") => State,
        _ => Unknown,
    }
}

/// Whether two headings differ only by a word for an end, as `bucket` and `next_bucket` do.
pub(super) fn are_partners(end: &str, other: &str) -> bool {
    let mut stem = words(end);
    stem.retain(|word| !is_among(word, FROM) && !is_among(word, TO));
    !stem.is_empty() && stem == words(other)
}

/// Whether these headings name both ends of a transition.
pub(super) fn name_both_ends<'a>(headings: impl Iterator<Item = &'a str>) -> bool {
    let meanings: Vec<_> = headings.take(100).map(meaning).collect();
    [[From, To], [From, State], [State, To]]
        .iter()
        .any(|two| two.iter().all(|own| meanings.contains(own)))
}

/// Whether a column beside paths counts those that ended in one way.
pub(super) fn is_outcome(heading: &str) -> bool {
    const OUTCOMES: &str = "conversion conversions conv converted nonconversions null nulls won \
                            lost win wins loss losses success successes failure failures churned \
                            purchases orders dropoffs exits";
    matches!(meaning(heading), Count | Total | Unknown)
        && words(heading).iter().any(|word| is_among(word, OUTCOMES))
        && !words(heading).iter().any(|word| word == "value")
}

/// Whether a matrix's corner, such as `To \ From` or just `to`, says that the rows are the targets.
pub(super) fn says_rows_are_targets(corner: &str) -> bool {
    let words = words(corner);
    let is_end = |word: &&String| is_among(word, FROM) || is_among(word, TO);
    words.iter().find(is_end).is_some_and(|word| is_among(word, TO) && !is_among(word, AXES))
        && !words.first().is_some_and(|word| is_among(word, STATE) && words.len() > 1)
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

/// Whether a program made this heading up for a column of row numbers.
fn is_index(heading: &str) -> bool {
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

/// A name without its case, blanks, final stop and accents. A short one has none, since `Aa` and
/// `aa` are rightly two.
pub(super) fn skeleton(name: &str) -> Option<String> {
    let is_kept =
        |c: &char| !(c.is_whitespace() || *c == '_' || ('\u{300}'..='\u{36f}').contains(c));
    let letters = name.trim_end_matches('.').nfkd().filter(is_kept);
    Some(letters.flat_map(char::to_lowercase).collect::<String>()).filter(|own| own.len() > 2)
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
