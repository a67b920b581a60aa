//! Random interleavings of every command, with random delays, against a model of the engine.
//!
//! `MODEL_COMMANDS` and `MODEL_SEED` in the environment make a longer or another run.

use std::collections::VecDeque;
use std::thread;
use std::time::Duration;

use gobeta::{Hole, Leftovers, Move, Player, Position, Start, Turn};
use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

use crate::common::Engine;

#[test]
fn every_command_gets_its_one_answer_in_order() {
    let setting = |name, default| std::env::var(name).map_or(default, |it| it.parse().unwrap());
    let (mut left, mut seed) = (setting("MODEL_COMMANDS", 6000), setting("MODEL_SEED", 1));
    while left > 0 {
        let mut model = Model::new(seed);
        let commands = model.dice.random_range(1..=1000).min(left);
        (0..commands).for_each(|_| model.step());
        model.end();
        (left, seed) = (left - commands, seed + 1);
    }
}

struct Model {
    engine: Engine,
    seed: u64,
    dice: Pcg64,
    start: Start,
    leftovers: Leftovers,
    position: Position,
    /// A `position` was refused.
    stale: bool,
    /// For each answer to come, how it may start.
    owed: VecDeque<Vec<String>>,
    readyoks_owed: usize,
    /// An unbounded search has not been stopped.
    endless: bool,
}

impl Model {
    fn new(seed: u64) -> Model {
        let mut engine = Engine::start();
        engine.send("setoption name Hash value 1\n");
        Model {
            engine,
            seed,
            dice: Pcg64::seed_from_u64(seed),
            start: Start::Simultaneous,
            leftovers: Leftovers::Uncounted,
            position: Position::start(Start::Simultaneous),
            stale: false,
            owed: VecDeque::new(),
            readyoks_owed: 0,
            endless: false,
        }
    }

    fn step(&mut self) {
        let command = match self.dice.random_range(0..100) {
            0..20 => self.go(),
            20..45 => self.query(),
            45..60 => self.moves(),
            60..68 => self.position(),
            68..76 => {
                self.readyoks_owed += 1;
                "isready".into()
            }
            76..86 => {
                self.endless = false;
                "stop".into()
            }
            86..89 => self.perft(),
            89..96 => self.setting(),
            _ => self.other(),
        };
        self.engine.send(command + "\n");
        match self.dice.random_range(0..40) {
            0..3 => thread::sleep(Duration::from_micros(self.dice.random_range(0..1000))),
            3..8 => thread::yield_now(),
            8..11 => self.catch_up(),
            _ => {}
        }
    }

    fn owe(&mut self, answer: impl ToString) {
        self.owed.push_back(vec![answer.to_string() + "\n"]);
    }

    fn owe_error(&mut self) {
        self.owed.push_back(vec!["info string error: ".into()]);
    }

    fn is_sealed(&self) -> bool {
        self.position.turn() == Turn::SecondPick(Move::Sealed)
    }

    fn go(&mut self) -> String {
        let bounded =
            ["depth 0", "depth 3", "nodes 1", "nodes 300", "movetime 2", "p1time 9 p2time -1"];
        let endless = self.dice.random_ratio(1, 5);
        let limits = if endless { &["", "infinite", "depth 1 infinite"][..] } else { &bounded };
        let mut command = format!("go {}", limits.choose(&mut self.dice).unwrap());
        let mut legal: Vec<Hole> = self.position.moves().filter(|_| !self.stale).collect();
        if !legal.is_empty() && self.dice.random_ratio(1, 5) {
            legal.truncate(2);
            command += &format!(" searchmoves {}", words(&legal));
        }
        if self.stale {
            self.owe_error();
        }
        if legal.is_empty() {
            self.owe("bestmove none");
        } else {
            self.endless |= endless;
            self.owed.push_back(legal.iter().map(|hole| format!("bestmove {hole}\n")).collect());
        }
        command
    }

    fn query(&mut self) -> String {
        let (position, none) = (self.position, || "none".to_owned());
        let outcome = position.outcome(self.leftovers).filter(|_| !self.stale);
        let moves: Vec<Hole> = position.moves().collect();
        let (question, answer) = match self.dice.random_range(0..6) {
            0 => ("p1turn", (position.mover() == Player::P1).to_string()),
            1 => ("gameover", (self.stale || position.is_over()).to_string()),
            2 => ("result", outcome.map_or_else(none, |outcome| outcome.to_string())),
            3 => ("moves", if moves.is_empty() { none() } else { words(&moves) }),
            4 => ("score", words(&position.score(self.leftovers))),
            _ => ("fen", position.to_string()),
        };
        self.owe(format!("response {answer}"));
        format!("query {question}")
    }

    /// Plays up to `most` random moves, and returns them.
    fn play(&mut self, most: usize) -> String {
        let mut played = Vec::new();
        for _ in 0..self.dice.random_range(0..=most) {
            let Some(hole) = self.position.moves().choose(&mut self.dice) else { break };
            let seals = self.position.turn() == Turn::FirstPick && self.dice.random_ratio(1, 4);
            let step = if seals { Move::Sealed } else { hole.into() };
            let Ok(next) = self.position.play(step) else { break };
            self.position = next;
            played.push(step);
        }
        words(&played)
    }

    fn moves(&mut self) -> String {
        if self.stale {
            self.owe_error();
            return "moves 1".into();
        }
        format!("moves {}", self.play(6))
    }

    fn position(&mut self) -> String {
        self.stale = self.dice.random_ratio(1, 8);
        if self.stale {
            self.owe_error();
            return "position fen 3,3,3".into();
        }
        if self.dice.random() {
            return format!("position fen {} moves {}", self.position.clone(), self.play(3));
        }
        self.position = Position::start(self.start);
        format!("position startpos moves {}", self.play(40))
    }

    fn perft(&mut self) -> String {
        if self.stale || self.is_sealed() {
            self.owe_error();
            self.owe("response none");
        } else {
            let after = self.position.moves().map(|hole| self.position.play(hole.into()).unwrap());
            let paths: usize = after.map(|next| next.moves().count()).sum();
            // A `stop` may yet cut it short.
            self.owed.push_back(vec![format!("response {paths}\n"), "response none\n".into()]);
        }
        "perft 2".into()
    }

    fn setting(&mut self) -> String {
        let (name, value) = match self.dice.random_range(0..7) {
            0 => {
                self.start =
                    *[Start::Simultaneous, Start::Alternating].choose(&mut self.dice).unwrap();
                (self.position, self.stale) = (Position::start(self.start), false);
                return format!("start {}", self.start);
            }
            1 => {
                (self.position, self.stale) = (Position::start(self.start), false);
                return "uginewgame".into();
            }
            2 => {
                self.leftovers =
                    *[Leftovers::Uncounted, Leftovers::Owner].choose(&mut self.dice).unwrap();
                ("Leftovers", self.leftovers.to_string())
            }
            3 => ("OwnBook", self.dice.random::<bool>().to_string()),
            _ => {
                let name =
                    ["Hash", "Threads", "MultiPV", "Seed", "MoveOverhead"].choose(&mut self.dice);
                (*name.unwrap(), self.dice.random_range(1..3).to_string())
            }
        };
        format!("setoption name {name} value {value}")
    }

    fn other(&mut self) -> String {
        let others = [
            ("ugi", false, Some("ugiok")),
            ("show", false, None),
            ("help", false, None),
            ("# nothing", false, None),
            ("nonsense", true, None),
            ("setoption name Hash value 0", true, None),
            ("go depth", true, Some("bestmove none")),
            ("query", true, Some("response none")),
        ];
        let &(command, refused, answer) = others.choose(&mut self.dice).unwrap();
        if refused {
            self.owe_error();
        }
        answer.into_iter().for_each(|answer| self.owe(answer));
        command.into()
    }

    /// Waits for all that must come without more input.
    fn catch_up(&mut self) {
        while self.readyoks_owed > 0 || (!self.endless && !self.owed.is_empty()) {
            assert!(self.hear(), "seed {}: the engine ended early", self.seed);
        }
    }

    /// Checks the next answer. False at the end of the output.
    fn hear(&mut self) -> bool {
        let Some(line) = self.engine.answer().map(|line| line + "\n") else { return false };
        if line == "readyok\n" {
            self.readyoks_owed = self.readyoks_owed.checked_sub(1).expect("a readyok too many");
        } else if !line.starts_with("id ") && !line.starts_with("option ") {
            let allowed = self.owed.pop_front().unwrap_or_default();
            let fits = allowed.iter().any(|start| line.starts_with(start));
            assert!(fits, "seed {}: expected one of {allowed:?}, found {line:?}", self.seed);
        }
        true
    }

    fn end(mut self) {
        if self.dice.random() {
            self.engine.send("quit\nquery fen\n");
        } else {
            self.engine.input = None;
        }
        while self.hear() {}
        assert_eq!((self.owed.len(), self.readyoks_owed), (0, 0), "seed {}", self.seed);
        self.engine.finish();
    }
}

fn words(items: &[impl ToString]) -> String {
    items.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")
}
