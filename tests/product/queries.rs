//! Typed queries on one problem.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use hedgewalk::maze::{Corridor, Rule};
use hedgewalk::query::{After, EachState, Mean, Measure, Quantiles, Reach, Sensitivity, Within};
use hedgewalk::{Chain, ChainBuilder, ErrorKind, Host, Question};

#[test]
fn a_query_that_fails_leaves_the_others() {
    let ring = Chain::from_edges([("a", "b", 1.0), ("b", "a", 1.0)]).unwrap();
    let after = After(3.into());
    let problem = Question::new(&ring).from([0]).pose(&[&Mean, &after]).unwrap();
    assert_eq!(problem.ask(&Mean).unwrap_err().kind(), ErrorKind::NoTarget);
    assert_eq!(problem.ask(&after).unwrap().to_vec_f64().unwrap(), [0.0, 1.0]);
}

#[test]
fn a_cancelled_query_can_be_asked_again() {
    let chain = Chain::from_edges([("in", "in", 0.5), ("in", "out", 0.5)]).unwrap();
    let stop = Arc::new(AtomicBool::new(false));
    let is_stopped = stop.clone();
    let host = Host::in_memory().cancel_when(move || is_stopped.load(Relaxed));
    let problem = Question::new(&chain).exact().on(&host).pose(&[&Mean]).unwrap();
    stop.store(true, Relaxed);
    assert_eq!(problem.ask(&Mean).unwrap_err().kind(), ErrorKind::Cancelled);
    stop.store(false, Relaxed);
    assert_eq!(problem.ask(&Mean).unwrap().to_string(), "2");
}

#[test]
fn no_answer_depends_on_an_earlier_one() {
    let chain = Corridor::new(12).unwrap().chain(Rule::Rct2);
    let within = Within(3000.into());
    let median = Quantiles(vec!["0.5".parse().unwrap()]);
    let pose = || Question::new(&chain).pose(&[&within, &median]).unwrap();
    let (fresh, used) = (pose(), pose());
    used.ask(&Within(1_000_000.into())).unwrap();
    used.ask(&median).unwrap();
    let [first, later] = [fresh, used].map(|problem| problem.ask(&within).unwrap());
    assert!(!first.is_zero());
    assert_eq!((first.log10(), first.error_bound()), (later.log10(), later.error_bound()));
}

#[test]
fn each_state_has_the_figure_of_a_start_there() {
    let edges = [
        ("a", "b", 0.5),
        ("a", "lost", 0.5),
        ("b", "a", 0.25),
        ("b", "won", 0.75),
        ("apart", "b", 1.0),
    ];
    let chain = Chain::from_edges(edges).unwrap();
    let from = |state| Question::new(&chain).from([state]).to([3]).exact();
    let within = Within(4.into());
    let ever = from(0).ask(&EachState(Reach)).unwrap().to_vec_f64().unwrap();
    let soon = from(0).ask(&EachState(within.clone())).unwrap().to_vec_f64().unwrap();
    assert_eq!(ever, [3.0 / 7.0, 6.0 / 7.0, 0.0, 1.0, 6.0 / 7.0]);
    assert_eq!(soon, [27.0 / 64.0, 27.0 / 32.0, 0.0, 1.0, 27.0 / 32.0]);
    assert_eq!(from(4).ask(&Reach).unwrap().to_string(), "6/7");
    assert_eq!(from(4).ask(&within).unwrap().to_string(), "27/32");
}

#[test]
fn with_rates_the_time_of_arrivals_has_its_slopes_in_time() {
    // The time is 1/(p + q) + 1/r, for the rates p to b, q to lost, and r from b to won.
    let mut builder = ChainBuilder::new().rates(true);
    builder.edge("a", "b", 2.into()).edge("a", "lost", 2.into()).edge("b", "won", 5.into());
    let (chain, _) = builder.build().unwrap();
    let question = Question::new(&chain).from([0]).to([3]).exact();
    let effects = question.ask(&Sensitivity(Measure::StepsOfArrivals)).unwrap();
    let slope = |to| effects.iter().find(|own| own.to == to).unwrap().derivative().to_string();
    assert_eq!([1, 2, 3].map(slope), ["-1/16", "-1/16", "-1/25"]);
}
