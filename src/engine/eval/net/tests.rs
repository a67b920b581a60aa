use bytemuck::{cast_slice_mut, zeroed_vec};
use rand::{Rng, RngCore, SeedableRng};

use super::inputs::Inputs;
use super::weights::{BEAN, BUCKETS, Body, Net, PHASES, RULE_SETS, Rows, Weight, bucket, phase};
use crate::engine::eval::Simd;
use crate::game::{Children, Node, Position, Rules, Start};

/// The inputs of every position of some random games.
fn random_inputs(rng: &mut impl Rng) -> Vec<Inputs> {
    let mut all = Vec::new();
    for _ in 0..20 {
        let (mut node, _) = Node::new(&Position::start(Start::Alternating));
        while node.ending(Rules::STANDARD).is_none() {
            let mut children = Children::new();
            node.expand(&mut children);
            all.push(Inputs::new(node, &children));
            node = children[rng.random_range(0..children.len())].node;
        }
    }
    all
}

fn noisy_rows<W: Weight>(rng: &mut impl RngCore) -> Vec<Rows<W>> {
    let mut rows = zeroed_vec(PHASES);
    rng.fill_bytes(cast_slice_mut(&mut rows));
    rows
}

#[test]
fn the_vector_paths_give_the_same_bits_as_the_scalar_one() {
    let mut rng = rand_pcg::Pcg64::seed_from_u64(1);
    // Noise for weights reaches every overflow and every clip.
    let mut heads = Net::built_in().heads.to_vec();
    rng.fill_bytes(cast_slice_mut(&mut heads));
    for head in heads.as_flattened_mut() {
        for bias in head.hidden_biases.iter_mut() {
            *bias >>= 16;
        }
        // Training never makes this weight, the only one whose sums could saturate.
        let weights = head.hidden_weights.as_flattened_mut().as_flattened_mut();
        for weight in weights.iter_mut() {
            *weight = (*weight).max(-127);
        }
    }
    let bodies = [Body::Bytes(noisy_rows(&mut rng).into()), Body::Words(noisy_rows(&mut rng))];
    let [bytes, words] = bodies.map(|body| Net { body, heads: heads.clone().into() });
    for (count, inputs) in random_inputs(&mut rng).iter().enumerate() {
        for net in [Net::built_in(), &bytes, &words] {
            let run = |simd| net.run(simd, RULE_SETS[count % 3], count % BUCKETS, inputs);
            for simd in Simd::to_compare() {
                assert_eq!(run(simd), run(Simd::SCALAR), "{simd}");
            }
        }
    }
}

#[test]
fn a_hole_with_a_few_beans_is_told_of_the_next_claim_round_the_board() {
    let ahead = |fen: &str| -> Vec<usize> {
        let inputs = Inputs::new(Node::new(&fen.parse().unwrap()).0, &[]);
        inputs.iter().map(|input| input / super::inputs::BLOCK).collect()
    };
    let expected = [[2; 2].as_slice(), &[11; 9], &[2; 7]].concat();
    assert_eq!(ahead("1,2,4*,3,4,5,6,1,1/1,1,4*,1,1,1,1,1,1 p1"), expected);
    assert_eq!(ahead("1,1,1,1,1,1,1,1,1/1,1,1,1,1,1,1,1,4* p1"), [17; 18]);
    assert_eq!(ahead("3,3,3,3,3,3,3,3,3/3,3,3,3,3,3,3,3,3 p1"), [18; 18]);
}

fn value(fen: &str, rules: Rules) -> i32 {
    let (node, _) = Node::new(&fen.parse().unwrap());
    let mut children = Children::new();
    node.expand(&mut children);
    Net::built_in().evaluate(rules, node, &children).estimate.value
}

#[test]
fn the_net_knows_what_a_lone_claim_is_worth() {
    assert!(value("1,1,2,1,2,0,0,0,0/2,1,1,2,1,2,2,1,20* p1", Rules::STANDARD) > 5 * BEAN);
    assert!(value("2,1,1,2,1,2,2,1,20*/1,1,2,1,2,0,0,0,0 p1", Rules::STANDARD) < -5 * BEAN);
}

#[test]
fn the_net_knows_what_becomes_of_leftovers_under_each_rule() {
    // p2 is stuck after any move, so p1's beans are lost, or his, or bound for p2's claim.
    let [uncounted, owner, passing] =
        RULE_SETS.map(|rules| value("1,0,1,0,0,14*,0,0,22*/0,0,0,16*,0,0,0,0,0 p1", rules));
    assert!(
        owner > uncounted + BEAN && uncounted > passing + BEAN,
        "{uncounted} {owner} {passing}"
    );
}

#[test]
fn the_live_beans_choose_the_phase() {
    assert_eq!([0, 16, 17, 28, 29, 54].map(|live| phase(bucket(live))), [0, 0, 1, 1, 2, 2]);
}
