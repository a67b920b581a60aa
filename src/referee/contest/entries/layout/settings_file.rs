//! `entry.toml`, in which an author says what could not be told from his files.

use serde::Deserialize;

use super::choice::two_ways;
use super::project::is_fetched;
use crate::referee::contest::entries::files::Files;
use crate::referee::contest::entries::paths::{depth_of, folder_of, name_of};
use crate::referee::contest::entries::refusal::{AdmissionStep, Refusal};

const NAME: &str = "entry.toml";

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SettingsFile {
    /// Where it lies. Its paths and its commands start from there.
    #[serde(skip)]
    pub(super) folder: String,
    pub(super) main: Option<String>,
    pub(super) build: Option<String>,
    pub(super) command: Option<String>,
    pub(super) simple: Option<bool>,
}

impl SettingsFile {
    /// Reads the `entry.toml` nearest the top, or gives empty settings if there is none. Deeper
    /// ones are parts of the entry, or old copies.
    pub(super) fn find(files: &Files) -> Result<SettingsFile, Refusal> {
        let named = files.paths().filter(|path| name_of(path).eq_ignore_ascii_case(NAME));
        let mut paths = Vec::from_iter(named.filter(|path| !is_fetched(files, path)));
        paths.sort_by_key(|path| depth_of(path));
        let path = match paths[..] {
            [] => return Ok(SettingsFile::default()),
            [first, second, ..] if depth_of(first) == depth_of(second) => {
                return Err(two_ways(first, second));
            }
            [first, ..] => first,
        };
        let mut settings: SettingsFile = toml::from_str(&files.text(path)).map_err(|error| {
            Refusal::new(AdmissionStep::Recognise, format!("its {NAME} cannot be read"), error)
        })?;
        settings.folder = folder_of(path).to_owned();
        for value in [&mut settings.main, &mut settings.build, &mut settings.command] {
            // A blank value counts as none.
            value.take_if(|text| text.trim().is_empty());
        }
        if settings.build.is_some() && settings.command.is_none() {
            let reason = format!("its {NAME} has a build but no command");
            let advice = "Add a line such as: command = \"./bot\"";
            return Err(Refusal::new(AdmissionStep::Recognise, reason, advice));
        }
        Ok(settings)
    }

    /// The first word of each of its commands.
    pub(super) fn programs(&self) -> Vec<String> {
        let mut programs = Vec::new();
        for script in self.build.iter().chain(&self.command) {
            for command in script.split(['\n', ';', '&', '|']) {
                let mut words = command.split_whitespace();
                if let Some(program) = words.find(|word| *word != "exec" && !word.contains('=')) {
                    programs.push(program.to_owned());
                }
            }
        }
        programs
    }
}
