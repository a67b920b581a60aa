// What page_results.rs gives the script. A figure that is a string is printed as it is.

/** A rating and its margin, for drawing only. */
type Interval = [elo: number, margin: number];

interface Cell {
  score: string;
  /** Wins, draws and losses. */
  results: number[];
}

interface Version {
  number: number;
  games: number;
  elo: string;
  interval: Interval | null;
  isPresent: boolean;
}

/** An entrant's or a reference's row. */
interface Row extends Cell {
  name: string;
  rank: number | null;
  status: string | null;
  reached: string | null;
  points: string;
  buchholz: string;
  elo: string;
  interval: Interval | null;
  group: number | null;
  games: number;
  forfeits: number;
  versions: Version[];
  /** Against each reference. */
  marks: (Cell | null)[];
  /** Against each row of the crosstable, if it is one of them. */
  against?: (Cell | null)[];
}

interface Meeting {
  engine: string;
  opponent: string | null;
  points: number[];
  games_left: number;
  tiebreak_pairs: number;
  beans: number;
  winner: string | null;
  decided_by: string | null;
  /** Its place in its round of a bracket. */
  tie?: number;
  game_range?: [first: number, last: number];
}

interface Stage {
  format: string;
  seeds: string[];
  /** Those that have begun. */
  rounds: Meeting[][];
  /** Of all that are planned. */
  round_names: string[];
  is_bracket: boolean;
}

interface Ruling {
  game: number;
  p1: string;
  p2: string;
  result: string;
  original: string;
  why: string;
}

interface Results {
  title: string | null;
  duel: [string, string] | null;
  headline: ({ words: string } | { name: string })[];
  noVerdict: string | null;
  test: { line: string; hypotheses: string; bounds: number[] } | null;
  state: {
    isOver: boolean;
    isPlanExact: boolean;
    isRated: boolean;
    isFitted: boolean;
    keepsGames: boolean;
    showsReached: boolean;
    showsStagePoints: boolean;
    showsBuchholz: boolean;
  };
  notes: Record<"roster" | "leftOut" | "cautions" | "method" | "test", string[]>;
  isPadded: boolean;
  games: number;
  planned: { games: number; left: number } | null;
  /** p1's wins, the draws and p2's wins, and each side's score. */
  sides: { results: number[]; scores: string[] };
  endings: { ending: string; games: number; share: string }[];
  forfeitedGames: number;
  picksShown: number;
  rulings: Ruling[];
  /** From first place to last. */
  standings: Row[];
  references: Row[];
  anchor: { elo: number } | null;
  hasGroups: boolean;
  pairings: number;
  stages: Stage[];
}
