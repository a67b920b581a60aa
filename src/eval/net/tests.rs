use rand::{Rng, RngCore, SeedableRng};

use super::inputs::Inputs;
use super::weights::{BEAN, Net, Weights};
use crate::eval::Simd;
use crate::rules::{Children, Node, Position, Rules, Start};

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

#[test]
fn the_vector_paths_give_the_same_bits_as_the_scalar_one() {
    let mut rng = rand_pcg::Pcg64::seed_from_u64(1);
    // Noise for weights reaches every overflow and every clip.
    let mut noise: Box<Weights> = bytemuck::zeroed_box();
    rng.fill_bytes(bytemuck::bytes_of_mut(&mut *noise));
    noise.hidden_biases.iter_mut().for_each(|bias| *bias >>= 16);
    // Training never makes this weight, the only one whose sums could saturate.
    noise
        .hidden_weights
        .as_flattened_mut()
        .as_flattened_mut()
        .iter_mut()
        .for_each(|w| *w = (*w).max(-127));
    for inputs in random_inputs(&mut rng) {
        for net in Net::built_in(Rules::STANDARD).phases.iter().chain([&*noise]) {
            for simd in Simd::to_compare() {
                assert_eq!(net.run(simd, &inputs), net.run(Simd::SCALAR, &inputs), "{simd}");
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

#[test]
fn each_setting_has_a_net_of_its_own() {
    let [a, b, c] = [Rules::STANDARD, Rules::OWNER, Rules::STANDARD.with_passing(true)]
        .map(|rules| Net::built_in(rules).bytes());
    assert!(a != b && b != c && c != a);
}

#[test]
fn the_net_knows_what_a_lone_claim_is_worth() {
    let value = |fen: &str| {
        let ((node, _), mut children) = (Node::new(&fen.parse().unwrap()), Children::new());
        node.expand(&mut children);
        Net::built_in(Rules::STANDARD).evaluate(node, &children).estimate.value
    };
    assert!(value("1,1,2,1,2,0,0,0,0/2,1,1,2,1,2,2,1,20* p1") > 5 * BEAN);
    assert!(value("2,1,1,2,1,2,2,1,20*/1,1,2,1,2,0,0,0,0 p1") < -5 * BEAN);
}

#[test]
fn the_live_beans_choose_the_phase_unless_there_is_only_one() {
    let net = Net::built_in(Rules::STANDARD);
    assert_eq!([0, 16, 17, 28, 29, 54].map(|live| net.phase(live)), [0, 0, 1, 1, 2, 2]);
    assert_eq!(Net { phases: net.phases[..1].into() }.phase(54), 0);
}
