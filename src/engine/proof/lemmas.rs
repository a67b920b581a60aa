//! A file of lemmas, which holds the top of a long proof. `docs/solving.md` gives the format.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};

use super::lemma::{Lemma, Promise};
use crate::engine::solver::{Bounds, Goal, Proof, Solver};
use crate::game::{Hole, Leftovers, Node, Position, Rules};
use crate::game::{named_rules, rules_line_of_results};
use crate::io::{Lock, check_writable, read_text, write_atomically};

const NAME: [&str; 2] = ["gobeta", "lemmas"];
const VERSION: u32 = 1;
/// The largest file, in MiB.
const MAX_FILE: u64 = 64;

pub(crate) struct Lemmas {
    rules: Rules,
    /// The file as it was read, comments and all, and then the lemmas that were added.
    lines: Vec<String>,
    /// Each lemma, with the number of its line.
    pub(super) all: Vec<(usize, Lemma)>,
    /// The strongest about each node, by `Promise::at`: the margin that it makes, and its place.
    strongest: HashMap<(Node, bool), (i32, usize)>,
    file: Option<File>,
}

struct File {
    path: PathBuf,
    /// The most positions that the checker may visit for one lemma.
    most_cost: u64,
    saved_lines: usize,
    _lock: Lock,
}

impl Lemmas {
    pub(crate) fn new(rules: Rules) -> Lemmas {
        let title = format!("{} {VERSION}", NAME.join(" "));
        let lines = [title].into_iter().chain(rules_line_of_results(rules)).collect();
        Lemmas { rules, lines, all: Vec::new(), strongest: HashMap::new(), file: None }
    }

    /// Reads a file, which must be for these rules.
    pub(crate) fn read(path: &Path, rules: Rules) -> anyhow::Result<Lemmas> {
        let name = path.display();
        let lines = read_text(path, MAX_FILE)?;
        let bare = lines.iter().map(|line| line.split('#').next().unwrap_or_default().trim());
        let mut bare = (1..).zip(bare).filter(|(_, line)| !line.is_empty());
        match bare.next().and_then(|(_, title)| version(title)) {
            Some(VERSION) => {}
            Some(newer) if newer > VERSION => bail!(
                "{name} holds lemmas of version {newer}, and this gobeta reads up to {VERSION}; \
                 use a newer gobeta"
            ),
            _ => bail!("{name} does not start with 'gobeta lemmas {VERSION}'; name another file"),
        }
        let mut lemmas = Lemmas::new(rules);
        let mut theirs = None;
        for (number, line) in bare {
            let place = || format!("{name}:{number}");
            match named_rules(line, Leftovers::Uncounted).with_context(place)? {
                Some(named) if theirs.is_none() && lemmas.all.is_empty() => theirs = Some(named),
                Some(_) => bail!("{}: expected one line of rules, before any lemma", place()),
                None => lemmas.index(number, line.parse().with_context(place)?),
            }
        }
        let theirs = theirs.unwrap_or(Rules::STANDARD);
        let flags = theirs.flags();
        ensure!(theirs == rules, "{name} is for other rules; give {flags}, or name another file");
        Ok(Lemmas { lines, ..lemmas })
    }

    /// Takes a file for this run to add to, with lemmas of up to `most_cost` positions each. It need
    /// not exist yet.
    pub(crate) fn open(path: &Path, rules: Rules, most_cost: u64) -> anyhow::Result<Lemmas> {
        check_writable(path)?;
        let lock = Lock::on_file(path)?;
        let is_new = path.metadata().map_or(true, |old| old.len() == 0);
        let lemmas = if is_new { Lemmas::new(rules) } else { Lemmas::read(path, rules)? };
        let saved_lines = if is_new { 0 } else { lemmas.lines.len() };
        let file = Some(File { path: path.to_owned(), most_cost, saved_lines, _lock: lock });
        Ok(Lemmas { file, ..lemmas })
    }

    pub(crate) fn positions(&self) -> Vec<Position> {
        self.all.iter().map(|(_, lemma)| lemma.position).collect()
    }

    pub(super) fn has_file(&self) -> bool {
        self.file.is_some()
    }

    /// The most positions for one new lemma. None if there is no file to add it to.
    pub(super) fn most_cost(&self) -> Option<u64> {
        self.file.as_ref().map(|file| file.most_cost)
    }

    /// A lemma from which it follows that a promise is kept from a position.
    pub(super) fn find(&self, position: &Position, promise: Promise) -> Option<&Lemma> {
        if self.all.is_empty() {
            return None;
        }
        let (key, needed) = promise.at(position);
        let &(made, place) = self.strongest.get(&key)?;
        if made >= needed { Some(&self.all[place].1) } else { None }
    }

    /// What the lemmas say of p1's final margin from a position.
    #[cfg(feature = "train")]
    pub(crate) fn bounds(&self, position: &Position) -> Bounds {
        use crate::game::Player::{P1, P2};
        let [lower, for_p2] = [P1, P2].map(|player| {
            let (key, behind) = Promise { player, margin: 0 }.at(position);
            self.strongest.get(&key).map_or(Bounds::WIDEST.lower, |(made, _)| made - behind)
        });
        Bounds { lower, upper: -for_p2 }
    }

    /// Has a solver take every lemma on trust.
    pub(super) fn assume(&self, solver: &Solver) {
        for (_, Lemma { position, promise, hole, .. }) in &self.all {
            let ((node, moves), made) = promise.at(position);
            let sure = Bounds { lower: made, ..Bounds::WIDEST };
            let (threshold, bounds) =
                if moves { (made, sure) } else { (1 - made, sure.taken_from(0)) };
            let goal = Goal::new(node, self.rules, threshold);
            let best = hole.map(Hole::offset).or(node.moves().next());
            if goal.trivial().is_none() {
                solver.assume(goal, Proof { bounds, best });
            }
        }
    }

    /// Adds a lemma, unless it follows from one that is there.
    pub(super) fn add(&mut self, lemma: Lemma) {
        if self.find(&lemma.position, lemma.promise).is_none() {
            self.lines.push(lemma.to_string());
            self.index(self.lines.len(), lemma);
        }
    }

    fn index(&mut self, line: usize, lemma: Lemma) {
        if self.find(&lemma.position, lemma.promise).is_none() {
            let (key, made) = lemma.promise.at(&lemma.position);
            self.strongest.insert(key, (made, self.all.len()));
        }
        self.all.push((line, lemma));
    }

    /// Writes the file in one step, if there is one and it lacks something.
    pub(super) fn save(&mut self) -> std::io::Result<()> {
        let lines = &self.lines;
        if let Some(file) = self.file.as_mut().filter(|file| file.saved_lines < lines.len()) {
            write_atomically(&file.path, |out| {
                for line in lines.iter() {
                    writeln!(out, "{line}")?;
                }
                Ok(())
            })?;
            file.saved_lines = lines.len();
        }
        Ok(())
    }
}

fn version(title: &str) -> Option<u32> {
    let title = title.to_ascii_lowercase();
    let words: Vec<&str> = title.split_whitespace().collect();
    let [version] = words.strip_prefix(&NAME)? else { return None };
    version.parse().ok()
}
