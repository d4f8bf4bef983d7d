//! The library's requests by name, and the flags that Python makes its keywords of.

use std::any::TypeId;
use std::path::PathBuf;

use clap::{Arg, ArgAction, Args, Command};
use hedgewalk::Host;
use hedgewalk::report::{self, Report};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::BadSetting;

type Job = Box<dyn FnOnce(&Host) -> hedgewalk::Result<Report> + Send>;
type Settings = Map<String, Value>;

macro_rules! commands {
    ($($request:ident)*) => {
        pub fn job(command: &str, settings: Settings) -> PyResult<Job> {
            match command {
                $(stringify!($request) => {
                    let request: report::$request = request(settings)?;
                    Ok(Box::new(move |host: &Host| request.run(host)))
                })*
                _ => Err(PyValueError::new_err(format!("there is no command {command}"))),
            }
        }

        fn commands() -> Vec<Command> {
            vec![$(report::$request::augment_args(Command::new(stringify!($request)))),*]
        }
    };
}

commands!(Check Convert Design Distribution Fit Formula Heatmap Hedges Rides Rook Simulate Solve Stationary Sweep Take Trace);

/// Each setting is first read alone, since serde does not say which one was bad.
fn request<R: DeserializeOwned>(settings: Settings) -> PyResult<R> {
    for (key, value) in &settings {
        read::<R>(key, Map::from_iter([(key.clone(), value.clone())]))?;
    }
    read("", settings)
}

fn read<R: DeserializeOwned>(key: &str, settings: Settings) -> PyResult<R> {
    serde_json::from_value(settings.into())
        .map_err(|error| BadSetting::new_err((key.to_owned(), error.to_string())))
}

#[derive(Debug, IntoPyObject)]
pub struct Flag {
    command: String,
    /// Its key in the request.
    key: String,
    kind: &'static str,
    is_list: bool,
    /// It has none if it is hidden, or given by position.
    help: Option<String>,
}

/// Every flag of every command.
#[pyfunction]
pub fn flags() -> Vec<Flag> {
    let mut flags = Vec::new();
    for command in commands() {
        flags.extend(command.get_arguments().map(|arg| Flag::new(&command, arg)));
    }
    flags
}

impl Flag {
    fn new(command: &Command, arg: &Arg) -> Self {
        let value = arg.get_value_parser().type_id();
        let numbers = [TypeId::of::<u64>(), TypeId::of::<usize>(), TypeId::of::<f64>()];
        let kind = match arg.get_action() {
            ArgAction::SetTrue => "switch",
            _ if value == TypeId::of::<PathBuf>() => "path",
            _ if numbers.iter().any(|number| value == *number) => "number",
            _ => "text",
        };
        let is_listed = !arg.is_hide_set() && !arg.is_positional();
        Self {
            command: command.get_name().to_owned(),
            key: arg.get_long().unwrap_or(arg.get_id().as_str()).replace('-', "_"),
            kind,
            is_list: matches!(arg.get_action(), ArgAction::Append),
            help: arg.get_help().filter(|_| is_listed).map(ToString::to_string),
        }
    }
}
