//! Works out the table of tolls, and tests that the file holds it.

use std::path::Path;

use super::lookup::{COUNTS, MAX_STRETCH, claim_digit, full_digit};

const REMAKE: &str = "GOBETA_BLESS=1 cargo test --lib toll::make";
/// What a bean that falls into a claim costs.
const FALL: u8 = 2;
const UNKNOWN: u8 = u8::MAX;

/// The digit of each hole, by its distance from the claim. Place 0 is the claim's, and is unused.
#[derive(Clone, Copy)]
struct Digits {
    digits: [usize; MAX_STRETCH + 1],
    length: usize,
}

impl Digits {
    /// The stretch of this `length` that has this `number`.
    fn of(number: usize, length: usize) -> Digits {
        let mut digits = [0; MAX_STRETCH + 1];
        for distance in 1..=length {
            digits[distance] = number % COUNTS[distance] / COUNTS[distance - 1];
        }
        Digits { digits, length }
    }

    /// The stretch's place among those of its length.
    fn number(&self) -> usize {
        (1..=self.length).map(|distance| self.digits[distance] * COUNTS[distance - 1]).sum()
    }

    fn is_claimed(&self, distance: usize) -> bool {
        distance == 0 || self.digits[distance] == claim_digit(distance)
    }

    fn beans(&self, distance: usize) -> usize {
        if self.is_claimed(distance) { 0 } else { self.digits[distance] }
    }

    /// The same stretch, with another digit for one hole.
    fn with(mut self, distance: usize, digit: usize) -> Digits {
        self.digits[distance] = digit;
        self
    }

    /// The stretch's toll, going by the `tolls` that are known so far: the cheapest of ending the
    /// game here, letting a lap come in, and lifting a hole.
    fn least_cost(self, passing: bool, tolls: &[u8]) -> u8 {
        let beans: usize = (1..=self.length).map(|distance| self.beans(distance)).sum();
        let mut least = if passing && beans > 0 { UNKNOWN } else { beans as u8 };
        let outside = self.length + 1;
        for hand in 1..=outside {
            least = least.min(self.cost_of_sowing(outside, hand, tolls));
        }
        for distance in (1..=self.length).filter(|&distance| self.beans(distance) > 0) {
            least = least.min(self.cost_of_lifting(distance, tolls));
        }
        least
    }

    /// The least cost of lifting a hole and sowing its beans, and of all after that.
    fn cost_of_lifting(self, distance: usize, tolls: &[u8]) -> u8 {
        self.with(distance, 0).cost_of_sowing(distance, self.beans(distance), tolls)
    }

    /// The least cost of a lap of `hand` beans that starts after the hole `from`, and of all after it.
    fn cost_of_sowing(mut self, from: usize, hand: usize, tolls: &[u8]) -> u8 {
        let last = from.saturating_sub(hand);
        let mut fallen = 0;
        for distance in last..from {
            if self.is_claimed(distance) {
                fallen += FALL;
            } else {
                self.digits[distance] = full_digit(distance).min(self.digits[distance] + 1);
            }
        }
        let beans = self.beans(last);
        if beans <= 1 {
            return tolls[self.number()].saturating_add(fallen);
        }
        let mut rest = self.cost_of_lifting(last, tolls);
        // Four beans can make a claim, and a full digit stands for any larger count too.
        let may_be_four = beans == 4 || (beans < 4 && beans == full_digit(last));
        if may_be_four {
            let claimed = self.with(last, claim_digit(last));
            rest = rest.min(tolls[claimed.number()].saturating_add(4 * FALL));
        }
        rest.saturating_add(fallen)
    }
}

/// The tolls of the stretches of one length. Each pass lowers them, until none can be lowered.
fn tolls_of(length: usize, passing: bool) -> Vec<u8> {
    let mut tolls = vec![UNKNOWN; COUNTS[length]];
    loop {
        let before = tolls.clone();
        for number in 0..tolls.len() {
            tolls[number] = Digits::of(number, length).least_cost(passing, &tolls);
        }
        if tolls == before {
            return tolls;
        }
    }
}

#[test]
fn the_file_holds_the_tolls() {
    let mut table = Vec::new();
    for passing in [false, true] {
        for length in 0..=MAX_STRETCH {
            table.extend(tolls_of(length, passing));
        }
    }
    assert!(!table.contains(&UNKNOWN));
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/engine/solver/toll/tolls.bin");
    if std::env::var_os("GOBETA_BLESS").is_some() {
        std::fs::write(&path, &table).unwrap();
    }
    assert!(std::fs::read(path).unwrap() == table, "tolls.bin is out of date; run {REMAKE}");
}
