//! The rules one bean at a time, as `docs/rules.md` words them. It shares no code with the crate.
//!
//! Holes are numbered from 0 here, and players are 0 and 1.

#[derive(Clone, Debug)]
pub struct Game {
    pub beans: [u32; 18],
    pub claimed: [bool; 18],
    pub mover: usize,
    pub played: u32,
}

fn side(hole: usize) -> usize {
    hole / 9
}

impl Game {
    pub fn moves(&self) -> Vec<usize> {
        if self.played >= 200 && !self.claimed.contains(&true) {
            return Vec::new();
        }
        let open = |&hole: &usize| self.beans[hole] > 0 && !self.claimed[hole];
        (0..18).filter(|&hole| side(hole) == self.mover).filter(open).collect()
    }

    pub fn play(&mut self, mut hole: usize) {
        for _lap in 0..1000 {
            for _bean in 0..std::mem::take(&mut self.beans[hole]) {
                hole = (hole + 1) % 18;
                self.beans[hole] += 1;
            }
            if self.beans[hole] == 4 && side(hole) != self.mover {
                self.claimed[hole] = true;
            }
            if self.beans[hole] == 1 || self.claimed[hole] {
                break;
            }
        }
        self.mover = 1 - self.mover;
        self.played += 1;
    }

    /// Runs a race, and returns the tick at which each hand stopped.
    pub fn race(&mut self, picks: [usize; 2]) -> [u32; 2] {
        let mut hands = picks.map(|pick| std::mem::take(&mut self.beans[pick]));
        let (mut laps, mut ticks) = ([0; 2], [0; 2]);
        while hands != [0, 0] {
            for player in [0, 1] {
                if hands[player] == 0 {
                    continue;
                }
                ticks[player] += 1;
                let hole = (picks[player] + ticks[player] as usize) % 18;
                hands[player] -= 1;
                self.beans[hole] += 1;
                if hands[player] == 0 {
                    laps[player] += 1;
                    if self.beans[hole] > 1 && laps[player] < 1000 {
                        hands[player] = std::mem::take(&mut self.beans[hole]);
                    }
                }
            }
        }
        self.mover = usize::from(ticks[1] < ticks[0]);
        ticks
    }

    pub fn score(&self, leftovers_count: bool) -> [u32; 2] {
        let mut score = [0; 2];
        for hole in 0..18 {
            if self.claimed[hole] {
                score[1 - side(hole)] += self.beans[hole];
            } else if leftovers_count && self.moves().is_empty() {
                score[side(hole)] += self.beans[hole];
            }
        }
        score
    }

    pub fn board(&self) -> String {
        let hole =
            |at: usize| format!("{}{}", self.beans[at], if self.claimed[at] { "*" } else { "" });
        let holes: Vec<String> = (0..18).map(hole).collect();
        format!("{}/{}", holes[..9].join(","), holes[9..].join(","))
    }

    pub fn text(&self) -> String {
        format!("{} p{} {}", self.board(), self.mover + 1, self.played)
    }
}
