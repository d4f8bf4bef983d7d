//! What a program may rely on of the public types, beyond their signatures.

use std::panic::UnwindSafe;

use hedgewalk::game::{rook, take};
use hedgewalk::{format, maze, study, *};

#[test]
fn a_question_and_its_answers_can_go_to_another_thread() {
    fn is_plain<T: Send + Sync + Clone + std::fmt::Debug + UnwindSafe>() {}
    is_plain::<(Chain, ChainBuilder, Number, Reward, Warning, Question, format::Reader)>();
    is_plain::<(Answer, Quantity, Figures, Fundamental, LongRun, format::Model)>();
    is_plain::<(maze::Maze, maze::Guest, maze::Corridor, maze::Route, maze::Clock)>();
    is_plain::<(study::Simulation, study::Estimate, study::Search, study::Profile)>();
    is_plain::<(rook::Board, rook::Table, take::Moves, take::Pile, take::Solution)>();

    let chain = Chain::from_edges([("in", "in", 0.5), ("in", "out", 0.5)]).unwrap();
    let distribution = Question::new(&chain).exact().distribution().unwrap();
    let within =
        std::thread::scope(|scope| scope.spawn(move || distribution.within(&2.into())).join());
    assert_eq!(within.unwrap().unwrap().to_string(), "3/4");
}

#[test]
fn an_error_can_be_boxed_and_still_be_matched_on() {
    let error = Chain::from_edges([("in", "out", 0.5)]).unwrap_err();
    let boxed: Box<dyn std::error::Error + Send + Sync> = error.into();
    assert_eq!(boxed.downcast_ref::<Error>().map(Error::kind), Some(ErrorKind::Invalid));
}

#[test]
fn no_walk_arrives_sooner_than_the_shortest_path() {
    let chain = maze::Corridor::new(20_000).unwrap().chain(maze::Rule::Rct2);
    let chance = Question::new(&chain).distribution().unwrap().within(&20_000.into()).unwrap();
    assert!(chance.is_zero() && chance.error_bound() == 0.0);

    let chain = maze::Corridor::new(3).unwrap().chain(maze::Rule::Rct2);
    let distribution = Question::new(&chain).exact().distribution().unwrap();
    let chances = [3, 4].map(|steps| distribution.within(&steps.into()).unwrap().to_string());
    assert_eq!(chances, ["0", "1/64"]);
}
