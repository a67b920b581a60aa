//! A hash that is stored, to notice when something has changed.

/// FNV-1a over some lines. It is stored, so it must not change as a library's hash may.
pub(crate) fn fingerprint(lines: impl IntoIterator<Item = String>) -> String {
    let bytes = lines.into_iter().flat_map(|line| line.into_bytes().into_iter().chain([b'\n']));
    let step = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
    format!("{:016x}", bytes.fold(0xcbf2_9ce4_8422_2325, step))
}
