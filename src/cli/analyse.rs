//! `gobeta analyse`: every move of a position or of a file of them, or the cost of every move of a game or a match.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, ensure};
use clap::value_parser;
use indicatif::ProgressBar;

use super::analyse_match::{MatchAnalysis, MatchReviewFlags};
use super::output::show;
use crate::engine::search::{Engine, Limits};
use crate::game::{Game, Player, Position, Rules, Start};
use crate::io::Stop;
use crate::referee::openings::parse_game;
use crate::referee::records::Archive;
use crate::referee::settings::{MAX_MILLIS, RulesFlags};
use crate::referee::tournament::Tournament;
use crate::tools::analysis::{Analyst, Ending, Played};
use crate::tools::labels::{self, Label, Labeller};
use crate::tools::play::SavedGame;

/// The search of each move when no limit is given. A game has some hundreds of moves to score.
const NODES_IN_A_POSITION: u64 = 2_000_000;
const NODES_IN_A_GAME: u64 = 200_000;
/// In a match, the moves that were not played share one search.
const NODES_IN_A_MATCH: u64 = 10_000;

/// The MiB of tables when `--hash` is not given. In a match, each thread has that much.
const HASH_OF_ONE_SEARCH: u64 = 64;
const HASH_IN_A_MATCH: u64 = 4;

/// A file's labels are printed after this many positions for each thread.
const POSITIONS_AT_ONCE: usize = 128;

const AFTER_HELP: &str = "\
Examples:
  gobeta analyse '1,4,4,0,4,4,4,0,4/4,4,1,4,4,0,4,4,4 p2'
  gobeta analyse --start alternating 1 12 --json
  gobeta analyse --file positions.csv --nodes 1000 --json
  gobeta analyse games --engine mine --html why.html
  gobeta analyse games --game 17
  gobeta analyse gobeta-1.json";

/// Score every move of a position, or find the mistakes in a game or a whole match
#[derive(clap::Args)]
#[command(alias = "analyze", after_help = AFTER_HELP)]
pub(super) struct AnalyseArgs {
    /// A position, a list of moves, a game saved by `gobeta play`, or the folders of a match
    /// [default: the start]
    #[arg(value_name = "WHAT")]
    words: Vec<String>,

    /// Score every move of each position in a list or a CSV; - is standard input. Each limit is
    /// then for a whole position
    #[arg(long, value_name = "FILE", conflicts_with_all = ["words", "game", "for_a_match"])]
    file: Option<PathBuf>,

    /// The number of a game in the match
    #[arg(long, value_name = "N", requires = "words")]
    game: Option<u64>,

    /// simultaneous or alternating
    #[arg(long, default_value_t)]
    start: Start,

    #[command(flatten)]
    rules: RulesFlags,

    /// The depth to search each move to
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    depth: Option<u64>,

    /// The nodes for each move [default: 2000000, 200000 in a game, or 10000 in a match or a file]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    nodes: Option<u64>,

    /// The time for each move
    #[arg(long, value_name = "MS", value_parser = value_parser!(u64).range(1..=MAX_MILLIS))]
    movetime: Option<u64>,

    /// The threads of each search, or the searches at once in a match or a file [default: 1, or there
    /// the cores]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=256))]
    threads: Option<u16>,

    /// The size of the tables [default: 64, or in a match or a file 4 for each thread]
    #[arg(long, value_name = "MIB", value_parser = value_parser!(u64).range(1..=1 << 20))]
    hash: Option<u64>,

    /// Print JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    for_match: MatchReviewFlags,
}

enum AnalysedSubject {
    Position(Position),
    Game(Played),
}

pub(super) fn run(args: &AnalyseArgs) -> anyhow::Result<ExitCode> {
    if let Some(path) = &args.file {
        args.label_file(path)?;
        return Ok(ExitCode::SUCCESS);
    }
    let is_whole_match = args.game.is_none() && args.names_a_match();
    if args.for_match.is_given() || is_whole_match {
        ensure!(!args.words.is_empty(), "expected the --out folder of a match, found nothing");
        return args.for_match.run(args.match_analysis());
    }
    let subject = args.subject()?;
    let engine = Engine::new(args.hash.unwrap_or(HASH_OF_ONE_SEARCH))?;
    match subject {
        AnalysedSubject::Position(position) => {
            let analyst = args.analyst(&engine, Rules::default(), NODES_IN_A_POSITION);
            show(&analyst.survey(&position), args.json)?;
        }
        AnalysedSubject::Game(played) => {
            let rules = played.game.rules();
            ensure!(
                args.rules.over(rules).variants() == rules.variants(),
                "the game was played with {}; leave out the flags for other rules",
                rules.flags()
            );
            let analyst = args.analyst(&engine, rules, NODES_IN_A_GAME);
            let bar = ProgressBar::new(played.game.len() as u64);
            let review = analyst.review(played, &|| bar.inc(1));
            bar.finish_and_clear();
            show(&review, args.json)?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

impl AnalyseArgs {
    /// Scores every move of each position in a file, and prints a line for each position, in order.
    fn label_file(&self, path: &Path) -> anyhow::Result<()> {
        let rules = self.rules.rules();
        let positions = labels::read_positions(path, rules, self.start)?;
        let threads = self.threads_or_cores();
        let hash = self.hash.unwrap_or(labels::DEFAULT_HASH);
        let labeller = Labeller::new(self.limits(labels::DEFAULT_NODES), threads, hash)?;
        let bar = ProgressBar::new(positions.len() as u64);
        let mut out = BufWriter::new(io::stdout().lock());
        for chunk in positions.chunks(POSITIONS_AT_ONCE * threads) {
            let games = Vec::from_iter(chunk.iter().map(|&position| Game::new(rules, position)));
            let labels = labeller.label_all(&games, &Stop::default());
            bar.suspend(|| write_labels(&mut out, &labels, self.json))?;
            bar.inc(chunk.len() as u64);
        }
        bar.finish_and_clear();
        Ok(())
    }

    fn threads_or_cores(&self) -> usize {
        self.threads.map_or_else(labels::cores, usize::from)
    }

    /// An analyst with the flags' settings. `rules` and `nodes` are the defaults for what the flags
    /// leave out.
    fn analyst<'a>(&self, engine: &'a Engine, rules: Rules, nodes: u64) -> Analyst<'a> {
        let rules = self.rules.over(rules);
        let threads = self.threads.unwrap_or(1).into();
        Analyst { engine, rules, limits: self.limits(nodes), threads }
    }

    /// The limits that the flags give, or else `default_nodes`.
    fn limits(&self, default_nodes: u64) -> Limits {
        let movetime = self.movetime.map(Duration::from_millis);
        let asked = Limits { depth: self.depth, nodes: self.nodes, movetime, ..Limits::default() };
        if asked.is_unbounded() { Limits::nodes(default_nodes) } else { asked }
    }

    /// Whether the first word is a match's folder or file of games. Words that can be read as moves
    /// are moves, even if a folder has that name.
    fn names_a_match(&self) -> bool {
        let Some(first) = self.words.first() else { return false };
        let may_hold_games = Path::new(first).is_dir() || first.ends_with(".jsonl");
        may_hold_games && self.words_as_position().is_err()
    }

    /// Reads the words as a position or a list of moves. `None` if there are no words.
    fn words_as_position(&self) -> anyhow::Result<Option<Position>> {
        parse_game(&self.words.join(" "), self.rules.rules(), self.start)
    }

    fn words_as_paths(&self) -> Vec<PathBuf> {
        self.words.iter().map(PathBuf::from).collect()
    }

    /// The settings for analysing a match, with a match's defaults filled in.
    fn match_analysis(&self) -> MatchAnalysis {
        let nodes = if self.game.is_some() { NODES_IN_A_GAME } else { NODES_IN_A_MATCH };
        MatchAnalysis {
            folders: self.words_as_paths(),
            game: self.game,
            rules: self.rules,
            limits: self.limits(nodes),
            threads: self.threads_or_cores(),
            hash: self.hash.unwrap_or(HASH_IN_A_MATCH),
            json: self.json,
        }
    }

    /// What the words name: a game of a match, a position, or a saved game.
    fn subject(&self) -> anyhow::Result<AnalysedSubject> {
        if let Some(number) = self.game {
            return recorded(&self.words_as_paths(), number);
        }
        let first = self.words.first().map_or("", String::as_str);
        let is_numbers = first.starts_with(|c: char| c.is_ascii_digit());
        match self.words_as_position() {
            Ok(position) => {
                Ok(AnalysedSubject::Position(position.unwrap_or(Position::start(self.start))))
            }
            Err(_) if Path::new(first).exists() => {
                ensure!(self.words.len() == 1, "expected one saved game; analyse each by itself");
                Ok(saved(SavedGame::load(Path::new(first))?))
            }
            Err(error) if is_numbers => Err(error),
            Err(error) => Err(error.context(format!("{first:?} is neither a file nor a position"))),
        }
    }
}

/// The game of this number in a match's folders.
fn recorded(folders: &[PathBuf], number: u64) -> anyhow::Result<AnalysedSubject> {
    let mut found = None;
    let mut last = 0;
    Tournament::read_each(&Archive::open(folders)?, |record, _, _| {
        last = last.max(record.game);
        if record.game == number {
            found = Some(record);
        }
        Ok(())
    })?;
    let record =
        found.with_context(|| format!("there is no game {number}; the last one is {last}"))?;
    let game = record.replay()?;
    let ending = Some(Ending::recorded(&record));
    Ok(AnalysedSubject::Game(Played { names: [record.p1, record.p2], game, ending }))
}

/// A game that `gobeta play` saved, with its players named "you" and "the engine".
fn saved(saved_game: SavedGame) -> AnalysedSubject {
    let SavedGame { person, game, .. } = saved_game;
    let names = match person {
        Player::P1 => ["you", "the engine"],
        Player::P2 => ["the engine", "you"],
    };
    let ending = Ending::by_the_rules(&game);
    AnalysedSubject::Game(Played { names: names.map(String::from), game, ending })
}

fn write_labels(out: &mut impl Write, labels: &[Label], json: bool) -> anyhow::Result<()> {
    for label in labels {
        let line = if json { serde_json::to_string(label)? } else { label.to_string() };
        writeln!(out, "{line}")?;
    }
    Ok(out.flush()?)
}
