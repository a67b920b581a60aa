//! Contests for the tests of the page. Their entries are shell scripts that play a fixed hole.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use crate::common::{Ran, gobeta};

pub const FIRST_HOLE: &str = "echo bestmove ${holes%% *}";
pub const LAST_HOLE: &str = "echo bestmove ${holes##* }";

pub struct Cup(pub PathBuf);

impl Cup {
    pub fn new(folder: &Path, name: &str) -> Cup {
        let cup = Cup(folder.join(name));
        fs::create_dir_all(cup.0.join("entries")).unwrap();
        cup
    }

    pub fn write(&self, file: &str, text: &str) {
        fs::write(self.0.join(file), text).unwrap();
    }

    /// Enters a bot, or a new version of it, that answers `go` with this code.
    pub fn enter(&self, name: &str, answer: &str) {
        fs::create_dir_all(self.0.join("entries").join(name)).unwrap();
        let bot = format!(
            "while read -r command rest; do
               holes=${{rest##*searchmoves }}
               case $command in
                 ugi) echo ugiok ;;
                 isready) echo readyok ;;
                 go) {answer} ;;
                 quit) exit ;;
               esac
             done"
        );
        self.write(&format!("entries/{name}/bot.sh"), &bot);
        self.write(&format!("entries/{name}/entry.toml"), "command = 'exec sh bot.sh'");
    }

    pub fn command(&self, flags: &str) -> Command {
        let mut command = gobeta();
        command.arg("contest").arg(&self.0);
        command.args("--trust --depth 1 --handshake 60000 --concurrency 1".split(' '));
        command.args(flags.split_whitespace());
        command
    }

    #[track_caller]
    pub fn play(&self, flags: &str) {
        Ran::of(&mut self.command(flags)).assert(0, &[]);
    }

    /// Leaves it as if it had been stopped after so many games.
    pub fn rewind(&self, games: usize) {
        let read = |file| fs::read_to_string(self.0.join(file)).unwrap();
        let kept = String::from_iter(read("games.jsonl").split_inclusive('\n').take(games));
        self.write("games.jsonl", &kept);
        let mut manifest: Value = serde_json::from_str(&read("match.json")).unwrap();
        manifest["decisions"].as_object_mut().unwrap().remove("end");
        self.write("match.json", &manifest.to_string());
    }

    pub fn page(&self) -> PathBuf {
        self.0.join("public/index.html")
    }
}
