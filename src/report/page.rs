//! A match as one web page that needs nothing else. The script in `assets` draws it from data.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::{Value, json};

use super::figures::Figures;
use super::history::History;
use super::replays::{self, Replays};
use super::selection::Selection;
use crate::protocol::ROWS;
use crate::records::{Archive, Plan, Sprt};
use crate::rules::PRIMER;
use crate::stats::{Summary, Tally};

const TEMPLATE: &str = include_str!("assets/page.html");
const STYLE: &str = concat!(include_str!("assets/page.css"), include_str!("assets/replay.css"));
/// Each file uses only those before it.
const SCRIPT: &str = concat!(
    include_str!("assets/elements.js"),
    include_str!("assets/chart.js"),
    include_str!("assets/standings.js"),
    include_str!("assets/games.js"),
    include_str!("assets/figures.js"),
    include_str!("assets/board.js"),
    include_str!("assets/frames.js"),
    include_str!("assets/replay.js"),
    include_str!("assets/main.js"),
);

/// All that the page holds.
pub(crate) struct Page {
    pub(crate) summary: Summary,
    data: Value,
    /// The steps that all replays share, and then the blocks of games.
    packed: Vec<String>,
    /// How many games can be replayed.
    pub(crate) replays: u64,
}

impl Page {
    /// Reads the games once more. The `forfeits` among them have first call on the replays.
    pub(crate) fn new(
        archive: &Archive,
        sprt: Option<Sprt>,
        selection: &Selection,
        forfeits: u64,
    ) -> anyhow::Result<Page> {
        let (mut figures, mut replays) = (Figures::default(), Replays::default());
        let (mut history, mut wanted) = (History::new(sprt), selection.filter(forfeits));
        let tally = Tally::read(archive, |record, tally| {
            let opening = figures.add(&record);
            history.add(&record, tally);
            if wanted(&record) { replays.add(&record, opening) } else { Ok(()) }
        })?;
        let plan = archive.plan.as_ref();
        let summary = Summary::new(&tally, plan.map(Plan::total_games), sprt);
        let (games, packed) = replays.finish()?;
        let data = json!({
            "program": concat!("gobeta ", env!("CARGO_PKG_VERSION")),
            "rows": ROWS,
            "primer": PRIMER,
            "settings": plan.map(settings),
            "summary": summary,
            "history": history.finish(&tally),
            "figures": figures,
            "games": games,
            "block": replays::BLOCK,
        });
        Ok(Page { summary, data, packed, replays: games.len() as u64 })
    }

    /// Fills the template in one pass, so that no engine's text is ever taken for a slot.
    pub(crate) fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        for (place, part) in TEMPLATE.split("@@").enumerate() {
            match part {
                _ if place % 2 == 0 => out.write_all(part.as_bytes())?,
                "style" => out.write_all(STYLE.as_bytes())?,
                "script" => out.write_all(SCRIPT.as_bytes())?,
                "summary" => out.write_all(as_html(&self.summary.to_string()).as_bytes())?,
                "data" => out.write_all(as_script(&self.data)?.as_bytes())?,
                "packed" => self.packed.iter().try_for_each(|block| {
                    writeln!(out, "<script type=\"text/plain\" class=\"packed\">{block}</script>")
                })?,
                _ => return Err(io::Error::other(format!("the template has no slot '{part}'"))),
            }
        }
        Ok(())
    }
}

/// The command lines stay out: a page gets passed on, and they may hold private paths or keys.
fn settings(plan: &Plan) -> Value {
    let engines = plan.engines.iter();
    json!({
        "id": plan.id(),
        "start": plan.start.to_string(),
        "leftovers": plan.rules.leftovers.to_string(),
        "adjudicate": plan.adjudicate,
        "engines": Value::from_iter(engines.map(|engine| {
            json!({ "name": engine.name, "limit": engine.limit, "options": engine.options })
        })),
    })
}

fn as_html(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;")
}

/// JSON that cannot end the element it stands in.
fn as_script(value: &impl Serialize) -> io::Result<String> {
    Ok(serde_json::to_string(value)?.replace('<', "\\u003c"))
}
