//! What each command means: the options, the game, and the replies or the job that follow.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::help::HELP;
use super::state::{GameState, illegal, is_sealed, legal_moves};
use super::worker::WorkerJob;
use crate::engine::eval::Net;
use crate::engine::protocol::{
    BadCommand, Command, EngineOptions, Go, Origin, Query, Reply, Verb, diagram, option_key,
};
use crate::engine::search::{Clock, Engine, Limits, Request};
use crate::game::{IllegalMove, Player, Position};
use crate::io::sanitise;

/// What the overhead leaves of any time. Without it, `go movetime 1` would not search at all.
const LEAST_TIME: Duration = Duration::from_micros(250);

pub(super) enum Effect {
    Replies(Vec<Reply>),
    WorkerJob(WorkerJob),
}

pub(super) struct Session {
    options: EngineOptions,
    game: GameState,
    engine: Arc<Engine>,
}

impl Session {
    pub(super) fn new() -> anyhow::Result<Session> {
        let options = EngineOptions::default();
        let engine = Arc::new(Engine::new(options.hash)?);
        Ok(Session { game: GameState::new(Position::start(options.start)), options, engine })
    }

    /// Carries out a command whose turn came at `since`. No job may be running.
    pub(super) fn apply(&mut self, command: Result<Command, BadCommand>, since: Instant) -> Effect {
        let replies = match command {
            Err(bad) => self.refuse(bad),
            Ok(Command::Go(go)) => match self.search(*go, since) {
                Ok(Some(job)) => return Effect::WorkerJob(job),
                Ok(None) => vec![Reply::BestMove(None)],
                Err(cause) => vec![Reply::error(cause), Reply::BestMove(None)],
            },
            Ok(Command::Perft(depth)) => match self.perft(depth) {
                Ok(job) => return Effect::WorkerJob(job),
                Err(cause) => vec![Reply::error(cause), no_response()],
            },
            Ok(Command::Ugi) => handshake(),
            Ok(Command::Options) => EngineOptions::advertised().collect(),
            Ok(Command::SetOption { name, value }) => errors(self.set_option(&name, &value)),
            Ok(Command::Start(start)) => {
                self.options.start = start;
                self.new_game()
            }
            Ok(Command::NewGame) => self.new_game(),
            Ok(Command::Position(origin, moves)) => {
                let start = match origin {
                    Origin::StartPos => Position::start(self.options.start),
                    Origin::Fen(position) => position,
                };
                errors(self.game.set(self.options.rules, start, &moves))
            }
            Ok(Command::Moves(moves)) => errors(self.game.play_on(self.options.rules, &moves)),
            Ok(Command::Query(query)) => vec![self.answer(query)],
            Ok(Command::Show) => self.show(),
            Ok(Command::Help) => HELP.iter().map(|&line| Reply::Text(line.to_owned())).collect(),
            Ok(Command::IsReady) => {
                // Runners wait for this answer before they start a clock.
                self.engine.warm();
                vec![Reply::ReadyOk]
            }
            // These act at once, in the dispatcher.
            Ok(Command::Stop | Command::Quit) => Vec::new(),
        };
        Effect::Replies(replies)
    }

    pub(super) fn shows_wdl(&self) -> bool {
        self.options.show_wdl
    }

    /// Reports a line that could not be read, and gives the answer that its sender waits for.
    fn refuse(&mut self, bad: BadCommand) -> Vec<Reply> {
        let BadCommand { verb, cause } = bad;
        match verb {
            Some(Verb::Go) => vec![Reply::error(cause), Reply::BestMove(None)],
            Some(Verb::Query | Verb::Perft | Verb::MoveList) => {
                vec![Reply::error(cause), no_response()]
            }
            Some(Verb::Position) => errors(self.game.refuse_position(cause)),
            Some(Verb::Moves) => errors(self.game.refuse_moves(cause)),
            _ => vec![Reply::error(cause)],
        }
    }

    /// Forgets earlier searches and sets the start position. The command has no reply.
    fn new_game(&mut self) -> Vec<Reply> {
        self.engine.clear();
        self.game = GameState::new(Position::start(self.options.start));
        Vec::new()
    }

    /// Carries out `setoption`, with any new net or table that it calls for. After an error, the
    /// options stay as they were.
    fn set_option(&mut self, name: &str, value: &str) -> Result<(), String> {
        let options = self.options.clone().with(name, value)?;
        let key = option_key(name);
        if key == "evalfile" {
            self.load_net(&options.eval_file)?;
        } else if options.hash != self.options.hash {
            self.resize(options.hash)?;
        } else if key == "clearhash" {
            self.engine.clear();
        }
        self.game.hand_on(options.rules);
        self.options = options;
        Ok(())
    }

    /// Gives the engine the net in the file at `path`, or the built-in net if `path` is empty.
    fn load_net(&self, path: &str) -> Result<(), String> {
        if path.is_empty() {
            self.engine.set_net(None);
            return Ok(());
        }
        let net = Net::load(Path::new(path)).map_err(|why| {
            let why = sanitise(format_args!("{why:#}"));
            format!("option EvalFile: {why}; the net stays as it was")
        })?;
        self.engine.set_net(Some(Arc::new(net)));
        Ok(())
    }

    /// Replaces the engine with one of `hash` MiB, which keeps the net.
    fn resize(&mut self, hash: u64) -> Result<(), String> {
        let Ok(engine) = Engine::new(hash) else {
            let kept = self.options.hash;
            return Err(format!(
                "option Hash: expected what fits in memory, found '{hash}'; it stays {kept}"
            ));
        };
        self.engine = Arc::new(engine.with_net(self.engine.own_net()));
        Ok(())
    }

    fn show(&self) -> Vec<Reply> {
        let position = self.game.position();
        let mut lines = diagram(position).to_vec();
        lines.push(format!("fen {position}"));
        lines.into_iter().map(Reply::Text).collect()
    }

    fn answer(&self, query: Query) -> Reply {
        let position = self.game.position();
        let rules = self.options.rules;
        match query {
            Query::P1Turn => Reply::response(Some(position.mover() == Player::P1)),
            Query::GameOver => Reply::response(Some(self.game.is_over())),
            Query::Result => Reply::response(self.game.outcome(rules)),
            Query::Fen => Reply::response(Some(position)),
            Query::Moves => Reply::response(legal_moves(position)),
            Query::Score => {
                let [p1, p2] = rules.score(position);
                Reply::Response(format!("{p1} {p2}"))
            }
        }
    }

    /// The job for a `perft`, or why the paths from this position cannot be counted.
    fn perft(&self, depth: u8) -> Result<WorkerJob, String> {
        let position = self.game.current()?;
        if depth > 0 && is_sealed(&position) {
            let why = IllegalMove::AfterSealedPick;
            return Err(format!("expected a known first pick for 'perft', found '?': {why}"));
        }
        Ok(WorkerJob::Perft(self.options.rules, position, depth))
    }

    /// The job for a `go`, or `None` if the game is over.
    fn search(&self, go: Go, since: Instant) -> Result<Option<WorkerJob>, String> {
        let position = self.game.current()?;
        if position.is_over() {
            return Ok(None);
        }
        for &hole in &go.searchmoves {
            position.check(hole).map_err(|why| illegal(&position, hole.into(), why))?;
        }
        let limits = Limits { since: Some(since), ..self.limits(&go, position.mover()) };
        let request = Request {
            only: go.searchmoves,
            // Several lines, or a search without end, are for analysis.
            contempt: self.options.multi_pv == 1 && !go.infinite,
            ..self.options.request(position, self.options.rules, limits)
        };
        Ok(Some(WorkerJob::Search(Arc::clone(&self.engine), request.into())))
    }

    /// The limits that a `go` sets for the mover.
    fn limits(&self, go: &Go, mover: Player) -> Limits {
        if go.infinite {
            return Limits::default();
        }
        let increment = go.increment[mover.index()].map_or(0, at_least_zero);
        let clock = go.time[mover.index()].map(|time| Clock {
            remaining: self.usable_time(time),
            increment: Duration::from_millis(increment),
            moves_to_go: go.movestogo.map(at_least_zero).filter(|&moves| moves > 0),
        });
        Limits {
            since: None,
            clock,
            movetime: go.movetime.map(|time| self.usable_time(time)),
            depth: go.depth.map(at_least_zero),
            nodes: go.nodes.map(at_least_zero),
        }
    }

    /// A time from a `go`, less `MoveOverhead`. Any time above zero leaves at least `LEAST_TIME`.
    fn usable_time(&self, millis: i64) -> Duration {
        if millis <= 0 {
            return Duration::ZERO;
        }
        let left = at_least_zero(millis).saturating_sub(self.options.move_overhead);
        Duration::from_millis(left).max(LEAST_TIME)
    }
}

fn at_least_zero(number: i64) -> u64 {
    u64::try_from(number).unwrap_or(0)
}

/// The answer to `ugi`: the engine's name and author, its options, and `ugiok`.
fn handshake() -> Vec<Reply> {
    let identity = [
        Reply::IdName(concat!("gobeta ", env!("CARGO_PKG_VERSION")).to_owned()),
        Reply::IdAuthor("the gobeta project".to_owned()),
    ];
    identity.into_iter().chain(EngineOptions::advertised()).chain([Reply::UgiOk]).collect()
}

/// The replies to a command that says nothing unless it fails.
fn errors(done: Result<(), String>) -> Vec<Reply> {
    match done {
        Ok(()) => Vec::new(),
        Err(cause) => vec![Reply::error(cause)],
    }
}

/// `response none`.
fn no_response() -> Reply {
    Reply::response(None::<u64>)
}
