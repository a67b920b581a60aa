//! The rules, against known answers and against a plain second version of them.

mod properties;
mod reference;
mod variants;
mod vectors;
