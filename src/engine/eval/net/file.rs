//! A net as a file: a header line, each phase's rows, and the heads, little-endian.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, ensure};
use bytemuck::{Zeroable, must_cast, pod_collect_to_vec};

use super::weights::{BUCKETS, Body, Head, Net, PHASES, RULE_SETS, Rows, WIDTH, phase};

const HEADER: &[u8] = b"gobeta net 4\n";
const BODY: usize = PHASES * size_of::<Rows<i8>>();
const HEADS: usize = BUCKETS * RULE_SETS.len() * size_of::<Head>();

/// In formats 1 to 3, a phase is rows of 16 bits and one head without its biases.
const OLD_PHASE: usize = size_of::<Rows<i16>>() + size_of::<Head>() - size_of::<[i16; WIDTH]>();

/// Each header, with the bytes that follow it.
const FORMATS: [(&[u8], usize); 5] = [
    (b"gobeta net 1\n", OLD_PHASE),
    (b"gobeta net 2 passing\n", OLD_PHASE),
    (b"gobeta net 3\n", PHASES * OLD_PHASE),
    (b"gobeta net 3 passing\n", PHASES * OLD_PHASE),
    (HEADER, BODY + HEADS),
];

#[cfg(target_endian = "big")]
compile_error!("gobeta's net needs a little-endian processor");

/// The body of a file that is compiled in.
pub(super) const fn decode_body(file: &[u8]) -> [Rows<i8>; PHASES] {
    match file.split_at(HEADER.len()).1.split_first_chunk::<BODY>() {
        Some((body, heads)) if heads.len() == HEADS => must_cast(*body),
        _ => panic!("the built-in net has the wrong size"),
    }
}

/// The heads of a file that is compiled in.
pub(super) const fn decode_heads(file: &[u8]) -> [[Head; RULE_SETS.len()]; BUCKETS] {
    must_cast(*file.last_chunk::<HEADS>().expect("the built-in net should have heads"))
}

impl Net {
    pub(crate) fn load(path: &Path) -> anyhow::Result<Net> {
        let name = path.display();
        let mut file = Vec::new();
        // A pipe or a device might never answer.
        let is_file = path.metadata().with_context(|| format!("cannot read {name}"))?.is_file();
        ensure!(is_file, "{name} is not a net: expected a plain file");
        let most = (PHASES + 1) * OLD_PHASE;
        let read =
            File::open(path).and_then(|source| source.take(most as u64).read_to_end(&mut file));
        read.with_context(|| format!("cannot read {name}"))?;
        let found =
            FORMATS.iter().find_map(|&(header, size)| Some((file.strip_prefix(header)?, size)));
        let (weights, size) =
            found.with_context(|| format!("{name} is not a net of format 1 to 4"))?;
        let fault = if weights.len() < size { "cut short" } else { "too long" };
        ensure!(
            weights.len() == size,
            "{name} is not a net: it is {fault}, as its format has {size} bytes of weights"
        );
        if !file.starts_with(HEADER) {
            return Ok(Net::from_old_phases(weights));
        }
        let (body, heads) = weights.split_at(BODY);
        Ok(Net {
            body: Body::Bytes(pod_collect_to_vec(body).into()),
            heads: pod_collect_to_vec(heads).into(),
        })
    }

    /// Such a net plays alike under all rules.
    fn from_old_phases(weights: &[u8]) -> Net {
        let split = |bytes: &[u8]| {
            let (rows, rest) = bytes.split_at(size_of::<Rows<i16>>());
            let mut head = Head::zeroed();
            bytemuck::bytes_of_mut(&mut head)[size_of::<[i16; WIDTH]>()..].copy_from_slice(rest);
            (rows.to_vec(), [head; RULE_SETS.len()])
        };
        let (rows, heads): (Vec<_>, Vec<_>) = weights.chunks(OLD_PHASE).map(split).unzip();
        Net {
            body: Body::Words(pod_collect_to_vec(&rows.concat())),
            heads: (0..BUCKETS).map(|bucket| heads[phase(bucket).min(heads.len() - 1)]).collect(),
        }
    }

    /// The file of a net that training has made.
    #[cfg(feature = "train")]
    pub(crate) fn encode(&self) -> Vec<u8> {
        let [body, heads] = self.bytes();
        [HEADER, body, heads].concat()
    }
}
