//! `bindgen MODULE FOLDER` does what the `wasm-bindgen` command would.
//!
//! The two halves of wasm-bindgen must have the same version. This way one lock file holds both.

use std::error::Error;

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, module, folder] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("give the module and the folder for its bindings".into());
    };
    let mut bindgen = Bindgen::new();
    bindgen.input_path(module).out_name("engine").web(true)?.typescript(true);
    Ok(bindgen.remove_name_section(true).omit_default_module_path(true).generate(folder)?)
}
