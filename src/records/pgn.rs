//! A game in Portable Game Notation, for rating tools. p1 is White, and a move is a hole's number.

use std::fmt;
use std::time::Duration;

use super::format::timestamp;
use super::record::{Record, Termination};
use crate::io::{excerpt, sanitise};
use crate::protocol::variant_options;
use crate::rules::{Outcome, Player};
use crate::settings::{Limit, Plan};

const WIDTH: usize = 79;
/// The standard's longest string.
const MAX_VALUE: usize = 255;

/// A game, and its match's settings if they are known.
pub(crate) struct Pgn<'a>(pub(crate) &'a Record, pub(crate) Option<&'a Plan>);

impl fmt::Display for Pgn<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let record = self.0;
        for (tag, value) in self.tags() {
            let value: String = sanitise(value).chars().take(MAX_VALUE).collect();
            writeln!(f, "[{tag} \"{}\"]", value.replace('\\', "\\\\").replace('"', "\\\""))?;
        }
        let mut column = WIDTH;
        let ending = ending(record).unwrap_or_default();
        let last = ending.split_whitespace().chain([result(record.result)]).map(str::to_owned);
        for word in moves(record).chain(last) {
            // A line that starts with either of these would not be read as part of its comment.
            let fits = column + 1 + word.len() <= WIDTH || word.starts_with(['%', '[']);
            column = word.len() + if fits { column + 1 } else { 0 };
            write!(f, "{}{word}", if fits { ' ' } else { '\n' })?;
        }
        f.write_str("\n\n")
    }
}

impl Pgn<'_> {
    fn tags(&self) -> Vec<(&'static str, String)> {
        let &Pgn(record, plan) = self;
        let title = plan.and_then(|plan| plan.event.title.clone());
        let start = record.started.as_ref().and_then(|it| humantime::parse_rfc3339(it).ok());
        let date = start.map(|start| timestamp(start)[..10].replace('-', "."));
        let ended = record.ruling.as_ref().map_or(record.termination, |_| Termination::Adjudicated);
        let mut tags = vec![
            (
                "Event",
                title.unwrap_or_else(|| excerpt(&format!("gobeta match {}", record.match_id))),
            ),
            ("Site", "?".into()),
            ("Date", date.unwrap_or("????.??.??".into())),
            ("Round", record.game.to_string()),
            ("White", excerpt(&record.p1)),
            ("Black", excerpt(&record.p2)),
            ("Result", result(record.result).into()),
            ("Variant", "Sulus Aidi".into()),
            ("SetUp", "1".into()),
            ("FEN", record.fen.to_string()),
            ("Leftovers", record.rules.leftovers.to_string()),
            ("Score", format!("{}-{}", record.score[0], record.score[1])),
            ("Termination", termination(ended).into()),
        ];
        tags.extend(variant_options(record.rules).map(|(tag, value)| (tag, value.to_string())));
        tags.extend(record.ruling.iter().map(|it| ("OriginalResult", result(it.original).into())));
        // A game that was stored without its time keeps the PGN that it had.
        let (Some(start), Some(millis)) = (start, record.duration) else { return tags };
        let stamp = |time| timestamp(time).replace('Z', " UTC");
        let seconds = millis / 1000;
        tags.extend([
            (
                "GameDuration",
                format!("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60),
            ),
            ("GameEndTime", stamp(start + Duration::from_millis(millis.into()))),
            ("GameStartTime", stamp(start)),
            ("PlyCount", record.moves.len().to_string()),
        ]);
        let control =
            |name| Some(time_control(plan?.engines.iter().find(|it| it.name == name)?.limit));
        match [record.p1.as_str(), record.p2.as_str()].map(control) {
            [Some(white), Some(black)] if white == black => tags.push(("TimeControl", white)),
            [Some(white), Some(black)] => {
                tags.extend([("WhiteTimeControl", white), ("BlackTimeControl", black)]);
            }
            _ => {}
        }
        tags
    }
}

fn result(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Win(Player::P1) => "1-0",
        Outcome::Win(Player::P2) => "0-1",
        Outcome::Draw => "1/2-1/2",
    }
}

/// As cutechess writes it.
fn time_control(limit: Limit) -> String {
    match (limit.clock, limit.movetime) {
        (Some(clock), _) => clock.to_string().trim_end_matches("+0").to_owned(),
        (None, Some(millis)) => format!("{}/move", millis as f64 / 1000.0),
        (None, None) => "inf".to_owned(),
    }
}

/// A comment on a forfeit or a ruling. It may quote an engine, so it is kept from ending early.
fn ending(record: &Record) -> Option<String> {
    let fault = record.fault.as_ref().filter(|_| record.started.is_some()).zip(record.offender());
    let side = |player| if player == Player::P1 { "White" } else { "Black" };
    let fault =
        fault.map(|(fault, player)| format!("{} forfeits: {}.", side(player), fault.detail));
    let ruling = record.ruling.as_ref().map(|ruling| format!("Overruled: {}", ruling.why));
    let text = sanitise(Vec::from_iter(fault.into_iter().chain(ruling)).join(" "));
    (!text.is_empty()).then(|| format!("{{{}}}", text.replace('{', "(").replace('}', ")")))
}

/// A move's score in beans, its depth and its time, as cutechess writes them: `{+1.25/9 0.052s}`.
fn comment(record: &Record, ply: usize) -> String {
    let score = match (record.mates.get(ply).copied().flatten(), record.evals[ply]) {
        (Some(plies), _) => {
            Some(format!("{}M{}", if plies < 0 { '-' } else { '+' }, plies.unsigned_abs()))
        }
        (None, Some(0)) => Some("0.00".to_owned()),
        (None, score) => score.map(|score| format!("{:+.2}", f64::from(score) / 100.0)),
    };
    let search = match (score, record.depths[ply]) {
        (Some(score), Some(depth)) => format!("{score}/{depth} "),
        (Some(score), None) => score + " ",
        (None, _) => String::new(),
    };
    let millis = record.times[ply];
    let digits = [100.0, 1000.0, 10_000.0].into_iter().filter(|&limit| millis < limit).count();
    format!("{{{search}{:.digits$}s}}", millis / 1000.0)
}

/// The standard's own words.
fn termination(termination: Termination) -> &'static str {
    match termination {
        Termination::Normal => "normal",
        Termination::Adjudicated => "adjudication",
        Termination::IllegalMove | Termination::Memory => "rules infraction",
        Termination::Time => "time forfeit",
        Termination::Crash | Termination::Hang | Termination::Handshake => "abandoned",
    }
}

/// A move of p2's that follows none of p1's, as can happen after the race, is numbered `2...`.
fn moves(record: &Record) -> impl Iterator<Item = String> {
    let (mut number, mut last) = (0, Player::P2);
    let moves = record.moves.iter().zip(record.positions()).map(move |(hole, position)| {
        let dots = match (std::mem::replace(&mut last, position.mover()), position.mover()) {
            (Player::P1, Player::P2) => return hole.to_string(),
            (_, Player::P1) => ".",
            (_, Player::P2) => "...",
        };
        number += 1;
        format!("{number}{dots} {hole}")
    });
    moves.enumerate().flat_map(|(ply, text)| {
        [text].into_iter().chain(record.started.is_some().then(|| comment(record, ply)))
    })
}
