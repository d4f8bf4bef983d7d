//! The library behind one function, from JSON to JSON.

use std::time::Duration;

use hedgewalk::report::editor::Request;
use hedgewalk::{Event, Host};
use wasm_bindgen::prelude::*;

/// For the factors. A phone may end a page that takes more.
const MEMORY: u64 = 1_000_000_000;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance)]
    fn now() -> f64;
    #[wasm_bindgen(js_name = reportProgress)]
    fn report_progress(share: f64);
}

/// The reply to a `request`, which may open the file of this `name` and these `bytes`.
#[wasm_bindgen]
pub fn answer(request: &str, name: &str, bytes: &[u8]) -> Result<String, JsError> {
    let clock = || Duration::from_secs_f64(now() / 1e3);
    let listener = |event: Event| {
        if let Event::Progress(share) = event {
            report_progress(share);
        }
    };
    let host = Host::in_memory().memory(MEMORY).clock(clock).on_event(listener);
    let host = host.with_file(name, bytes);
    Ok(serde_json::to_string(&serde_json::from_str::<Request>(request)?.answer(&host))?)
}
