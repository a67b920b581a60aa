//! The flags of `gobeta solve`.

use std::path::PathBuf;

use clap::value_parser;

use crate::game::Start;
use crate::io::Shard;
use crate::referee::settings::{MAX_MILLIS, RulesFlags};

const AFTER_HELP: &str = "\
Examples:
  gobeta solve '0,1,17*,9*,0,1,0,0,1/20*,1,0,1,0,0,1,0,2 p2 31'
  gobeta solve --wdl --verify --start alternating startpos
  gobeta solve --at-least -5 --verify --lemmas my.lemmas startpos moves 9 18
  gobeta solve --verify --lemmas my.lemmas --sample 10
  gobeta solve --json --movetime 5000 --file positions.txt
  parallel gobeta solve --file hard.txt --shard {}/8 --checkpoint part{}.ckpt ::: $(seq 8)
  gobeta solve --file hard.txt --merge part*.ckpt

Exit codes: 0 solved, 2 an error, 3 unsolved (a limit ran out, or Ctrl-C), 130 Ctrl-C twice.";

/// Prove a position's final margin under best play, with a best move and a line
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub(crate) struct SolveArgs {
    /// A position or 'startpos', which 'moves ...' may follow. A race gives its value and its table
    #[arg(value_name = "FEN", required_unless_present_any = ["file", "merge", "lemmas"], conflicts_with = "file")]
    pub(super) position: Vec<String>,

    /// Solve the position on each line of this file, of at most 16 MiB
    #[arg(long, value_name = "FILE")]
    pub(super) file: Option<PathBuf>,

    /// Prove only win, draw or loss, which is far quicker
    #[arg(long)]
    pub(super) wdl: bool,

    /// Prove only whether p1's margin is at least this
    #[arg(long, value_name = "MARGIN", allow_negative_numbers = true, conflicts_with_all = ["wdl", "at_most"], value_parser = value_parser!(i32).range(-54..=54))]
    pub(super) at_least: Option<i32>,

    /// Prove only whether p1's margin is at most this
    #[arg(long, value_name = "MARGIN", allow_negative_numbers = true, conflicts_with = "wdl", value_parser = value_parser!(i32).range(-54..=54))]
    pub(super) at_most: Option<i32>,

    /// In a race, solve every pair of picks, and not only the pairs that the race's value depends on
    #[arg(long)]
    pub(super) all_cells: bool,

    /// Print a line of JSON for each position
    #[arg(long)]
    pub(super) json: bool,

    #[command(flatten)]
    pub(super) rules: RulesFlags,

    /// What 'startpos' means: simultaneous or alternating
    #[arg(long, default_value_t)]
    pub(super) start: Start,

    /// Threads that share the work on each position
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..=256))]
    pub(super) threads: u16,

    /// The most memory for the solver's tables, its endgame tables among them. Each thread takes up
    /// to 8 MiB more
    #[arg(long, value_name = "MIB", default_value_t = 256, value_parser = value_parser!(u64).range(1..=1 << 24))]
    pub(super) hash: u64,

    /// Give up on a position after this many milliseconds
    #[arg(long, value_name = "MS", value_parser = value_parser!(u64).range(..=MAX_MILLIS))]
    pub(super) movetime: Option<u64>,

    /// Give up on a position after about this many nodes
    #[arg(long, value_name = "N")]
    pub(super) nodes: Option<u64>,

    /// Have a second, simple checker confirm each proof. The checker may take half as much
    /// memory again as --hash, and --movetime and --nodes do not limit it
    #[arg(long)]
    pub(super) verify: bool,

    /// Save the work to this file as it goes, and resume from it if it exists
    #[arg(long, value_name = "FILE")]
    pub(super) checkpoint: Option<PathBuf>,

    /// The time between two saves
    #[arg(long, value_name = "MS", default_value_t = 60_000, requires = "checkpoint", value_parser = value_parser!(u64).range(1..=MAX_MILLIS))]
    pub(super) checkpoint_every: u64,

    /// Do only part I of N of the work, and leave it in --checkpoint for --merge. When lemmas
    /// are checked again, check only part I of them
    #[arg(long, value_name = "I/N")]
    pub(super) shard: Option<Shard>,

    /// Take in these checkpoints of shards, and finish whatever they left
    #[arg(long, value_name = "FILE", num_args = 1..)]
    pub(super) merge: Vec<PathBuf>,

    /// Take the lemmas in this file as proved. With --verify and a position, add the top of the
    /// proof to the file. With --verify and no position, check the file's lemmas again
    #[arg(long, value_name = "FILE")]
    pub(super) lemmas: Option<PathBuf>,

    /// The most positions that the checker visits for one lemma. This limits the lemmas that are
    /// added [default: 30000000], or the lemmas that are checked again. The top of a proof costs 0
    #[arg(long, value_name = "N", requires_all = ["lemmas", "verify"])]
    pub(super) lemma_cost: Option<u64>,

    /// Check again only the lemma on this line of the file
    #[arg(long, value_name = "LINE", requires_all = ["lemmas", "verify"], conflicts_with_all = ["position", "file"])]
    pub(super) lemma: Option<usize>,

    /// Check again only the top of each proof, and this many of the other lemmas
    #[arg(long, value_name = "N", requires_all = ["lemmas", "verify"], conflicts_with_all = ["position", "file"])]
    pub(super) sample: Option<usize>,

    /// The seed by which --sample draws its lemmas
    #[arg(long, value_name = "N", default_value_t = 1, requires = "sample")]
    pub(super) seed: u64,
}
