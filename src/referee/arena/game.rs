//! One game between two engines that are ready: each move is checked, timed and recorded.

use super::adjudicator::Adjudicator;
use crate::game::{Game, Player, Turn};
use crate::io::Stop;
use crate::referee::client::{Client, Clocks};
use crate::referee::records::{Forfeit, Record, Termination};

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
        if let Some(adjudicator) = adjudicator
            && let Some(adjudication) = adjudicator.prove(&position)
        {
            record.result = adjudication.outcome;
            record.proof = Some(adjudication.bounds);
            record.termination = Termination::Adjudicated;
            break;
        }
        let client = &mut clients[position.mover().index()];
        forfeit = play_move(client, &mut game, &mut clocks, record).err();
    }
    record.score = game.score();
    // An engine may have gone over its limit since its last move, and so before the other's fault.
    // So a memory limit that was passed takes the place of that fault.
    let offender = forfeit.as_ref().map(|forfeit| forfeit.player);
    for player in Player::BOTH {
        if Some(player) != offender
            && let Err(fault) = clients[player.index()].check_memory()
        {
            forfeit = Some(Box::new(Forfeit::in_play(player, fault)));
            break;
        }
    }
    if let Some(forfeit) = forfeit {
        record.forfeit(*forfeit);
    }
}

/// Has the mover's engine make one move, and records it. An error is that engine's forfeit.
fn play_move(
    client: &mut Client,
    game: &mut Game,
    clocks: &mut Clocks,
    record: &mut Record,
) -> Result<(), Box<Forfeit>> {
    let position = game.position();
    let is_second_pick = matches!(position.turn(), Turn::SecondPick(_));
    if is_second_pick && client.entry.show_pick {
        record.pick_shown = true;
    }
    match client.play(game, clocks) {
        Ok(answer) => {
            record.push(answer);
            Ok(())
        }
        Err(fault) => {
            let mut forfeit = Forfeit::in_play(position.mover(), fault);
            if is_second_pick && !client.entry.show_pick && !client.entry.simple {
                forfeit.detail += "; if it cannot read the sealed pick '?', give it show-pick";
            }
            Err(Box::new(forfeit))
        }
    }
}
