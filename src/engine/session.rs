//! What each command means: the options, the game, and the replies or the job that follow.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::help::HELP;
use super::state::{GameState, illegal, is_sealed, legal_moves};
use super::worker::Job;
use crate::eval::Net;
use crate::io::{random_seed, sanitise};
use crate::protocol::{
    BadCommand, Command, Go, MoveList, Origin, Query, Reply, Settings, Verb, diagram, option_key,
};
use crate::rules::{IllegalMove, Player, Position};
use crate::search::{Clock, Engine, FULL_SKILL, Limits, Request};

/// What the overhead leaves of any time. Without it, `go movetime 1` would not search at all.
const LEAST_TIME: Duration = Duration::from_micros(250);

pub(super) enum Effect {
    Replies(Vec<Reply>),
    Job(Job),
}

pub(super) struct Session {
    settings: Settings,
    game: GameState,
    engine: Arc<Engine>,
}

impl Session {
    pub(super) fn new() -> anyhow::Result<Session> {
        let settings = Settings::default();
        let engine = Arc::new(Engine::new(settings.hash)?);
        Ok(Session { game: GameState::new(Position::start(settings.start)), settings, engine })
    }

    /// Carries out a command whose turn came at `since`. No job may be running.
    pub(super) fn apply(&mut self, command: Result<Command, BadCommand>, since: Instant) -> Effect {
        let replies = match command {
            Err(bad) => self.refuse(bad),
            Ok(Command::Go(go)) => match self.search(*go, since) {
                Ok(Some(job)) => return Effect::Job(job),
                Ok(None) => vec![Reply::BestMove(None)],
                Err(cause) => vec![Reply::error(cause), Reply::BestMove(None)],
            },
            Ok(Command::Perft(depth)) => match self.perft(depth) {
                Ok(job) => return Effect::Job(job),
                Err(cause) => vec![Reply::error(cause), no_response()],
            },
            Ok(Command::Ugi) => handshake(),
            Ok(Command::Options) => Settings::advertised().collect(),
            Ok(Command::SetOption { name, value }) => errors(self.set_option(&name, &value)),
            Ok(Command::Start(start)) => {
                self.settings.start = start;
                self.new_game()
            }
            Ok(Command::NewGame) => self.new_game(),
            Ok(Command::Position(origin, moves)) => {
                let start = match origin {
                    Origin::StartPos => Position::start(self.settings.start),
                    Origin::Fen(position) => position,
                };
                errors(self.game.set(self.settings.rules, Ok(start), &moves))
            }
            Ok(Command::Moves(moves)) => errors(self.game.play_on(self.settings.rules, Ok(&moves))),
            Ok(Command::Query(query)) => vec![self.answer(query)],
            Ok(Command::Show) => {
                let position = self.game.position();
                let lines = diagram(position).into_iter().chain([format!("fen {position}")]);
                lines.map(Reply::Text).collect()
            }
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
        self.settings.show_wdl
    }

    /// Reports a line that could not be read, and gives the answer that its sender waits for.
    fn refuse(&mut self, BadCommand { verb, cause }: BadCommand) -> Vec<Reply> {
        match verb {
            Some(Verb::Go) => vec![Reply::error(cause), Reply::BestMove(None)],
            Some(Verb::Query | Verb::Perft | Verb::MoveList) => {
                vec![Reply::error(cause), no_response()]
            }
            Some(Verb::Position) => {
                errors(self.game.set(self.settings.rules, Err(cause), &MoveList::default()))
            }
            Some(Verb::Moves) => errors(self.game.play_on(self.settings.rules, Err(cause))),
            _ => vec![Reply::error(cause)],
        }
    }

    fn new_game(&mut self) -> Vec<Reply> {
        self.engine.clear();
        self.game = GameState::new(Position::start(self.settings.start));
        Vec::new()
    }

    fn set_option(&mut self, name: &str, value: &str) -> Result<(), String> {
        let (settings, key) = (self.settings.clone().with(name, value)?, option_key(name));
        if key == "evalfile" {
            let path = Some(&settings.eval_file).filter(|path| !path.is_empty());
            let net = path.map(|path| Net::load(Path::new(path))).transpose().map_err(|why| {
                let why = sanitise(format_args!("{why:#}"));
                format!("option EvalFile: {why}; the net stays as it was")
            })?;
            self.engine.set_net(net.map(Arc::new));
        } else if settings.hash != self.settings.hash {
            let engine = Engine::new(settings.hash).map_err(|_| {
                let (wanted, kept) = (settings.hash, self.settings.hash);
                format!(
                    "option Hash: expected what fits in memory, found '{wanted}'; it stays {kept}"
                )
            })?;
            self.engine = Arc::new(engine.with_net(self.engine.own_net()));
        } else if key == "clearhash" {
            self.engine.clear();
        }
        self.game.hand_on(settings.rules);
        self.settings = settings;
        Ok(())
    }

    fn answer(&self, query: Query) -> Reply {
        let (position, rules) = (self.game.position(), self.settings.rules);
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

    fn perft(&self, depth: u8) -> Result<Job, String> {
        let position = self.game.current()?;
        if depth > 0 && is_sealed(&position) {
            let why = IllegalMove::AfterSealedPick;
            return Err(format!("expected a known first pick for 'perft', found '?': {why}"));
        }
        Ok(Job::Perft(self.settings.rules, position, depth))
    }

    /// The job for a `go`, or `None` if the game is over.
    fn search(&self, go: Go, since: Instant) -> Result<Option<Job>, String> {
        let position = self.game.current()?;
        if position.is_over() {
            return Ok(None);
        }
        for &hole in &go.searchmoves {
            position.check(hole).map_err(|why| illegal(&position, hole.into(), why))?;
        }
        let settings = &self.settings;

        let request = Request {
            position,
            rules: settings.rules,
            limits: Limits { since: Some(since), ..self.limits(&go, position.mover()) },
            only: go.searchmoves,
            threads: settings.threads as usize,
            lines: settings.multi_pv as usize,
            seed: if settings.seed == 0 && (position.is_race() || settings.skill < FULL_SKILL) {
                random_seed()
            } else {
                settings.seed
            },
            use_book: settings.own_book,
            contempt: settings.multi_pv == 1 && !go.infinite,
            scores_only_move: false,
            skill: settings.skill,
            constants: settings.constants,
        };
        Ok(Some(Job::Search(Arc::clone(&self.engine), request.into())))
    }

    fn limits(&self, go: &Go, mover: Player) -> Limits {
        if go.infinite {
            return Limits::default();
        }
        let count = |number: i64| u64::try_from(number).unwrap_or(0);
        let usable = |millis| match count(millis) {
            0 => Duration::ZERO,
            millis => Duration::from_millis(millis.saturating_sub(self.settings.move_overhead))
                .max(LEAST_TIME),
        };
        let increment = Duration::from_millis(go.increment[mover.index()].map_or(0, count));
        let moves_to_go = go.movestogo.map(count).filter(|&moves| moves > 0);
        Limits {
            since: None,
            clock: go.time[mover.index()].map(|time| Clock {
                remaining: usable(time),
                increment,
                moves_to_go,
            }),
            movetime: go.movetime.map(usable),
            depth: go.depth.map(count),
            nodes: go.nodes.map(count),
        }
    }
}

fn handshake() -> Vec<Reply> {
    let identity = [
        Reply::IdName(concat!("gobeta ", env!("CARGO_PKG_VERSION")).to_owned()),
        Reply::IdAuthor("the gobeta project".to_owned()),
    ];
    identity.into_iter().chain(Settings::advertised()).chain([Reply::UgiOk]).collect()
}

fn errors(done: Result<(), String>) -> Vec<Reply> {
    done.err().map(Reply::error).into_iter().collect()
}

fn no_response() -> Reply {
    Reply::response(None::<u64>)
}
