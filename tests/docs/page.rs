//! A page of the manual, as far as the tests look at it.

use std::fs;
use std::path::{Path, PathBuf};

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// Some text, and the line of the page on which it starts.
pub struct Located {
    pub line: usize,
    pub text: String,
}

/// A fenced block of code.
pub struct Block {
    pub language: String,
    pub code: Located,
}

#[derive(Default)]
pub struct Page {
    pub path: PathBuf,
    pub headings: Vec<String>,
    /// Where its links and its pictures lead.
    pub links: Vec<Located>,
    pub blocks: Vec<Block>,
    /// The code within its sentences and tables.
    pub spans: Vec<Located>,
    pub html: Vec<String>,
}

impl Page {
    pub fn all() -> Vec<Page> {
        let root = Path::new(ROOT);
        let mut pages = vec![root.join("README.md"), root.join("protocol.md")];
        for entry in walkdir::WalkDir::new(root.join("docs")).sort_by_file_name() {
            let path = entry.unwrap().into_path();
            if is_markdown(&path) {
                pages.push(path);
            }
        }
        pages.iter().map(|path| Page::read(path)).collect()
    }

    pub fn read(path: &Path) -> Page {
        let source = fs::read_to_string(path).unwrap();
        let mut page = Page { path: path.to_owned(), ..Page::default() };
        // The text since the start of the last heading or block.
        let mut text = String::new();
        for (event, range) in Parser::new_ext(&source, Options::ENABLE_TABLES).into_offset_iter() {
            let line = || 1 + source[..range.start].matches('\n').count();
            match event {
                Event::Start(Tag::Heading { .. }) => text.clear(),
                Event::End(TagEnd::Heading(_)) => page.headings.push(text.clone()),
                Event::Start(Tag::CodeBlock(kind)) => {
                    text.clear();
                    let language = match kind {
                        CodeBlockKind::Fenced(language) => language.to_string(),
                        CodeBlockKind::Indented => String::new(),
                    };
                    let code = Located { line: line() + 1, text: String::new() };
                    page.blocks.push(Block { language, code });
                }
                Event::End(TagEnd::CodeBlock) => {
                    page.blocks.last_mut().unwrap().code.text = text.clone();
                }
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    page.links.push(Located { line: line(), text: dest_url.to_string() });
                }
                Event::Code(code) => {
                    text.push_str(&code);
                    page.spans.push(Located { line: line(), text: code.to_string() });
                }
                Event::Text(words) => text.push_str(&words),
                Event::Html(html) => page.html.push(html.to_string()),
                _ => {}
            }
        }
        page
    }

    /// Its path in the project.
    pub fn name(&self) -> String {
        self.path.strip_prefix(ROOT).unwrap().display().to_string()
    }
}

pub fn is_markdown(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending == "md")
}

#[track_caller]
pub fn assert_none(faults: &[String]) {
    assert!(faults.is_empty(), "\n{}\n", faults.join("\n"));
}
