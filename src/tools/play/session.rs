//! One game: the engine's moves, the person's commands, and all that is said in between.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use super::command::{HELP, PlayerCommand};
use super::external::ExternalEngine;
use super::input::Input;
use super::opponent::Opponent;
use super::resume::ResumeCommand;
use super::saved_game::SavedGame;
use super::{command, picture};
use crate::engine::search::Limits;
use crate::game::{
    Hole, Landing, Leftovers, Moment, Outcome, PRIMER, Player, Position, SIDE, Turn, trace,
};
use crate::io::{excerpt, sanitise};
use crate::tools::analysis::{Analyst, Beans, RatedMove};

/// A hint's search of each move.
const HINT_NODES: u64 = 200_000;
/// Of a longer relay, only this many laps and the last are drawn. Some never end.
const MAX_LAPS_SHOWN: usize = 40;

pub(crate) struct PlaySession<'a> {
    pub(crate) saved: SavedGame,
    pub(crate) opponent: Opponent,
    /// It plays in place of `opponent`, which then only gives hints.
    pub(crate) external: Option<ExternalEngine<'a>>,
    pub(crate) out: &'a mut dyn Write,
    /// The pause after each lap.
    pub(crate) pace: Duration,
    /// The file that this game came from or was last saved in: the only one that may be replaced.
    pub(crate) file: Option<PathBuf>,
    pub(crate) resume: ResumeCommand,
}

impl PlaySession<'_> {
    /// Plays until `quit` or the end of input. A finished game can still be undone or saved.
    pub(crate) fn run(&mut self, input: &mut Input) -> io::Result<()> {
        self.welcome()?;
        self.let_engine_move()?;
        while let Some(line) = input.read(&self.prompt(), self.out)? {
            match command::parse(&line) {
                Ok(None) => {}
                Ok(Some(PlayerCommand::Play(hole))) => self.play(hole)?,
                Ok(Some(PlayerCommand::Hint)) => self.hint()?,
                Ok(Some(PlayerCommand::Undo)) => self.undo()?,
                Ok(Some(PlayerCommand::Board)) => self.draw()?,
                Ok(Some(PlayerCommand::Rules)) => self.explain_rules()?,
                Ok(Some(PlayerCommand::Save(path))) => self.save(path)?,
                Ok(Some(PlayerCommand::Help)) => writeln!(self.out, "{HELP}")?,
                Ok(Some(PlayerCommand::Quit)) => break,
                Err(advice) => writeln!(self.out, "{advice}")?,
            }
        }
        write!(self.out, "{}", self.resume.text())
    }

    fn welcome(&mut self) -> io::Result<()> {
        let SavedGame { person, level, .. } = self.saved;
        let first = Hole::seen_by(person, 0);
        let last = Hole::seen_by(person, SIDE - 1);
        match &self.external {
            Some(external) => {
                writeln!(self.out, "Sulus Aidi, against the engine {}.", external.name)?
            }
            None => writeln!(self.out, "Sulus Aidi, against the engine at level {level}.")?,
        }
        writeln!(
            self.out,
            "You are {person}, with holes {first} to {last}. Type a hole's number to play it."
        )?;
        writeln!(
            self.out,
            "New to the game? Type 'rules'. There are also hint, undo, save, help and quit."
        )
    }

    /// Explains the game, and each variant of the rules that is in force.
    fn explain_rules(&mut self) -> io::Result<()> {
        writeln!(self.out, "\n{PRIMER}")?;
        if self.saved.game.rules().leftovers == Leftovers::Owner {
            writeln!(
                self.out,
                "In this game, you also get the beans left unclaimed on your side at the end.\n"
            )?;
        }
        if self.saved.game.rules().passing {
            writeln!(
                self.out,
                "In this game, a player with nothing to lift passes, until neither can move.\n"
            )?;
        }
        if !self.saved.game.rules().first_turn_claims {
            writeln!(
                self.out,
                "In this game, the very first turn claims nothing: a four is sown on.\n"
            )?;
        }
        writeln!(
            self.out,
            "On the board, [p1  4] is a claim of p1's, and >  4  < is where a hand is.\n"
        )
    }

    fn prompt(&self) -> String {
        let position = self.saved.game.position();
        if position.is_over() {
            return "Game over (undo, save, quit)> ".to_owned();
        }
        let holes: Vec<String> = position.moves().map(|hole| hole.to_string()).collect();
        let what = if position.is_race() { "pick" } else { "move" };
        format!("Your {what} ({})> ", holes.join(" "))
    }

    /// Makes the person's move and the engine's reply, or says why the move is illegal.
    fn play(&mut self, hole: Hole) -> io::Result<()> {
        let before = self.saved.game.position();
        if let Err(why) = self.saved.game.play(hole.into()) {
            return writeln!(self.out, "You cannot play {hole}: {why}.");
        }
        self.tell_move(&before, hole)?;
        self.let_engine_move()
    }

    /// Lets the engine move until it is the person's turn or the game is over, and draws the board.
    fn let_engine_move(&mut self) -> io::Result<()> {
        self.update_resume_command();
        while self.saved.game.position().mover() != self.saved.person {
            let before = self.saved.game.position();
            let Some(hole) = self.engine_move()? else { break };
            self.tell_move(&before, hole)?;
        }
        self.draw()
    }

    /// Makes the engine's move, and returns it. `None` if the game is over.
    fn engine_move(&mut self) -> io::Result<Option<Hole>> {
        let SavedGame { game, level, .. } = &mut self.saved;
        if let Some(external) = &mut self.external
            && game.outcome().is_none()
        {
            let played = external.play(game);
            if played.is_err() {
                // The game can go on once the program is mended, so say how.
                let _ = write!(self.out, "\n{}", self.resume.text());
            }
            return played.map(Some);
        }
        let choice = self.opponent.choose(game.position(), game.rules(), *level);
        if let Some(hole) = choice {
            game.play(hole.into()).map_err(io::Error::other)?;
        }
        Ok(choice)
    }

    /// Keeps the command that resumes the game up to date. It must follow each change to the game.
    fn update_resume_command(&self) {
        let flags = self.external.as_ref().map(|external| external.flags.as_str());
        self.resume.note(&self.saved, flags);
    }

    /// Says what was played from the position `before`, and shows it lap by lap. The first pick of
    /// a race is secret, so nothing is said of it.
    fn tell_move(&mut self, before: &Position, hole: Hole) -> io::Result<()> {
        self.update_resume_command();
        let mover = before.mover();
        let style = picture::colour(mover);
        let headline = match before.turn() {
            Turn::FirstPick => return Ok(()),
            Turn::SecondPick(first) => {
                format!("The race: p1 picked {first}, and p2 picked {hole}.")
            }
            Turn::Play(_) if mover == self.saved.person => format!("You play {hole}."),
            Turn::Play(_) => format!("The engine plays {hole}."),
        };
        writeln!(self.out, "\n{style}{headline}{style:#}")?;
        self.show_sowing(before, hole)?;
        if before.is_race() {
            writeln!(
                self.out,
                "The race gives the first turn to {}.",
                self.saved.game.position().mover()
            )?;
        } else if self.saved.game.position().mover() == mover {
            writeln!(self.out, "{} has nothing to lift, and passes.", mover.opponent())?;
        }
        Ok(())
    }

    /// Draws the sowing of `hole` lap by lap. Of a long one, it draws only the start and the end.
    fn show_sowing(&mut self, before: &Position, hole: Hole) -> io::Result<()> {
        let moments = trace(self.saved.game.rules(), before, hole);
        for (number, moment) in (1..).zip(&moments) {
            if number <= MAX_LAPS_SHOWN || number == moments.len() {
                // In the race both hands sow at once, so the moments are not laps.
                let lap = if before.is_race() { None } else { Some(number) };
                self.show_moment(moment, lap)?;
            } else if number == MAX_LAPS_SHOWN + 1 {
                writeln!(self.out, "  The sowing goes on. Here is its end.")?;
            }
        }
        Ok(())
    }

    /// Draws one moment of a sowing, with the number of its `lap` if it has one, and then pauses.
    fn show_moment(&mut self, moment: &Moment, lap: Option<usize>) -> io::Result<()> {
        let Moment { board, hands } = moment;
        let label = lap.map_or(String::new(), |lap| format!("Lap {lap}: "));
        for hand in hands {
            writeln!(self.out, "  {label}{hand}")?;
        }
        write!(self.out, "{}", picture::lap(board, hands, self.saved.person))?;
        self.out.flush()?;
        std::thread::sleep(self.pace);
        Ok(())
    }

    /// Draws the board between the two scores, and gives the result if there is one.
    fn draw(&mut self) -> io::Result<()> {
        let position = self.saved.game.position();
        let person = self.saved.person;
        let score = self.saved.game.rules().score(&position);
        let [own, other] = [person, person.opponent()].map(|player| score[player.index()]);
        let score_line = |name: &str, player: Player, beans: u32| {
            let style = picture::colour(player);
            format!("    {style}{name} ({player}): {beans} beans{style:#}")
        };
        writeln!(self.out, "\n{}", score_line("Engine", person.opponent(), other))?;
        writeln!(
            self.out,
            "{}{}\n",
            picture::board(&position, person),
            score_line("You", person, own)
        )?;
        let result = match self.saved.game.rules().outcome(&position) {
            Some(Outcome::Win(winner)) if winner == person => format!("You win, {own} to {other}!"),
            Some(Outcome::Win(_)) => format!("The engine wins, {other} to {own}."),
            Some(Outcome::Draw) => format!("It is a draw, {own} to {other}."),
            None if position.is_race() => {
                return writeln!(
                    self.out,
                    "You each pick a hole in secret, and then both sow at once."
                );
            }
            None => return Ok(()),
        };
        writeln!(self.out, "{} {result}", self.why_it_ended())
    }

    /// A sentence on why a finished game is over.
    fn why_it_ended(&self) -> String {
        let position = self.saved.game.position();
        let is_stuck = position.board().moves().is_empty();
        if is_stuck && !self.saved.game.rules().passing {
            format!("{} has nothing to lift.", position.mover())
        } else if is_stuck && position.board().live_beans() == [0, 0] {
            "Neither player has anything to lift.".to_owned()
        } else {
            "Nobody has claimed a hole in 200 turns.".to_owned()
        }
    }

    /// Suggests the best move, with the lead that it should give. It does not look at a secret
    /// pick.
    fn hint(&mut self) -> io::Result<()> {
        let position = self.saved.game.position();
        let engine = &self.opponent.engine;
        let limits = Limits::nodes(HINT_NODES);
        let analyst = Analyst { engine, rules: self.saved.game.rules(), limits, threads: 1 };
        let choices = analyst.choices(&position.sealed());
        let Some(&RatedMove { hole, score, exact, .. }) = choices.first() else {
            return writeln!(self.out, "The game is over. Type 'undo' to try another move.");
        };
        let moments = trace(self.saved.game.rules(), &position.sealed(), hole);
        let last_hand = moments.last().and_then(|moment| moment.hands.last());
        let claim = match last_hand {
            Some(hand) if hand.landing == Some(Landing::NewClaim) => {
                format!(", which claims hole {}", hand.at)
            }
            _ => String::new(),
        };
        let how = if exact { "is" } else { "should be near" };
        let margin = Beans { hundredths: score, exact };
        writeln!(self.out, "Try {hole}{claim}. With best play, your final lead {how} {margin:+}.")
    }

    fn undo(&mut self) -> io::Result<()> {
        let Some(hole) = self.saved.undo() else {
            return writeln!(self.out, "You have made no move to take back.");
        };
        writeln!(self.out, "You take back {hole}.")?;
        self.let_engine_move()
    }

    /// Saves the game in `path`, or else in its own file or a new one. A failure is told to the
    /// person, and the game goes on.
    fn save(&mut self, path: Option<PathBuf>) -> io::Result<()> {
        let path = path.or_else(|| self.file.clone()).unwrap_or_else(unused_file);
        let name = sanitise(path.display());
        if path.exists() && self.file.as_ref() != Some(&path) {
            return writeln!(self.out, "Not saved: {name} exists already. Give another name.");
        }
        if let Err(error) = self.saved.save(&path) {
            let cause = error.kind();
            return writeln!(
                self.out,
                "Not saved: cannot write {}: {cause}. Give another name.",
                excerpt(&name)
            );
        }
        self.file = Some(path);
        let word = shell_words::quote(&name);
        writeln!(self.out, "Saved. To go on with it, or to see what each move cost:")?;
        let flags =
            self.external.as_ref().map_or(String::new(), |external| format!(" {}", external.flags));
        writeln!(self.out, "  gobeta play --resume {word}{flags}\n  gobeta analyse {word}")
    }
}

/// The first of `gobeta-1.json`, `gobeta-2.json` and so on that does not exist.
fn unused_file() -> PathBuf {
    let mut paths = (1..).map(|number| PathBuf::from(format!("gobeta-{number}.json")));
    paths.find(|path| !path.exists()).unwrap_or_default()
}
