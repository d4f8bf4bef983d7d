//! The native half of the Python package: a request goes in as JSON, and its report comes out.

// Without its huge pages, a million states take a third longer than on the command line.
#[cfg(target_os = "linux")]
#[path = "../../src/cli/allocator.rs"]
#[expect(dead_code, reason = "the interpreter is not ours to tune or to end")]
mod allocator;
mod commands;
mod figure;
mod found;
mod held;
mod memory;
mod work;

use hedgewalk::{Host, Remedy};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use self::found::Found;
use self::held::Given;

#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: allocator::Allocator = allocator::Allocator { on_refusal: memory::give_up };

pyo3::create_exception!(
    _native,
    Failure,
    PyValueError,
    "A message, its kind, its file and its line."
);
pyo3::create_exception!(_native, BadSetting, PyValueError, "A request's key, and its fault.");

/// Runs a command on the disk and on what is `given`. The file `kept` is not written, but handed
/// back. `spell` words a remedy from its setting, value and command.
#[pyfunction]
fn run(
    command: &str,
    settings: &str,
    given: Vec<(String, Given)>,
    kept: String,
    threads: usize,
    spell: &Bound<PyAny>,
) -> PyResult<Found> {
    let settings = serde_json::from_str(settings)
        .map_err(|error| BadSetting::new_err(("", error.to_string())))?;
    let (job, py) = (commands::job(command, settings)?, spell.py());
    let spell = |remedy: Remedy| {
        let parts = match remedy {
            Remedy::Setting(name) => (name, None, ""),
            Remedy::SettingTo(name, value) => (name, Some(value), ""),
            Remedy::Command(name) => ("", None, name),
            _ => return remedy.to_string(),
        };
        spell.call1(parts).map_or_else(|_| remedy.to_string(), |words| words.to_string())
    };
    let given = given.into_iter().map(|(name, own)| Ok((name, own.copied(py)?)));
    let given: Vec<_> = given.collect::<PyResult<_>>()?;
    let work = move |host: Host| {
        let host = given.into_iter().fold(host, |host, (name, own)| own.onto(host, name));
        let host = host.keeping(&kept);
        job(&host).map(|report| Found::new(report, host.file(kept)))
    };
    match work::interruptibly(py, threads, work)? {
        Ok(found) => Ok(found.with_warnings(spell)),
        Err(error) => {
            let file = error.file().map(|file| file.as_os_str().to_owned());
            let kind = format!("{:?}", error.kind());
            Err(Failure::new_err((error.spelled(spell), kind, file, error.line())))
        }
    }
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::commands::flags;
    #[pymodule_export]
    use super::figure::{decimal, doubles, error_bound, logarithms, text};
    #[pymodule_export]
    use super::{BadSetting, Failure, Found, run};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
