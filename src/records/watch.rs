//! Notices the files that change while a match runs. Those are most likely the engines' own logs.

use std::io;
use std::path::PathBuf;

use super::fingerprints::Scanner;
use super::manifest::Manifest;

pub(crate) struct Watch {
    pub(super) folder: PathBuf,
    pub(super) manifest: Manifest,
}

impl Watch {
    /// Takes changed files out of the folder's fingerprints, unless they are programs. Returns warnings.
    pub(crate) fn look(&mut self, scanner: &Scanner) -> io::Result<Vec<String>> {
        let Manifest { settings, fingerprints, .. } = &self.manifest;
        let (mut warnings, mut written) = (Vec::new(), Vec::new());
        for (place, (engine, was)) in settings.engines.iter().zip(fingerprints).enumerate() {
            for (file, is_output) in scanner.changed_files(engine, was) {
                let mut text =
                    format!("{file}, a file of {}, changed during the match", engine.name);
                if is_output {
                    text += ", and is no longer watched";
                    written.push((place, file));
                }
                warnings.push(text);
            }
        }
        if !written.is_empty() {
            let mut manifest = self.manifest.clone();
            for (place, file) in written {
                manifest.fingerprints[place].forget(&file);
                manifest.roster.iter_mut().for_each(|roster| roster.forget(place, &file));
            }
            manifest.write(&self.folder)?;
            self.manifest = manifest;
        }
        Ok(warnings)
    }
}
