//! A net as a file: a header line with the format's version, then the fields of `Net` in order,
//! little-endian.

use super::weights::Net;

const HEADER: &[u8] = b"gobeta net 1\n";
const SIZE: usize = HEADER.len() + size_of::<Net>();

#[cfg(target_endian = "big")]
compile_error!("gobeta's nets need a little-endian processor");

/// The weights of a file that is compiled in, which checks its size.
pub(super) const fn decode(file: &[u8; SIZE]) -> Net {
    match file.last_chunk::<{ size_of::<Net>() }>() {
        Some(weights) => bytemuck::must_cast(*weights),
        None => unreachable!(),
    }
}

#[cfg(feature = "train")]
impl Net {
    pub(crate) const FILE_SIZE: usize = SIZE;

    pub(crate) fn from_file(file: &[u8]) -> Option<Box<Net>> {
        let weights = file.strip_prefix(HEADER).filter(|_| file.len() == SIZE)?;
        let mut net = bytemuck::zeroed_box();
        bytemuck::bytes_of_mut::<Net>(&mut net).copy_from_slice(weights);
        Some(net)
    }

    pub(crate) fn encode(&self) -> Vec<u8> {
        [HEADER, bytemuck::bytes_of(self)].concat()
    }
}
