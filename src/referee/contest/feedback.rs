//! `feedback/NAME.txt`: all that one author needs to know of his present version, and nothing of
//! another's.

use std::collections::{BTreeMap, HashMap};
use std::ffi::OsStr;
use std::fmt::{self, Write};
use std::fs;
use std::path::Path;

use super::blunders::{Blunder, Blunders, Suspect};
use super::entries::write_lines;
use super::register::{ContestRegister, Entered};
use crate::game::{Outcome, Player};
use crate::io::{create_folder, sanitise, write_atomically};
use crate::referee::records::{Archive, Forfeit, Record, Termination};
use crate::referee::tournament::{Judging, Standing, Tournament, View, percent};

pub(crate) const FEEDBACK: &str = "feedback";
/// The most games of one entrant in which thrown wins are looked for.
const SEARCHED_GAMES: usize = 12;

/// What a contest's games show of each entrant.
pub(super) struct Games {
    pub(super) view: View,
    /// By name, for each entrant who has a version in the match.
    lessons: HashMap<String, Lessons>,
    /// How many entrants have a place in the standings.
    ranked: usize,
}

/// What the games of one version show.
#[derive(Default)]
struct Lessons {
    /// The folder of its build.
    build: Option<String>,
    forfeits: BTreeMap<Termination, ForfeitsOfKind>,
    rulings: Vec<String>,
    suspects: Vec<Suspect>,
    blunders: Vec<Blunder>,
}

struct ForfeitsOfKind {
    count: u64,
    first_game: u64,
    /// The evidence from that game.
    first: Forfeit,
}

impl Games {
    /// Reads every game once, and keeps what each shows of the versions that are playing now.
    pub(super) fn read(archive: &Archive, judging: &Judging) -> anyhow::Result<Games> {
        let mut lessons = HashMap::new();
        if let Some(manifest) = &archive.manifest {
            for engine in &manifest.plan.engines {
                let empty = Lessons { build: engine.dir.clone(), ..Lessons::default() };
                lessons.insert(engine.name.clone(), empty);
            }
        }
        let tournament = Tournament::read_each(archive, |record, counted, so_far| {
            for player in Player::BOTH {
                let engine = counted.engines[player.index()];
                let owner = so_far.field().owner(engine);
                if let Some(lessons) = lessons.get_mut(&owner.name)
                    && owner.present == Some(engine)
                    && !owner.is_reference
                {
                    lessons.add(&record, player);
                }
            }
            Ok(())
        })?;
        let view = tournament.view(judging);
        let ranked = view.standings.iter().filter(|row| row.rank().is_some()).count();
        Ok(Games { view, lessons, ranked })
    }

    /// Looks for thrown wins in the games that have not been searched yet.
    pub(super) fn prove_blunders(&self, known: &mut Blunders) -> anyhow::Result<()> {
        let suspects = self.lessons.values().map(|lessons| lessons.suspects.as_slice());
        known.prove(&Vec::from_iter(suspects))
    }

    /// Gives each entrant those of his blunders that are known.
    pub(super) fn add_blunders(&mut self, known: &Blunders) {
        for lessons in self.lessons.values_mut() {
            lessons.blunders = known.among(&lessons.suspects);
        }
    }

    /// Writes the part of an entrant's feedback that comes from the games. `row` is his standing.
    fn write(
        &self,
        out: &mut String,
        name: &str,
        entered: &Entered,
        row: Option<&Standing>,
    ) -> fmt::Result {
        if let Some(why) = self.view.disqualification(name) {
            writeln!(out, "\nIt is disqualified: {}", sanitise(why))?;
        }
        let Some(row) = row else { return Ok(()) };
        let Some(lessons) = self.lessons.get(name) else { return Ok(()) };
        let is_present = entered.build.is_some() && entered.build == lessons.build;
        // In a match by rounds, an entrant's place is his, whichever version earned it.
        if row.has_played() && (is_present || self.view.state.carries_results) {
            self.write_results(out, row)?;
            if self.view.state.carries_results && (!is_present || row.versions.len() > 1) {
                writeln!(out, "  These count the games of an earlier version.")?;
            }
        }
        if is_present { write!(out, "{lessons}") } else { Ok(()) }
    }

    /// Writes an entrant's counts of games, place, rating and scores against the references.
    fn write_results(&self, out: &mut String, row: &Standing) -> fmt::Result {
        let so_far = if self.view.state.is_over { "" } else { " so far" };
        let Standing { games, wins, draws, losses, .. } = row;
        writeln!(
            out,
            "\nResults{so_far}: {games} games, {wins} won, {draws} drawn, {losses} lost."
        )?;
        if let Some(place) = row.rank() {
            writeln!(out, "  Place {place} of {}", self.ranked)?;
        }
        if row.fitted.elo.is_some() {
            writeln!(out, "  Rating {}", row.shown.elo)?;
        }
        for mark in row.marks.iter().filter(|mark| mark.counts.games > 0) {
            writeln!(out, "  Score against {}: {}", mark.reference, percent(mark.counts.score))?;
        }
        Ok(())
    }
}

/// Writes every entrant's file. There are no `games` before the first.
pub(super) fn write_feedback(
    out: &Path,
    register: &ContestRegister,
    games: Option<&Games>,
) -> anyhow::Result<()> {
    let folder = out.join(FEEDBACK);
    create_folder(&folder)?;
    let rows = games.map(|games| standings_by_name(&games.view)).unwrap_or_default();
    for (name, entered) in &register.entrants {
        let mut text = entered.admission.clone();
        if let Some(games) = games {
            games.write(&mut text, name, entered, rows.get(name.as_str()).copied())?;
        }
        write_if_changed(&folder.join(format!("{name}.txt")), &text)?;
    }
    Ok(mark_withdrawn(&folder, register)?)
}

pub(super) fn standings_by_name(view: &View) -> HashMap<&str, &Standing> {
    view.standings.iter().map(|row| (row.name.as_str(), row)).collect()
}

/// Replaces the feedback of each entrant who is no longer in the register.
fn mark_withdrawn(folder: &Path, register: &ContestRegister) -> std::io::Result<()> {
    for file in fs::read_dir(folder)? {
        let path = file?.path();
        if let Some(file_name) = path.file_name().and_then(OsStr::to_str)
            && let Some(name) = file_name.strip_suffix(".txt")
            && !register.entrants.contains_key(name)
            && fs::read_to_string(&path).is_ok_and(|old| is_feedback(name, &old))
        {
            let text = format!("{name} is withdrawn: the contest no longer has its entry.\n");
            write_if_changed(&path, &text)?;
        }
    }
    Ok(())
}

/// Whether we wrote this text for that entrant. The manager may keep files of his own beside ours.
fn is_feedback(name: &str, text: &str) -> bool {
    let verdicts = ["fit to play.", "left out: ", "waiting for the manager: "];
    verdicts.iter().any(|verdict| text.starts_with(&format!("{name} is {verdict}")))
}

/// Writes a file only if its text has changed, since each write waits for the disk.
fn write_if_changed(path: &Path, text: &str) -> std::io::Result<()> {
    if fs::read(path).is_ok_and(|old| old == text.as_bytes()) {
        return Ok(());
    }
    write_atomically(path, |out| out.write_all(text.as_bytes()))
}

impl Lessons {
    /// Takes in a game in which this version was `player`.
    fn add(&mut self, record: &Record, player: Player) {
        if let Some(forfeit) = &record.fault
            && record.forfeit_stands(player)
        {
            let of_kind = self.forfeits.entry(record.termination).or_insert_with(|| {
                ForfeitsOfKind { count: 0, first_game: record.game, first: forfeit.clone() }
            });
            of_kind.count += 1;
        }
        if let Some(ruling) = &record.ruling {
            let result = match record.result {
                Outcome::Win(winner) if winner == player => "a win",
                Outcome::Win(_) => "a loss",
                Outcome::Draw => "a draw",
            };
            self.rulings.push(format!(
                "Game {} is ruled {result}: {}",
                record.game,
                sanitise(&ruling.why)
            ));
        }
        let may_have_thrown_a_win =
            !record.termination.is_forfeit() && record.result != Outcome::Win(player);
        if may_have_thrown_a_win && self.suspects.len() < SEARCHED_GAMES {
            self.suspects.push(Suspect::new(record, player));
        }
    }
}

impl fmt::Display for Lessons {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.rulings.is_empty() {
            writeln!(f, "\n{}", self.rulings.join("\n"))?;
        }
        for (&kind, ForfeitsOfKind { count, first_game, first }) in &self.forfeits {
            writeln!(f, "\nGames forfeited ({kind}): {count}. The first was game {first_game}:")?;
            write_lines(f, "  ", &first.fault.to_string())?;
            writeln!(f, "  To mend: {}.", advice(kind))?;
        }
        if !self.blunders.is_empty() {
            writeln!(f, "\nWins that it threw away, as proved for best play:")?;
        }
        for blunder in &self.blunders {
            write!(f, "{blunder}")?;
        }
        Ok(())
    }
}

/// What the author should do about this kind of forfeit, in words that follow "To mend:".
fn advice(kind: Termination) -> &'static str {
    match kind {
        Termination::IllegalMove => {
            "answer 'bestmove' with one of the mover's holes that has beans and no '*'"
        }
        Termination::Time => {
            "keep to movetime, or to a small part of your p1time or p2time, and flush each line"
        }
        Termination::Hang => "answer every 'go' with a 'bestmove', and flush each line",
        Termination::Handshake => "start faster, and answer 'ugi' and 'isready' at once",
        Termination::Memory => "use less memory, in all its processes together",
        _ => {
            "stop it from crashing or exiting. It has no network, and writes only in its own folder and /tmp"
        }
    }
}
