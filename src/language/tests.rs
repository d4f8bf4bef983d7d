//! Random models against a plain interpreter.
