//! A short digest that is the same on every platform and in every release (64-bit FNV-1a, folded to 48 bits).

pub fn digest(text: &str) -> String {
    let mut digest = Digest::default();
    digest.add(text.bytes());
    digest.finish()
}

/// The digest of a text that comes in pieces.
pub struct Digest(u64);

impl Default for Digest {
    fn default() -> Self {
        Self(0xcbf2_9ce4_8422_2325)
    }
}

impl Digest {
    pub fn add(&mut self, bytes: impl IntoIterator<Item = u8>) {
        self.0 = bytes.into_iter().fold(self.0, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3));
    }

    /// Twelve hexadecimal digits.
    pub fn finish(self) -> String {
        let folded = self.0 ^ (self.0 >> 48);
        (0..12).rev().map(|place| char::from(b"0123456789abcdef"[(folded >> (4 * place)) as usize & 15])).collect()
    }
}

#[cfg(test)]
mod tests {
    /// Users' registries hold these. FNV-1a of "a" is af63dc4c8601ec8c.
    #[test]
    fn digests_never_change() {
        assert_eq!(super::digest("a"), "dc4c860143ef");
    }
}
