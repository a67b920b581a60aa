//! A game in the export format of Portable Game Notation, for rating tools.
//!
//! p1 is White, and a move is a hole's number.

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use super::format::timestamp;
use super::manifest::Manifest;
use super::record::{Record, Termination};
use crate::engine::protocol::variant_options;
use crate::game::{Outcome, Player};
use crate::io::{excerpt, sanitise};
use crate::referee::settings::Limit;

/// The standard's longest line of moves, and its longest string.
const WIDTH: usize = 79;
const MAX_VALUE: usize = 255;
/// Every tag that gobeta writes, or once wrote.
const TAGS: &str = "Event Site Date Round White Black Result BlackTimeControl FEN FirstTurnClaims \
    GameDuration GameEndTime GameStartTime Leftovers OriginalResult Passing PlyCount Position \
    Score SetUp Termination TimeControl Variant WhiteTimeControl";

/// A game, and its match's manifest if that is known. It displays as it may be published.
pub(crate) struct Pgn<'a> {
    pub(crate) record: &'a Record,
    pub(crate) manifest: Option<&'a Manifest>,
}

impl fmt::Display for Pgn<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_private = false;
        f.write_str(&self.text(is_private))
    }
}

impl Pgn<'_> {
    /// The game's tags and moves. If it `is_private`, a forfeit's cause may quote the engine, or a
    /// path.
    pub(crate) fn text(&self, is_private: bool) -> String {
        let mut text = String::new();
        for (tag, value) in self.seven_tag_roster().into_iter().chain(self.other_tags()) {
            let value: String = sanitise(value).chars().take(MAX_VALUE).collect();
            let escaped = value.replace('\\', "\\\\").replace('"', "\\\"");
            text += &format!("[{tag} \"{escaped}\"]\n");
        }
        let mut tokens = moves(self.record);
        tokens.extend(ending_comment(self.record, is_private));
        tokens.push(result(self.record.result).to_owned());
        format!("{text}{}\n\n", wrapped(&tokens))
    }

    /// The seven tags that every PGN game must begin with, in the standard's order.
    fn seven_tag_roster(&self) -> [(&'static str, String); 7] {
        let Pgn { record, manifest } = *self;
        let title = manifest.and_then(|manifest| manifest.title.clone());
        let event = title.unwrap_or_else(|| excerpt(&format!("gobeta match {}", record.match_id)));
        let date =
            self.start().map(|start| timestamp(start)[.."YYYY-MM-DD".len()].replace('-', "."));
        [
            ("Event", event),
            ("Site", "?".into()),
            ("Date", date.unwrap_or("????.??.??".into())),
            ("Round", record.game.to_string()),
            ("White", excerpt(&record.p1)),
            ("Black", excerpt(&record.p2)),
            ("Result", result(record.result).into()),
        ]
    }

    /// The tags after the first seven. They are in a sorted map, as the standard wants ASCII order.
    fn other_tags(&self) -> BTreeMap<&'static str, String> {
        let record = self.record;
        let ended =
            if record.ruling.is_some() { Termination::Adjudicated } else { record.termination };
        let mut tags = BTreeMap::from([
            ("Leftovers", record.rules.leftovers.to_string()),
            ("PlyCount", record.moves.len().to_string()),
            // `FEN` is for chess positions, and readers drop a game that has any other there.
            ("Position", record.fen.to_string()),
            ("Score", format!("{}-{}", record.score[0], record.score[1])),
            ("Termination", termination(ended).into()),
            ("Variant", "Sulus Aidi".into()),
        ]);
        tags.extend(variant_options(record.rules).map(|(tag, value)| (tag, value.to_string())));
        if let Some(ruling) = &record.ruling {
            tags.insert("OriginalResult", result(ruling.original).into());
        }
        tags.extend(self.time_tags().into_iter().flatten());
        tags.extend(self.time_control_tags());
        tags
    }

    /// When the game was played, if the record says.
    fn time_tags(&self) -> Option<[(&'static str, String); 3]> {
        let start = self.start()?;
        let millis = self.record.duration?;
        let end = start + Duration::from_millis(millis.into());
        let hours = millis / 3_600_000;
        let minutes = millis / 60_000 % 60;
        let seconds = millis / 1000 % 60;
        Some([
            ("GameDuration", format!("{hours:02}:{minutes:02}:{seconds:02}")),
            ("GameEndTime", timestamp(end).replace('Z', " UTC")),
            ("GameStartTime", timestamp(start).replace('Z', " UTC")),
        ])
    }

    /// One tag if the standard has a form that fits both sides, and otherwise one more for each.
    fn time_control_tags(&self) -> Vec<(&'static str, String)> {
        let Some(white) = self.limit_of(&self.record.p1) else { return Vec::new() };
        let Some(black) = self.limit_of(&self.record.p2) else { return Vec::new() };
        match (standard_control(white), standard_control(black)) {
            (Some(whites), Some(blacks)) if whites == blacks => vec![("TimeControl", whites)],
            _ => vec![
                ("TimeControl", "?".into()),
                ("WhiteTimeControl", exact_control(white)),
                ("BlackTimeControl", exact_control(black)),
            ],
        }
    }

    /// The limit of the engine of this name. `None` if no manifest has that engine.
    fn limit_of(&self, name: &str) -> Option<Limit> {
        let engine = self.manifest?.plan.engines.iter().find(|engine| engine.name == name)?;
        Some(engine.limit)
    }

    fn start(&self) -> Option<std::time::SystemTime> {
        humantime::parse_rfc3339(self.record.started.as_ref()?).ok()
    }
}

/// The tokens in lines of at most `WIDTH`, each after a line break. The first of those leaves an
/// empty line after the tags.
fn wrapped(tokens: &[String]) -> String {
    let mut text = String::new();
    let mut column = WIDTH;
    for token in tokens {
        let length = token.chars().count();
        if column + 1 + length <= WIDTH {
            text.push(' ');
            column += 1 + length;
        } else {
            text.push('\n');
            column = length;
        }
        text += token;
    }
    text
}

/// Whether this is PGN that gobeta wrote, with no tag, comment or annotation added.
pub(crate) fn is_pgn(text: &str) -> bool {
    let sections = Vec::from_iter(text.split_terminator("\n\n"));
    sections.chunks(2).all(|game| {
        let [tags, moves] = game else { return false };
        tags.contains("\n[Variant \"Sulus Aidi\"]")
            && tags.lines().all(is_our_tag)
            && moves.split('}').all(is_our_movetext)
    })
}

/// Whether a line such as `[Round "3"]` has one of the tags that gobeta writes.
fn is_our_tag(line: &str) -> bool {
    let tag = line.strip_prefix('[').and_then(|line| line.split(' ').next());
    TAGS.split(' ').any(|known| Some(known) == tag)
}

/// Whether `part` has only moves, and perhaps one of our comments without its closing brace.
fn is_our_movetext(part: &str) -> bool {
    let is_moves = |text: &str| text.chars().all(|c| "0123456789./- \n".contains(c));
    match part.split_once('{') {
        Some((moves, comment)) => is_moves(moves) && is_our_comment(comment),
        None => is_moves(part),
    }
}

/// Whether gobeta could have written this comment: a move's score and time, a forfeit or a ruling.
fn is_our_comment(comment: &str) -> bool {
    let is_timing =
        comment.ends_with('s') && comment.chars().all(|c| "0123456789+-./Ms ".contains(c));
    let words = comment.replace('\n', " ");
    let endings = ["White forfeits", "Black forfeits", "Overruled:"];
    is_timing || endings.iter().any(|ending| words.starts_with(ending))
}

fn result(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Win(Player::P1) => "1-0",
        Outcome::Win(Player::P2) => "0-1",
        Outcome::Draw => "1/2-1/2",
    }
}

/// A limit in the standard's form, if it has one. That knows only whole seconds, and no time for
/// each move.
fn standard_control(limit: Limit) -> Option<String> {
    if !limit.is_timed() {
        return Some("-".into());
    }
    let clock = limit.clock?;
    let base = whole_seconds(clock.base)?;
    if clock.hourglass {
        return Some(format!("*{base}"));
    }
    match (clock.moves, clock.increment) {
        (None, 0) => Some(base.to_string()),
        (None, increment) => Some(format!("{base}+{}", whole_seconds(increment)?)),
        (Some(moves), 0) => Some(format!("{moves}/{base}")),
        (Some(_), _) => None,
    }
}

/// `None` unless it is a whole number of seconds above 0.
fn whole_seconds(millis: u64) -> Option<u64> {
    if millis > 0 && millis.is_multiple_of(1000) { Some(millis / 1000) } else { None }
}

/// A limit as cutechess writes it.
fn exact_control(limit: Limit) -> String {
    match (limit.clock, limit.movetime) {
        (Some(clock), _) => clock.to_string().trim_end_matches("+0").to_owned(),
        (None, Some(millis)) => format!("{}/move", millis as f64 / 1000.0),
        (None, None) => "inf".to_owned(),
    }
}

/// The words of a comment on a forfeit or a ruling. If it `is_private`, it may quote the engine.
fn ending_comment(record: &Record, is_private: bool) -> Vec<String> {
    let mut sentences = Vec::new();
    if let Some(forfeit) = &record.fault
        && let Some(player) = record.offender()
    {
        let side = if player == Player::P1 { "White" } else { "Black" };
        let cause = if is_private { forfeit.detail.clone() } else { forfeit.fault.cause.public() };
        sentences.push(format!("{side} forfeits: {cause}."));
    }
    if let Some(ruling) = &record.ruling {
        sentences.push(format!("Overruled: {}", ruling.why));
    }
    let text = sanitise(sentences.join(" "));
    if text.is_empty() {
        return Vec::new();
    }
    comment_words(&text)
}

/// A text as a comment in braces, cut into words that are each short enough for a line.
fn comment_words(text: &str) -> Vec<String> {
    // A brace would end the comment, and readers take a line that starts with [ for a tag.
    let safe_text = text.replace(['{', '['], "(").replace(['}', ']'], ")");
    let comment = format!("{{{safe_text}}}");
    let mut words = Vec::new();
    for word in comment.split_whitespace() {
        for piece in Vec::from_iter(word.chars()).chunks(WIDTH - 1) {
            // A line that starts with % is passed over whole.
            let guard = if piece[0] == '%' { "'" } else { "" };
            words.push(format!("{guard}{}", String::from_iter(piece)));
        }
    }
    words
}

/// A move's score in beans, its depth and its time, as cutechess writes them: `{+1.25/9 0.052s}`.
fn move_comment(record: &Record, ply: usize) -> String {
    let search = match (score(record, ply), record.depths[ply]) {
        (Some(score), Some(depth)) => format!("{score}/{depth} "),
        (Some(score), None) => score + " ",
        (None, _) => String::new(),
    };
    let millis = record.times[ply];
    // A longer time has fewer decimals.
    let digits = match millis {
        ..100.0 => 3,
        100.0..1000.0 => 2,
        1000.0..10_000.0 => 1,
        _ => 0,
    };
    format!("{{{search}{:.digits$}s}}", millis / 1000.0)
}

/// A move's score, in beans or as a mate, if the engine gave one.
fn score(record: &Record, ply: usize) -> Option<String> {
    if let Some(&Some(plies)) = record.mates.get(ply) {
        let sign = if plies < 0 { '-' } else { '+' };
        return Some(format!("{sign}M{}", plies.unsigned_abs()));
    }
    match record.evals[ply]? {
        0 => Some("0.00".to_owned()),
        hundredths => Some(format!("{:+.2}", f64::from(hundredths) / 100.0)),
    }
}

/// The value of the `Termination` tag, which must be one of the standard's own words.
fn termination(termination: Termination) -> &'static str {
    match termination {
        Termination::Normal => "normal",
        Termination::Adjudicated => "adjudication",
        Termination::IllegalMove | Termination::Memory => "rules infraction",
        Termination::Time => "time forfeit",
        Termination::Crash | Termination::Hang | Termination::Handshake => "abandoned",
    }
}

/// The moves with their numbers and comments. Without comments, a move of p2's that comes
/// straight after one of p1's has no number. Otherwise it has one such as `2...`.
fn moves(record: &Record) -> Vec<String> {
    let has_comments = record.started.is_some();
    let mut tokens = Vec::new();
    let mut number = 0;
    let mut last = Player::P2;
    for (ply, hole) in record.moves.iter().enumerate() {
        let mover = hole.side();
        let is_reply = (last, mover) == (Player::P1, Player::P2);
        if !is_reply {
            number += 1;
        }
        match mover {
            Player::P1 => tokens.push(format!("{number}.")),
            Player::P2 if has_comments || !is_reply => tokens.push(format!("{number}...")),
            Player::P2 => {}
        }
        tokens.push(hole.to_string());
        if has_comments {
            tokens.push(move_comment(record, ply));
        }
        last = mover;
    }
    tokens
}
