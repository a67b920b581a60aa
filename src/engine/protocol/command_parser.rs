//! Reads a line of text as a `Command`.

use nom::Parser;
use nom::branch::alt;
use nom::combinator::{map_opt, opt, rest, verify};
use nom::multi::{many0, many1};
use nom::sequence::preceded;

use super::command::{Command, Go, MoveList, Origin, Query};
use super::words::{Parsed, end, explain, keyword, required, typed, until, word};
use crate::game::{Hole, NotationError};
use crate::io::{MAX_LINE, TextLine, excerpt};

/// The first word of a command.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Verb {
    Ugi,
    IsReady,
    SetOption,
    NewGame,
    Start,
    Position,
    Moves,
    Go,
    Stop,
    Query,
    Perft,
    Options,
    MoveList,
    Show,
    Help,
    Quit,
}

const VERBS: [(&str, Verb); 17] = [
    ("ugi", Verb::Ugi),
    ("isready", Verb::IsReady),
    ("setoption", Verb::SetOption),
    ("uginewgame", Verb::NewGame),
    ("start", Verb::Start),
    ("position", Verb::Position),
    ("moves", Verb::Moves),
    ("go", Verb::Go),
    ("stop", Verb::Stop),
    ("query", Verb::Query),
    ("perft", Verb::Perft),
    ("split", Verb::Perft),
    ("options", Verb::Options),
    ("movelist", Verb::MoveList),
    ("show", Verb::Show),
    ("help", Verb::Help),
    ("quit", Verb::Quit),
];

/// A line that is no command. The verb says which answer its sender may be waiting for.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct BadCommand {
    pub(crate) verb: Option<Verb>,
    pub(crate) cause: String,
}

/// Reads one line. A blank line or a comment is `None`.
pub(crate) fn parse_command(line: &TextLine) -> Option<Result<Command, BadCommand>> {
    let text = line.text.split('#').next().unwrap_or_default();
    let parsed = required("a command (try 'help')", verb).parse(text);
    if line.cut {
        let cause = format!(
            "expected a line of at most {MAX_LINE} bytes, found a longer one starting '{}'",
            excerpt(line.text.split_whitespace().next().unwrap_or_default())
        );
        return Some(Err(BadCommand { verb: parsed.ok().map(|(_, verb)| verb), cause }));
    }
    if text.trim().is_empty() {
        return None;
    }
    match parsed {
        Ok((rest, verb)) => Some(
            arguments(verb, rest)
                .map_err(|cause| BadCommand { verb: Some(verb), cause: cause.to_string() }),
        ),
        Err(failure) => {
            let cause = if text.contains('\0') {
                "expected UTF-8 text, found NUL bytes (UTF-16 needs a byte-order mark)".to_owned()
            } else {
                explain(failure).to_string()
            };
            Some(Err(BadCommand { verb: None, cause }))
        }
    }
}

/// Reads a word that is one of the `VERBS`, in any case.
fn verb(input: &str) -> Parsed<'_, Verb> {
    let find = |found: &str| VERBS.iter().find(|(name, _)| found.eq_ignore_ascii_case(name));
    map_opt(word, find).map(|&(_, verb)| verb).parse(input)
}

/// Reads all that follows a verb, to the end of the line.
fn arguments(verb: Verb, input: &str) -> Result<Command, NotationError> {
    let parsed = match verb {
        Verb::Ugi => Ok((input, Command::Ugi)),
        Verb::IsReady => Ok((input, Command::IsReady)),
        Verb::NewGame => Ok((input, Command::NewGame)),
        Verb::Stop => Ok((input, Command::Stop)),
        Verb::Options => Ok((input, Command::Options)),
        Verb::MoveList => Ok((input, Command::Query(Query::Moves))),
        Verb::Show => Ok((input, Command::Show)),
        Verb::Help => Ok((input, Command::Help)),
        Verb::Quit => Ok((input, Command::Quit)),
        Verb::SetOption => set_option(input),
        Verb::Start => {
            required("simultaneous or alternating", typed).map(Command::Start).parse(input)
        }
        Verb::Position => return position(input),
        Verb::Moves => move_list.map(Command::Moves).parse(input),
        Verb::Go => go(input),
        Verb::Query => query(input),
        Verb::Perft => preceded(opt(keyword("depth")), required("a depth from 0 to 255", typed))
            .map(Command::Perft)
            .parse(input),
    };
    let (rest, command) = parsed.map_err(explain)?;
    required("the end of the line", end).parse(rest).map_err(explain)?;
    Ok(command)
}

/// `name NAME [value VALUE]`. Both may be several words.
fn set_option(input: &str) -> Parsed<'_, Command> {
    let (input, _) = required("'name'", keyword("name")).parse(input)?;
    let some_words = verify(until("value"), |name: &str| !name.is_empty());
    let (input, name) = required("an option's name", some_words).parse(input)?;
    let (input, value) = opt(preceded(keyword("value"), rest)).parse(input)?;
    let value = value.unwrap_or_default().trim();
    Ok((input, Command::SetOption { name: name.to_owned(), value: value.to_owned() }))
}

/// `startpos` or `fen POSITION`, and then perhaps `moves` and the moves.
fn position(input: &str) -> Result<Command, NotationError> {
    // Runners put `fen` before every line of an openings file, even one that says `startpos`.
    let startpos = (opt(keyword("fen")), keyword("startpos")).map(|_| None);
    let fen = preceded(keyword("fen"), until("moves")).map(Some);
    let moves = alt((end.map(|_| MoveList::default()), preceded(keyword("moves"), move_list)));
    let (input, fen_text) =
        required("'startpos' or 'fen'", alt((startpos, fen))).parse(input).map_err(explain)?;
    let (_, list) =
        required("'moves' or the end of the line", moves).parse(input).map_err(explain)?;
    let origin = match fen_text {
        Some(text) => Origin::Fen(text.parse()?),
        None => Origin::StartPos,
    };
    Ok(Command::Position(origin, list))
}

/// Reads the rest of the line as moves, and skips any further word `moves`. The first word that is
/// no move is kept as `unreadable`, and whatever follows it is dropped.
fn move_list(input: &str) -> Parsed<'_, MoveList> {
    let step = alt((typed.map(Some), keyword("moves").map(|_| None)));
    let (input, steps) = many0(step).parse(input)?;
    let (_ignored, unreadable) = opt(word).parse(input)?;
    let list = MoveList {
        moves: steps.into_iter().flatten().collect(),
        unreadable: unreadable.map(|word| excerpt(word).into()),
    };
    Ok(("", list))
}

/// The limits of a `go`, in any order.
fn go(mut input: &str) -> Parsed<'_, Command> {
    const LIMITS: &str =
        "p1time, p2time, p1inc, p2inc, movestogo, movetime, depth, nodes, searchmoves or infinite";
    let mut go = Go::default();
    while let Ok((after, name)) = word(input) {
        // Most words name a limit, whose number is read below.
        let limit = match name.to_ascii_lowercase().as_str() {
            "p1time" => &mut go.time[0],
            "p2time" => &mut go.time[1],
            "p1inc" => &mut go.increment[0],
            "p2inc" => &mut go.increment[1],
            "movestogo" => &mut go.movestogo,
            "movetime" => &mut go.movetime,
            "depth" => &mut go.depth,
            "nodes" => &mut go.nodes,
            "infinite" => {
                input = after;
                go.infinite = true;
                continue;
            }
            "searchmoves" => {
                let (rest, holes) =
                    required("a hole from 1 to 18", many1(typed::<Hole>)).parse(after)?;
                input = rest;
                go.searchmoves.extend(holes);
                continue;
            }
            _ => break,
        };
        let (rest, number) = required("a whole number of 64 bits", typed).parse(after)?;
        input = rest;
        *limit = Some(number);
    }
    let (rest, _) = required(LIMITS, end).parse(input)?;
    Ok((rest, Command::Go(Box::new(go))))
}

/// Reads the word after `query`, in any case.
fn query(input: &str) -> Parsed<'_, Command> {
    let find = |found: &str| Query::ALL.into_iter().find(|q| found.eq_ignore_ascii_case(q.word()));
    required("p1turn, gameover, result, fen, moves or score", map_opt(word, find))
        .map(Command::Query)
        .parse(input)
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use proptest::{option, sample};

    use super::*;
    use crate::game::Move;
    use crate::game::Position;
    use crate::game::Start;

    fn hole() -> impl Strategy<Value = Hole> {
        sample::select(Hole::all().collect::<Vec<_>>())
    }

    fn move_list() -> impl Strategy<Value = MoveList> {
        let step = option::of(hole()).prop_map(|hole| hole.map_or(Move::Sealed, Move::Hole));
        (vec(step, 0..9), option::of(Just("e2e4".into())))
            .prop_map(|(moves, unreadable)| MoveList { moves, unreadable })
    }

    fn go() -> impl Strategy<Value = Go> {
        (any::<[Option<i64>; 8]>(), any::<bool>(), vec(hole(), 0..3)).prop_map(
            |(
                [p1time, p2time, p1inc, p2inc, movestogo, movetime, depth, nodes],
                infinite,
                searchmoves,
            )| {
                let time = [p1time, p2time];
                let increment = [p1inc, p2inc];
                Go { time, increment, movestogo, movetime, depth, nodes, infinite, searchmoves }
            },
        )
    }

    fn command() -> impl Strategy<Value = Command> {
        use Command::*;
        let starts = [self::Start::Simultaneous, self::Start::Alternating];
        let origins = starts.map(|start| Origin::Fen(self::Position::start(start)));
        let origin = sample::select([&origins[..], &[Origin::StartPos]].concat());
        let options = [("move overhead", "10"), ("clear", "")]
            .map(|(name, value)| SetOption { name: name.into(), value: value.into() });
        let plain =
            [Ugi, IsReady, NewGame, Stop, Options, Show, Help, Quit].into_iter().chain(options);
        let plain = plain.chain(starts.map(Start)).chain(super::Query::ALL.map(Query));
        prop_oneof![
            sample::select(plain.collect::<Vec<_>>()),
            (origin, move_list()).prop_map(|(origin, moves)| Position(origin, moves)),
            move_list().prop_map(Moves),
            go().prop_map(|go| Go(go.into())),
            any::<u8>().prop_map(Perft),
        ]
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 2000,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn a_command_survives_printing_and_any_spacing(command in command()) {
            let printed = command.to_string();
            let mut forms = vec![format!("\t{printed} # a comment"), printed.clone()];
            // These two keep some words as they were written.
            if !printed.starts_with("setoption") && !printed.ends_with("e2e4") {
                forms.push(printed.to_uppercase().replace(' ', " \t "));
            }
            for text in forms {
                let parsed = parse_command(&TextLine { text, cut: false });
                prop_assert_eq!(parsed, Some(Ok(command.clone())));
            }
        }
    }
}
