//! A net as a file: a header line, then the fields of each phase's `Weights` in order,
//! little-endian.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, ensure};
use bytemuck::Pod;

use super::weights::{Net, PHASES, Weights};

/// Each header with its number of phases, without passing and then with it.
const HEADERS: [(&[u8], usize); 4] = [
    (b"gobeta net 1\n", 1),
    (b"gobeta net 2 passing\n", 1),
    (b"gobeta net 3\n", PHASES),
    (b"gobeta net 3 passing\n", PHASES),
];

#[cfg(target_endian = "big")]
compile_error!("gobeta's nets need a little-endian processor");

/// The header of today's version, which is the only one that is written.
const fn header(passing: bool) -> &'static [u8] {
    HEADERS[2 + passing as usize].0
}

/// The weights of a file that is compiled in, which checks its size.
pub(super) const fn decode<const N: usize, const BYTES: usize>(
    file: &[u8],
    passing: bool,
) -> [Weights; N]
where
    [Weights; N]: Pod,
{
    match file.split_last_chunk::<BYTES>() {
        Some((first, weights)) if first.len() == header(passing).len() => {
            bytemuck::must_cast(*weights)
        }
        _ => panic!("a built-in net has the wrong size"),
    }
}

impl Net {
    pub(crate) fn load(path: &Path) -> anyhow::Result<Net> {
        let (name, mut file) = (path.display(), Vec::new());
        // A pipe or a device might never answer.
        let is_file = path.metadata().with_context(|| format!("cannot read {name}"))?.is_file();
        ensure!(is_file, "{name} is not a net: expected a plain file");
        let most = (PHASES + 1) * size_of::<Weights>();
        let read =
            File::open(path).and_then(|source| source.take(most as u64).read_to_end(&mut file));
        read.with_context(|| format!("cannot read {name}"))?;
        let found =
            HEADERS.iter().find_map(|&(header, phases)| Some((file.strip_prefix(header)?, phases)));
        let (weights, phases) =
            found.with_context(|| format!("{name} is not a net of format 1 to 3"))?;
        let size = phases * size_of::<Weights>();
        let fault = if weights.len() < size { "cut short" } else { "too long" };
        ensure!(
            weights.len() == size,
            "{name} is not a net: it is {fault}, as its format has {size} bytes of weights"
        );
        // A net without phases is stored as the same weights for each.
        let first = &weights[..size_of::<Weights>()];
        let has_phases = weights.chunks(first.len()).any(|phase| phase != first);
        let weights = if has_phases { weights } else { first };
        Ok(Net { phases: bytemuck::pod_collect_to_vec(weights).into() })
    }

    #[cfg(feature = "train")]
    pub(crate) fn encode(&self, rules: crate::rules::Rules) -> Vec<u8> {
        [header(rules.passing), &self.bytes().repeat(PHASES / self.phases.len())].concat()
    }
}
