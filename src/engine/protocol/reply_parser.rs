//! Reads a line of text as a `Reply`. Other engines write it, so what is not understood is skipped.

use nom::Parser;
use nom::branch::alt;
use nom::combinator::{opt, rest, verify};
use nom::multi::many0;
use nom::sequence::preceded;

use super::reply::{Info, Reply, ScoreBound};
use super::words::{Parsed, keyword, typed, until, word};
use crate::game::Hole;
use crate::io::excerpt;

/// A line that is no reply.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum BadReply {
    /// `bestmove`, with this word where the move belongs.
    Move(String),
    /// A banner, a log line or a blank, which a runner ignores.
    Unknown,
}

/// Reads one line from an engine. The error tells a `bestmove` with an unreadable move from a line
/// that is no reply at all.
pub(crate) fn parse_reply(line: &str) -> Result<Reply, BadReply> {
    let line = line.trim_start_matches('\u{feff}');
    if let Ok((_, found)) = preceded(keyword("bestmove"), opt(word)).parse(line) {
        return best_move(found.unwrap_or_default());
    }
    let mut reply = alt((
        preceded((keyword("info"), keyword("string")), text).map(Reply::Text),
        preceded(keyword("info"), info).map(Reply::Info),
        keyword("readyok").map(|_| Reply::ReadyOk),
        keyword("ugiok").map(|_| Reply::UgiOk),
        preceded(keyword("response"), text).map(Reply::Response),
        preceded((keyword("id"), keyword("name")), text).map(Reply::IdName),
        preceded((keyword("id"), keyword("author")), text).map(Reply::IdAuthor),
        option,
    ));
    reply.parse(line).map(|(_, reply)| reply).map_err(|_| BadReply::Unknown)
}

/// Whether a line is an engine's complaint: our `info string error: …`, UGI's
/// `info string position error …`, or the `Unknown command` of many engines.
pub(crate) fn is_error(line: &str) -> bool {
    // No complaint needs more than five words to be told.
    let words = line.split_whitespace().take(5);
    let lowered = Vec::from_iter(words.map(|word| word.trim_end_matches(':').to_ascii_lowercase()));
    match &Vec::from_iter(lowered.iter().map(String::as_str))[..] {
        ["info", "string", _, "error", ..] => true,
        ["info", "string", text @ ..] | text => matches!(
            text,
            ["error", ..]
                | ["unknown", "command" | "option", ..]
                | ["no", "such", "command" | "option", ..]
        ),
    }
}

/// Reads the word after `bestmove`. What follows it, such as `ponder`, is of no use to us.
fn best_move(found: &str) -> Result<Reply, BadReply> {
    if ["none", "(none)", "0000"].iter().any(|none| found.eq_ignore_ascii_case(none)) {
        return Ok(Reply::BestMove(None));
    }
    match found.parse() {
        Ok(hole) => Ok(Reply::BestMove(Some(hole))),
        Err(_) => Err(BadReply::Move(excerpt(found))),
    }
}

/// The rest of the line.
fn text(input: &str) -> Parsed<'_, String> {
    rest.map(|text: &str| text.trim().to_owned()).parse(input)
}

/// `option name NAME type KIND`.
fn option(input: &str) -> Parsed<'_, Reply> {
    let (input, name) =
        preceded((keyword("option"), keyword("name")), until("type")).parse(input)?;
    let (input, kind) = preceded(opt(keyword("type")), text).parse(input)?;
    Ok((input, Reply::Option { name: name.to_owned(), kind }))
}

/// A score, which an engine may print with a fraction or beyond 32 bits.
fn score_in_hundredths(input: &str) -> Parsed<'_, i32> {
    verify(typed::<f64>, |score: &f64| score.is_finite())
        .map(|score: f64| score.round() as i32)
        .parse(input)
}

/// The parts of an `info` line, in any order. One that is unknown or unreadable is skipped.
fn info(mut input: &str) -> Parsed<'_, Info> {
    let mut info = Info::default();
    while let Ok((after, name)) = word(input) {
        input = after;
        // Most words name a count, which is read below.
        let count = match name.to_ascii_lowercase().as_str() {
            "depth" => &mut info.depth,
            "seldepth" => &mut info.seldepth,
            "multipv" => &mut info.multipv,
            "nodes" => &mut info.nodes,
            "nps" => &mut info.nps,
            "time" => &mut info.time,
            "hashfull" => &mut info.hashfull,
            // These words come in any order, and some engines leave out `cp`.
            "score" | "cp" => {
                let (rest, score) = opt(score_in_hundredths).parse(after)?;
                input = rest;
                info.score = score.or(info.score);
                continue;
            }
            "mate" => {
                (input, info.mate) = opt(typed).parse(after)?;
                continue;
            }
            "lowerbound" => {
                info.bound = Some(ScoreBound::Lower);
                continue;
            }
            "upperbound" => {
                info.bound = Some(ScoreBound::Upper);
                continue;
            }
            "wdl" => {
                (input, info.wdl) =
                    opt((typed, typed, typed).map(<[u32; 3]>::from)).parse(after)?;
                continue;
            }
            "pv" => {
                (input, info.pv) = many0(typed::<Hole>).parse(after)?;
                continue;
            }
            "string" => break,
            _ => continue,
        };
        (input, *count) = opt(typed).parse(after)?;
    }
    Ok(("", info))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn our_own_replies_read_back_as_they_were_printed() {
        for line in [
            "id name gobeta 1.0",
            "id author the gobeta project",
            "option name Move Overhead type spin default 1 min 0 max 9",
            "ugiok",
            "readyok",
            "info depth 3 seldepth 4 multipv 1 score cp -50 nodes 9 nps 8 time 0 hashfull 1 pv 1 12",
            "info string error: no",
            "bestmove 18",
            "bestmove none",
            "response 1 2 3",
        ] {
            assert_eq!(parse_reply(line).unwrap().to_string(), line);
        }
    }

    #[test]
    fn the_habits_of_other_engines_are_understood() {
        for (line, meant) in [
            ("\u{feff} UGIOK ", "ugiok"),
            ("bestmove\t3 ponder 12", "bestmove 3"),
            ("bestmove (none)", "bestmove none"),
            (
                "info pv 1 2 score cp 5 lowerbound tbhits 0 depth 2",
                "info depth 2 score cp 5 lowerbound pv 1 2",
            ),
            ("info depth x score mate 3 nodes 7 string depth 9", "info score mate 3 nodes 7"),
            ("info score upperbound cp -7.6", "info score cp -8 upperbound"),
        ] {
            assert_eq!(parse_reply(line).unwrap().to_string(), meant);
        }
        assert_eq!(parse_reply("bestmove e2e4"), Err(BadReply::Move("e2e4".into())));
        assert_eq!(parse_reply("bestmove"), Err(BadReply::Move(String::new())));
        assert_eq!(parse_reply("Welcome!"), Err(BadReply::Unknown));
    }
}
