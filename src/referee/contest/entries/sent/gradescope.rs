//! `submission_metadata.yml`, which says whose each folder of a Gradescope export is.

use std::collections::HashMap;

use yaml_rust2::parser::{Event, EventReceiver, Parser};

use crate::referee::contest::entries::class_roster::Identity;

pub(super) const METADATA: &str = "submission_metadata.yml";
/// In bytes. It also holds the output of every test of every submission.
pub(super) const MAX_METADATA: u64 = 200 << 20;
/// The parser's number for a value that has no anchor.
const NO_ANCHOR: usize = 0;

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
    /// Follows one step of the YAML parser.
    fn on_event(&mut self, event: Event) {
        match event {
            Event::MappingStart(..) => self.open.push(Level::Map(None)),
            Event::SequenceStart(..) => self.open.push(Level::List),
            Event::MappingEnd | Event::SequenceEnd => self.close_level(),
            Event::Scalar(text, _, anchor, _) => {
                if anchor != NO_ANCHOR {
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
    /// Ends a map or a list. If it was a submitter's, he is added to his folder.
    fn close_level(&mut self) {
        if let Some(folder) = self.folder_of_submitter()
            && let Some(Level::Map(None)) = self.open.last()
        {
            let student = std::mem::take(&mut self.student);
            self.folders.entry(folder).or_default().push(student);
        }
        self.open.pop();
        // It was the value of this key, so another key comes next.
        if let Some(Level::Map(key)) = self.open.last_mut() {
            *key = None;
        }
    }

    /// Takes a map's next key, or the value of its last.
    fn scalar(&mut self, text: String) {
        let Some(Level::Map(pending)) = self.open.last_mut() else { return };
        let Some(key) = pending.take() else {
            *pending = Some(text);
            return;
        };
        let is_null = ["", "~", "null"].contains(&text.as_str());
        if is_null || self.folder_of_submitter().is_none() {
            return;
        }
        match key.as_str() {
            ":name" => self.student.name = text,
            ":email" => self.student.ids.insert(0, text),
            ":sid" => self.student.ids.push(text),
            _ => {}
        }
    }

    /// The folder whose submitter is being read, if the innermost map is a submitter's.
    fn folder_of_submitter(&self) -> Option<String> {
        match &self.open[..] {
            [Level::Map(Some(folder)), Level::Map(Some(key)), Level::List, Level::Map(_)]
                if key == ":submitters" =>
            {
                Some(folder.clone())
            }
            _ => None,
        }
    }
}
