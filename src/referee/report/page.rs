//! A match as one web page that needs nothing else. The script in `assets` draws it from data.

use std::io::{self, Write};
use std::time::UNIX_EPOCH;

use serde::Serialize;
use serde_json::{Value, json};

use super::figures::Figures;
use super::history::History;
use super::listing::ListedGame;
use super::page_results::results;
use super::privacy::{Audience, settings};
use super::replays::{self, Replays};
use super::selection::Selection;
use crate::engine::protocol::ROWS;
use crate::game::PRIMER;
use crate::referee::records::Archive;
use crate::referee::tournament::{Judging, Tournament, View};

const TEMPLATE: &str = include_str!("assets/page.html");
/// Keeps a page without scripts up to date.
const REFRESH: &str = r#"<noscript><meta http-equiv="refresh" content="30"></noscript>"#;
const PRIVATE: &str = "<p id=\"private\" class=\"notice alarm\">This page is private. It holds the \
    engines' commands, options and output, which may have secrets in them. Do not publish it.</p>";
const STYLE: &str = concat!(
    include_str!("assets/page.css"),
    include_str!("assets/replay.css"),
    include_str!("assets/analysis.css")
);
/// The files share one scope. As it loads, each uses only those before it.
const SCRIPT: &str = concat!(
    include_str!("assets/elements.js"),
    include_str!("assets/chart.js"),
    include_str!("assets/address.js"),
    include_str!("assets/place.js"),
    include_str!("assets/paging.js"),
    include_str!("assets/search.js"),
    include_str!("assets/account.js"),
    include_str!("assets/header.js"),
    include_str!("assets/standings.js"),
    include_str!("assets/crosstable.js"),
    include_str!("assets/progress.js"),
    include_str!("assets/rounds.js"),
    include_str!("assets/versions.js"),
    include_str!("assets/filter.js"),
    include_str!("assets/games.js"),
    include_str!("assets/incidents.js"),
    include_str!("assets/figures.js"),
    include_str!("assets/board.js"),
    include_str!("assets/frames.js"),
    include_str!("assets/analysis.js"),
    include_str!("assets/replay.js"),
    include_str!("assets/navigation.js"),
    include_str!("assets/controls.js"),
    include_str!("assets/live.js"),
    include_str!("assets/main.js"),
);

/// What a page says of the match that writes it.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum PageStage {
    /// No match writes it, and it does not look for a newer self.
    Report,
    Running,
    /// A contest has played all that it can, and looks out for new entries.
    Waiting,
    Ended,
}

impl PageStage {
    /// Whether more games may come without a new command.
    fn is_live(self) -> bool {
        matches!(self, PageStage::Running | PageStage::Waiting)
    }

    /// Now, in Unix milliseconds. A report has no time, so that the same games give the same page.
    fn time_written(self) -> Option<u64> {
        if self == PageStage::Report {
            return None;
        }
        let now = UNIX_EPOCH.elapsed().ok()?;
        Some(now.as_millis() as u64)
    }
}

/// Makes the pages of one match. Each reuses the replays of the last, which are most of the work.
pub(crate) struct Pages {
    judging: Judging,
    selection: Selection,
    audience: Audience,
    replays: Replays,
    /// As last known. They have first call on the replays.
    forfeits: u64,
}

/// All that the page holds.
pub(crate) struct Page {
    pub(crate) view: View,
    text: String,
    stage: PageStage,
    audience: Audience,
    data: Value,
    /// The steps that all replays share, and then the blocks of games.
    packed: Vec<String>,
    /// How many games can be replayed.
    pub(crate) replays: u64,
}

impl Pages {
    pub(crate) fn new(judging: Judging, selection: Selection, audience: Audience) -> Pages {
        Pages { judging, selection, audience, replays: Replays::new(audience), forfeits: 0 }
    }

    /// Makes a page from one more reading of the games. Without their number of `forfeits`, that of
    /// the last page is used.
    pub(crate) fn make(
        &mut self,
        archive: &Archive,
        forfeits: Option<u64>,
        stage: PageStage,
    ) -> anyhow::Result<Page> {
        let manifest = archive.manifest.as_ref();
        let audience = self.audience;
        let mut figures = Figures::default();
        let mut history = History::new(self.judging.sprt);
        let mut picker = self.selection.picker(forfeits.unwrap_or(self.forfeits));
        let mut rules = manifest.map(|manifest| manifest.plan.rules);
        let mut games = Vec::new();
        self.replays.restart();
        let tournament = Tournament::read_each(archive, |record, counted, so_far| {
            let opening = figures.add(&record, so_far.rows_count(counted), audience);
            history.add(counted, so_far);
            rules.get_or_insert(record.rules);
            if picker.takes(&record) {
                games.push(ListedGame::new(&record, counted, so_far, opening));
                self.replays.add(record)?;
            }
            Ok(())
        })?;
        let packed = self.replays.finish()?;

        let is_open = self.judging.is_open && stage.is_live();
        let view = tournament.view(&Judging { is_open, ..self.judging.clone() });
        self.forfeits = view.totals.forfeits;
        let data = json!({
            "program": concat!("gobeta ", env!("CARGO_PKG_VERSION")),
            "stage": stage,
            "written": stage.time_written(),
            "rows": ROWS,
            "primer": PRIMER,
            "rules": rules,
            "settings": manifest.map(|manifest| settings(manifest, audience)),
            "results": results(&view, stage == PageStage::Running),
            "history": history.finish(&tournament, &view),
            "figures": figures,
            "games": games,
            "block": replays::BLOCK,
        });
        let text = view.to_string();
        Ok(Page { view, text, stage, audience, data, packed, replays: games.len() as u64 })
    }
}

impl Page {
    /// Adds what `gobeta analyse` found.
    pub(crate) fn with_analysis(mut self, analysis: Value) -> Page {
        self.data["analysis"] = analysis;
        self
    }

    /// Fills the template in one pass, so that no engine's text is ever taken for a slot.
    pub(crate) fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        // A slot is written `@@name@@`, so text and slots take turns.
        for (place, part) in TEMPLATE.split("@@").enumerate() {
            if place.is_multiple_of(2) {
                out.write_all(part.as_bytes())?;
            } else {
                self.write_slot(out, part)?;
            }
        }
        Ok(())
    }

    /// Writes what takes the place of `@@slot@@` in the template.
    fn write_slot(&self, out: &mut dyn Write, slot: &str) -> io::Result<()> {
        match slot {
            "refresh" if self.stage.is_live() => out.write_all(REFRESH.as_bytes()),
            "private" if self.audience == Audience::Private => out.write_all(PRIVATE.as_bytes()),
            "refresh" | "private" => Ok(()),
            "style" => out.write_all(STYLE.as_bytes()),
            "script" => out.write_all(SCRIPT.as_bytes()),
            "summary" => out.write_all(as_html(&self.text).as_bytes()),
            "data" => out.write_all(as_script(&self.data)?.as_bytes()),
            "packed" => self.write_packed(out),
            _ => Err(io::Error::other(format!("the template has no slot '{slot}'"))),
        }
    }

    /// Writes each compressed block of replays as an element that the browser does not run.
    fn write_packed(&self, out: &mut dyn Write) -> io::Result<()> {
        for block in &self.packed {
            writeln!(out, "<script type=\"text/plain\" class=\"packed\">{block}</script>")?;
        }
        Ok(())
    }
}

/// Whether this is a page that gobeta wrote.
pub(crate) fn is_page(text: &str) -> bool {
    text.starts_with("<!doctype html>\n")
        && text.contains("<title>Sulus Aidi match report</title>")
        && text.ends_with("</script>\n</body>\n</html>\n")
}

/// Text with the characters escaped that HTML would take for markup.
fn as_html(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;")
}

/// JSON that cannot end the element it stands in.
fn as_script(value: &impl Serialize) -> io::Result<String> {
    Ok(serde_json::to_string(value)?.replace('<', "\\u003c"))
}
