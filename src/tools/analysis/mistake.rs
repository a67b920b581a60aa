//! A move that cost something: how much of the game's point, in which phase, and of what kind.

use serde::Serialize;

use super::review::Annotation;
use crate::engine::eval::BEAN;
use crate::game::{Hole, Node, Position, Rules};

/// A move is a mistake if it costs this much of a point, or this many beans.
const LEAST_POINTS: f64 = 0.1;
const LEAST_BEANS: i32 = 3;
/// An estimated lead of this many beans is worth 73% of the point. The search's own chances are
/// far sharper, and would turn the noise of a quick search into lost games.
const SCALE: f64 = 2.0;
/// The ending begins when a third of the beans are still live.
const ENDING: i32 = 18;

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Phase {
    Race,
    Middle,
    Ending,
}

/// A move has the first kind that fits it.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Kind {
    Time,
    Forfeit,
    Pick,
    MissedClaim,
    WrongClaim,
    AllowedClaim,
    LostBeans,
    Other,
}

#[derive(Serialize)]
pub(super) struct Mistake {
    pub(super) game: u64,
    #[serde(flatten)]
    pub(super) annotation: Annotation,
    /// What it took from the mover's expected result, of which a win is 1.
    pub(super) points: f64,
    pub(super) phase: Phase,
    pub(super) kind: Kind,
}

impl Mistake {
    /// `None` if the move cost too little to tell from the search's noise.
    pub(super) fn of(game: u64, rules: Rules, annotation: &Annotation) -> Option<Mistake> {
        let Annotation { fen, score, best_score, cost, exact, .. } = *annotation;
        let points = worth(&fen, (best_score, exact)) - worth(&fen, (score, exact));
        if points < LEAST_POINTS && cost < LEAST_BEANS * BEAN {
            return None;
        }
        Some(Mistake {
            game,
            annotation: *annotation,
            points,
            phase: Phase::of(&fen),
            kind: Kind::of(rules, annotation),
        })
    }

    pub(super) fn weight(&self) -> (i32, i32) {
        weight(self.points, self.annotation.cost)
    }
}

/// Orders mistakes by the points as they are shown, and then by the beans.
pub(super) fn weight(points: f64, cost: i32) -> (i32, i32) {
    ((points * 10.0).round() as i32, cost)
}

/// The mover's expected result, from a score and whether it is proved.
pub(super) fn worth(position: &Position, (score, exact): (i32, bool)) -> f64 {
    // A race's exact score is an average over the picks, and settles no result.
    if exact && !position.is_race() {
        return f64::from(score.signum() + 1) / 2.0;
    }
    1.0 / (1.0 + libm::exp(-f64::from(score) / f64::from(BEAN) / SCALE))
}

impl Phase {
    pub(super) const ALL: [Phase; 3] = [Phase::Race, Phase::Middle, Phase::Ending];

    pub(super) fn of(position: &Position) -> Phase {
        if position.is_race() {
            Phase::Race
        } else if Node::new(position).0.live() > ENDING {
            Phase::Middle
        } else {
            Phase::Ending
        }
    }

    pub(super) fn words(self) -> &'static str {
        ["The race", "The middle", "The ending"][self as usize]
    }
}

impl Kind {
    pub(super) const ALL: [Kind; 8] = {
        use Kind::*;
        [Time, Forfeit, Pick, MissedClaim, WrongClaim, AllowedClaim, LostBeans, Other]
    };

    /// By what the best move does at once, and the played one does not.
    fn of(rules: Rules, annotation: &Annotation) -> Kind {
        let Annotation { fen, player, hole, best, .. } = *annotation;
        if fen.is_race() {
            return Kind::Pick;
        }
        let after = |from: &Position, hole: Hole| rules.play(from, hole.into()).unwrap_or(*from);
        let claims = |from: &Position, hole| {
            let to = after(from, hole);
            Hole::all().any(|it| from.claimant(it) != to.claimant(it))
        };
        let allows = |hole| {
            let to = after(&fen, hole);
            to.mover() != player && to.moves().any(|reply| claims(&to, reply))
        };
        let lead = |hole| {
            let to = after(&fen, hole);
            let beans = |it| i32::from(to.beans(it));
            let signed = |it| Some(if to.claimant(it)? == player { beans(it) } else { -beans(it) });
            Hole::all().filter_map(signed).sum::<i32>()
        };
        match (claims(&fen, hole), claims(&fen, best)) {
            (false, true) => Kind::MissedClaim,
            (true, _) => Kind::WrongClaim,
            _ if allows(hole) && !allows(best) => Kind::AllowedClaim,
            _ if lead(hole) < lead(best) => Kind::LostBeans,
            _ => Kind::Other,
        }
    }

    pub(super) fn words(self) -> &'static str {
        match self {
            Kind::Time => "Lost on time",
            Kind::Forfeit => "Forfeited",
            Kind::Pick => "Made a poor pick",
            Kind::MissedClaim => "Missed a claim",
            Kind::WrongClaim => "Made a poor claim",
            Kind::AllowedClaim => "Allowed a claim",
            Kind::LostBeans => "Gave up beans at once",
            Kind::Other => "Other, deeper mistakes",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mistake_is_named_by_what_the_better_move_does_at_once() {
        let kind = |fen: &str, holes: [u8; 2]| {
            let fen = fen.parse().unwrap();
            let [hole, best] = holes.map(|it| Hole::new(it).unwrap());
            let player = crate::Player::P1;
            let score = -100;
            let best_score = 100;
            let cost = 200;
            let annotation = Annotation {
                number: 1,
                player,
                fen,
                hole,
                score,
                best,
                best_score,
                cost,
                exact: true,
            };
            let mistake = Mistake::of(1, Rules::default(), &annotation).unwrap();
            assert_eq!(mistake.points, 1.0);
            mistake.kind.words()
        };
        let claim = "1,0,0,0,0,0,0,0,1/3,0,0,0,0,0,0,0,1 p1 9";
        assert_eq!(
            [[1, 9], [9, 1]].map(|it| kind(claim, it)),
            ["Missed a claim", "Made a poor claim"]
        );
        let threat = "3,0,0,0,0,1,0,0,0/0,0,0,0,0,0,0,0,1 p1 9";
        assert_eq!(kind(threat, [6, 1]), "Allowed a claim");
        let gift = "1,4*,0,0,0,1,0,0,0/1,0,0,0,0,0,0,0,0 p1 9";
        assert_eq!(
            [[1, 6], [6, 1]].map(|it| kind(gift, it)),
            ["Gave up beans at once", "Other, deeper mistakes"]
        );
    }
}
