//! Which file of an entry plays, and how it is built and started, as its language's own tool would say.
//!
//! Each language's file says which files a source uses, which programs a manifest names, and what
//! goes in the blanks of its row of the table. `choice` knows no language.

mod c;
mod cargo;
mod choice;
mod find;
mod java;
mod java_names;
mod javascript;
mod make;
mod makefile;
mod project;
mod python;
mod roles;
mod settings_file;
#[cfg(test)]
mod tests;
mod without_shell;
mod working_folder;

pub(super) use find::find_recipe;
pub(super) use java_names::classes;
pub(super) use make::fill_in_program;
pub(super) use python::package_key;
