//! One game between two engines that are ready: each move is checked, timed and recorded.

use super::adjudicator::Adjudicator;
use crate::client::{Client, Clocks};
use crate::io::Stop;
use crate::records::{Forfeit, Record, Termination};
use crate::rules::{Game, Player, Turn};

pub(super) const PLAYERS: [Player; 2] = [Player::P1, Player::P2];

/// Plays until the result is in the record, or until `over` is set.
pub(super) fn play_game(
    mut clients: [&mut Client; 2],
    record: &mut Record,
    adjudicator: Option<&Adjudicator>,
    over: &Stop,
) {
    let mut game = Game::new(record.rules, record.fen);
    let mut clocks = Clocks::new(clients.each_ref().map(|client| &client.entry));
    let mut forfeit = None;
    while forfeit.is_none() && !over.is_set() {
        if let Some(outcome) = game.outcome() {
            record.result = outcome;
            break;
        }
        let position = game.position();
        if let Some((outcome, bounds)) = adjudicator.and_then(|it| it.prove(&position)) {
            (record.result, record.proof) = (outcome, Some(bounds));
            record.termination = Termination::Adjudicated;
            break;
        }
        let (mover, is_pick) = (position.mover(), matches!(position.turn(), Turn::SecondPick(_)));
        let client = &mut clients[mover.index()];
        record.pick_shown |= is_pick && client.entry.show_pick;
        match client.play(&mut game, &mut clocks) {
            Ok(answer) => record.push(answer),
            Err(fault) => {
                let mut lost = Forfeit::new(mover, fault, true);
                if is_pick && !client.entry.show_pick && !client.entry.simple {
                    lost.detail += "; if it cannot read the sealed pick '?', give it show-pick";
                }
                forfeit = Some(lost);
            }
        }
    }
    // An engine may have gone over its limit since its last move, and so before the other's fault.
    let offender = forfeit.as_ref().map(|it| it.player);
    let mut waiting = PLAYERS.into_iter().filter(|&player| Some(player) != offender);
    let excess = waiting.find_map(|player| {
        Some(Forfeit::new(player, clients[player.index()].check_memory().err()?, true))
    });
    record.score = game.score();
    excess.or(forfeit).into_iter().for_each(|forfeit| record.forfeit(forfeit));
}
