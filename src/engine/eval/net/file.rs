//! A net as a file: a header line, each phase's rows, and the heads, little-endian.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, bail, ensure};
use bytemuck::{Zeroable, must_cast, pod_collect_to_vec};

use super::weights::{BUCKETS, Body, Head, Net, PHASES, RULE_SETS, Rows, WIDTH, phase};

pub(super) const HEADER: &[u8] = b"gobeta net 4\n";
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

/// The body of a file that is compiled in, and starts with this `header`.
pub(crate) const fn decode_body(file: &[u8], header: &[u8]) -> [Rows<i8>; PHASES] {
    let (_header, weights) = file.split_at(header.len());
    match weights.split_first_chunk::<BODY>() {
        Some((body, heads)) if heads.len() == HEADS => must_cast(*body),
        _ => panic!("a built-in net has the wrong size"),
    }
}

/// The heads of a file that is compiled in.
pub(crate) const fn decode_heads(file: &[u8]) -> [[Head; RULE_SETS.len()]; BUCKETS] {
    must_cast(*file.last_chunk::<HEADS>().expect("a built-in net should have heads"))
}

impl Net {
    /// Reads a net of any format.
    pub(crate) fn load(path: &Path) -> anyhow::Result<Net> {
        let name = path.display();
        // A pipe or a device might never answer.
        let is_file = path.metadata().with_context(|| format!("cannot read {name}"))?.is_file();
        ensure!(is_file, "{name} is not a net: expected a plain file");
        let file = read_start(path).with_context(|| format!("cannot read {name}"))?;
        let Some(&(header, size)) = FORMATS.iter().find(|(header, _)| file.starts_with(header))
        else {
            bail!("{name} is not a net of format 1 to 4");
        };
        let weights = &file[header.len()..];
        let fault = if weights.len() < size { "cut short" } else { "too long" };
        ensure!(
            weights.len() == size,
            "{name} is not a net: it is {fault}, as its format has {size} bytes of weights"
        );
        if header != HEADER {
            return Ok(Net::from_old_phases(weights));
        }
        let (body, heads) = weights.split_at(BODY);
        Ok(Net {
            body: Body::Bytes(pod_collect_to_vec(body).into()),
            heads: pod_collect_to_vec(heads).into(),
        })
    }

    /// The net in the weights of a file of formats 1 to 3. It plays alike under all rules.
    fn from_old_phases(weights: &[u8]) -> Net {
        let mut rows = Vec::new();
        let mut phase_heads = Vec::new();
        for old_phase in weights.chunks(OLD_PHASE) {
            let (its_rows, its_head) = old_phase.split_at(size_of::<Rows<i16>>());
            rows.extend_from_slice(its_rows);
            // Those formats have no biases, which come first in a head, and so stay zero.
            let mut head = Head::zeroed();
            let after_biases = &mut bytemuck::bytes_of_mut(&mut head)[size_of::<[i16; WIDTH]>()..];
            after_biases.copy_from_slice(its_head);
            phase_heads.push([head; RULE_SETS.len()]);
        }
        // A file with one phase uses it for all.
        let last_phase = phase_heads.len() - 1;
        Net {
            body: Body::Words(pod_collect_to_vec(&rows)),
            heads: (0..BUCKETS).map(|bucket| phase_heads[phase(bucket).min(last_phase)]).collect(),
        }
    }

    /// The file of a net that training has made.
    #[cfg(feature = "train")]
    pub(crate) fn encode(&self) -> Vec<u8> {
        self.encode_under(HEADER)
    }

    /// The weights as such a file holds them, after this `header`.
    #[cfg(feature = "train")]
    pub(crate) fn encode_under(&self, header: &[u8]) -> Vec<u8> {
        let [body, heads] = self.bytes();
        [header, body, heads].concat()
    }
}

/// A file's bytes, up to a length that is more than any net has.
fn read_start(path: &Path) -> io::Result<Vec<u8>> {
    let most = (PHASES + 1) * OLD_PHASE;
    let mut bytes = Vec::new();
    File::open(path)?.take(most as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}
