//! `submission_metadata.yml`, which says whose each folder of a Gradescope export is.

use std::collections::HashMap;

use yaml_rust2::parser::{Event, EventReceiver, Parser};

use crate::referee::contest::entries::class_roster::Identity;

pub(super) const METADATA: &str = "submission_metadata.yml";
/// In bytes. It also holds the output of every test of every submission.
pub(super) const MAX_METADATA: u64 = 200 << 20;

/// The students of each folder. A student's first id is his address, if he has one.
pub(super) fn submitters(metadata: &str) -> Result<HashMap<String, Vec<Identity>>, String> {
    let mut reader = MetadataReader::default();
    let mut parser = Parser::new_from_str(metadata);
    loop {
        match parser.next_token().map_err(|error| error.to_string())? {
            (Event::StreamEnd, _) => return Ok(reader.folders),
            (event, _) => reader.on_event(event),
        }
    }
}

/// It follows the events and keeps only what it needs, since the file can be very large.
#[derive(Default)]
struct MetadataReader {
    /// The maps and lists that are open.
    open: Vec<Level>,
    folders: HashMap<String, Vec<Identity>>,
    student: Identity,
    /// Ruby writes a value that it has written before as an alias.
    anchors: HashMap<usize, String>,
}

enum Level {
    List,
    /// With the key whose value comes next.
    Map(Option<String>),
}

impl EventReceiver for MetadataReader {
    fn on_event(&mut self, event: Event) {
        match event {
            Event::MappingStart(..) => self.open.push(Level::Map(None)),
            Event::SequenceStart(..) => self.open.push(Level::List),
            Event::MappingEnd | Event::SequenceEnd => {
                if let Some((folder, None)) = self.submitter_field() {
                    let student = std::mem::take(&mut self.student);
                    self.folders.entry(folder).or_default().push(student);
                }
                self.open.pop();
                if let Some(Level::Map(key)) = self.open.last_mut() {
                    *key = None;
                }
            }
            Event::Scalar(text, _, anchor, _) => {
                if anchor != 0 {
                    self.anchors.insert(anchor, text.clone());
                }
                self.scalar(text);
            }
            Event::Alias(anchor) => {
                self.scalar(self.anchors.get(&anchor).cloned().unwrap_or_default());
            }
            _ => {}
        }
    }
}

impl MetadataReader {
    fn scalar(&mut self, text: String) {
        let field = self.submitter_field().and_then(|(_, field)| field);
        let Some(Level::Map(key)) = self.open.last_mut() else { return };
        if key.take().is_none() {
            *key = Some(text);
            return;
        }
        match field.as_deref() {
            // YAML's ways to write no value.
            _ if ["", "~", "null"].contains(&text.as_str()) => {}
            Some(":name") => self.student.name = text,
            Some(":email") => self.student.ids.insert(0, text),
            Some(":sid") => self.student.ids.push(text),
            _ => {}
        }
    }

    /// Inside one submitter: his folder, and the key that has been read.
    fn submitter_field(&self) -> Option<(String, Option<String>)> {
        match &self.open[..] {
            [Level::Map(Some(folder)), Level::Map(Some(key)), Level::List, Level::Map(field)]
                if key == ":submitters" =>
            {
                Some((folder.clone(), field.clone()))
            }
            _ => None,
        }
    }
}
