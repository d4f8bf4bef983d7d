//! Files of rewards and of starts.

use std::path::Path;

use hedgewalk::format::Reader;
use hedgewalk::report::Solve;
use hedgewalk::{Chain, Host, Number, Result, Reward};
use serde_json::json;

const NAMED: &str = ",new,on hold,done\nnew,0,1,0\non hold,0.5,0,0.5\ndone,0,0,1";
const FROM_ONE: &str = "0 1 0\n0.5 0 0.5\n0 0 1";
const FROM_ZERO: &str = "3 4\n0 1 1\n1 0 0.5\n1 2 0.5\n2 2 1\n\n# Labels\n0=\"open\"\n0: 0\n1: 0";

fn read<T>(read: fn(&Path, &Chain) -> Result<T>, model: &str, name: &str, file: &str) -> Result<T> {
    let chain = Reader::new().read_from(model.as_bytes()).unwrap().0.into_chain().unwrap();
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), file).unwrap();
    read(&folder.path().join(name), &chain)
}

/// What a file gives, as text to compare.
fn reward(model: &str, name: &str, file: &str) -> String {
    match read(|path, chain| Ok(Reader::new().read_reward(path, chain)?.0), model, name, file) {
        Ok(reward) => format!("{reward:?}"),
        Err(error) => error.to_string(),
    }
}

fn number(text: &str) -> Number {
    text.parse().unwrap()
}

#[test]
fn state_rewards_are_read_in_their_models_dialect() {
    let expected = Reward::new().in_state(0, number("2")).in_state(1, number("-1.5"));
    for (model, name, file) in [
        (NAMED, "r.csv", "state,value\nnew,2\non hold,-1.5\n"),
        (NAMED, "r.csv", "new,2\non hold,-1.5\n"),
        (NAMED, "r.csv", "Costs\n\nZustand;Kosten\nnew;2 €\non hold;−1,5 €\nSumme;0,5 €\n"),
        (NAMED, "r.csv", "cost,state,note\n$2,new,fee\n($1.5),on hold,\n"),
        (NAMED, "r.csv", "state,count,profit\nnew,70,2\non hold,30,-1.5\n"),
        (NAMED, "r.csv", "state,revenue,cost,value\nnew,7,5,2\non hold,3,4.5,-1.5\n"),
        (NAMED, "r.csv", ",0\nnew,2\non hold,-1.5\n"),
        (NAMED, "r.csv", "\"\",\"x\"\n\"new\",2\n\"on hold\",-1.5\n"),
        (NAMED, "r.csv", ",state,value\n0,new,2\n1,on hold,-1.5\n"),
        (NAMED, "r.txt", "\"x\"\n\"new\" 2\n\"on hold\" -1.5\n"),
        (NAMED, "r.txt", "new        2\non hold   -1.5\ndtype: float64\n"),
        (NAMED, "r.srew", "3 2\n0 2\n1 -1.5\n"),
        (FROM_ONE, "r.csv", "1,2\n2,-1.5\n"),
        (FROM_ONE, "r.csv", ",state,value\n0,1,2\n1,2,-1.5\n"),
        (FROM_ONE, "r.txt", "1 2\n2 -1.5\n"),
        (FROM_ZERO, "r.txt", "3 2\n0 2\n1 -1.5\n"),
        (FROM_ZERO, "r.srew", "# State rewards\n3 2\n0 2\n1 -1.5\n"),
        (FROM_ZERO, "r.state.rew", "0 2\n1 -1.5\n"),
        (FROM_ZERO, "r.csv", "0,2\n1,-1.5\n"),
        (FROM_ZERO, "r.csv", ",0\n0,2\n1,-1.5\n"),
    ] {
        assert_eq!(reward(model, name, file), format!("{expected:?}"), "{file}");
    }
    // What would be PRISM's counts is a state's reward where states are numbered from 1.
    let last = Reward::new().in_state(2, number("1")).in_state(0, number("2"));
    assert_eq!(reward(FROM_ONE, "r.txt", "3 1\n1 2\n"), format!("{last:?}"));
    let labelled = Reward::new().in_state(0, number("4")).in_state(1, number("4"));
    assert_eq!(reward(FROM_ZERO, "r.csv", "open,4\n"), format!("{labelled:?}"));
}

#[test]
fn transition_rewards_are_read_in_their_models_dialect() {
    let expected = Reward::new().on_transition(1, 2, number("2"));
    for (model, name, file) in [
        (NAMED, "r.csv", "from,to,value\non hold,done,2\n"),
        (NAMED, "r.csv", "to;from;cost\ndone;on hold;2\ndone;new;0\n"),
        (NAMED, "r.csv", "on hold,done,2\n"),
        (FROM_ONE, "r.csv", "2,3,2\n"),
        (FROM_ZERO, "r.trew", "3 1\n1 2 2\n"),
        (FROM_ZERO, "r.trans.rew", "1 2 2\n"),
    ] {
        assert_eq!(reward(model, name, file), format!("{expected:?}"), "{file}");
    }
}

#[test]
fn no_line_of_rewards_is_lost_without_a_word() {
    for (model, name, file, words) in [
        (NAMED, "r.csv", "state,value\nnew,1\non hodl,2\n", ["line 3", "did you mean 'on hold'"]),
        (NAMED, "r.csv", "state,value\nnew,1\nnew,2\n", ["line 3", "duplicate"]),
        (NAMED, "r.csv", "state,value\nnew,lots\ndone,2\n", ["line 2", "'lots'"]),
        (NAMED, "r.csv", "state,value\nnew,1\ndone,lots\n", ["line 3", "'lots'"]),
        (NAMED, "r.csv", "state,value\nnew,n/a\ndone,2\n", ["line 2", "'n/a'"]),
        (NAMED, "r.csv", "state,value\nnew,\ndone,2\n", ["line 2", "no value"]),
        (NAMED, "r.csv", "state,value\nnew,1\ndone\n", ["line 3", "'done'"]),
        (NAMED, "r.csv", "state,value\nnew,1\non ho\n", ["line 3", "'on ho'"]),
        (NAMED, "r.csv", "state,value\nnew,1,5\n", ["line 2", "decimal comma"]),
        (NAMED, "r.csv", "state,revenue,cost\nnew,1,5\n", ["ambiguous", "--columns"]),
        (NAMED, "r.csv", "state,value\nnew,=B1*2\n", ["line 2", "formula"]),
        (NAMED, "r.csv", "state,fee,tax\nnew,1,5\n", ["ambiguous", "--columns"]),
        (NAMED, "r.csv", "from,to,value\nnew,done,1\n", ["line 2", "no transition"]),
        (NAMED, "r.csv", "from,to,value\nnew,nowhere,1\n", ["line 2", "'nowhere'"]),
        (NAMED, "r.csv", "new,nowhere,1\n", ["line 1", "'nowhere'"]),
        (FROM_ONE, "r.csv", "0,1\n1,1\n", ["line 1", "from 1 to 3"]),
        (FROM_ZERO, "r.srew", "2 1\n0 1\n", ["line 1", "for 2 states"]),
        (FROM_ZERO, "r.srew", "3 2\n0 1\n", ["line 1", "truncated"]),
        (FROM_ZERO, "r.rew", "0 1 1\n1 2\n", ["line 2", "'source target reward'"]),
    ] {
        let message = reward(model, name, file);
        assert!(words.iter().all(|word| message.contains(word)), "{file}: {message}");
    }
}

#[test]
fn starts_keep_their_positive_weights() {
    let request = json!({"file": "m.csv", "starts": "s.csv", "exact": true});
    let request: Solve = serde_json::from_value(request).unwrap();
    let starts = |file| {
        let host = Host::in_memory().with_file("m.csv", NAMED).with_file("s.csv", file);
        let report = request.run(&host).map(|report| serde_json::to_value(report).unwrap());
        report.map(|report| json!([report["start_states"], report["expected_steps"]]))
    };
    // A walk takes 4 steps from 'new', and 3 from 'on hold'.
    let mixed = starts("state;share\ndone;0\non hold;25%\nnew;3/4\n").unwrap();
    assert_eq!(mixed, json!([["new", "on hold"], "15/4"]));
    assert_eq!(starts("state,accounts,cost\nnew,3,9\n").unwrap(), json!([["new"], "4"]));
    assert_eq!(starts("state,accounts,cost\nnew,3,9\non hold,1,9\n").unwrap(), mixed);
    assert!(starts("new,1\ndone,-1\n").unwrap_err().to_string().contains("line 2: the weight -1"));
    assert!(starts("new,0\n").unwrap_err().to_string().contains("every weight is 0"));
}
