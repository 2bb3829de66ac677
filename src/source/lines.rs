//! Turns an offset into a line and column, in time that does not depend on the length of the line.

const BLOCK: usize = 256;

#[derive(Debug)]
pub struct Lines {
    starts: Vec<u32>,
    /// How many characters precede each block of bytes. Empty for ASCII text.
    characters_before: Vec<u32>,
}

fn count_characters(bytes: &[u8]) -> u32 {
    bytes.iter().filter(|&&byte| byte & 0xc0 != 0x80).count() as u32
}

impl Lines {
    pub fn new(text: &str) -> Self {
        let bytes = text.as_bytes();
        let breaks = memchr::memchr2_iter(b'\n', b'\r', bytes).filter(|&offset| !bytes[offset..].starts_with(b"\r\n"));
        let starts = std::iter::once(0).chain(breaks.map(|offset| offset as u32 + 1)).collect();
        let mut characters_before = Vec::new();
        if !text.is_ascii() {
            characters_before.push(0);
            for block in bytes.chunks(BLOCK) {
                characters_before.push(characters_before[characters_before.len() - 1] + count_characters(block));
            }
        }
        Self { starts, characters_before }
    }

    pub fn line_of(&self, offset: u32) -> u32 {
        self.starts.partition_point(|&start| start <= offset) as u32
    }

    pub fn start_of(&self, line: u32) -> Option<u32> {
        self.starts.get((line as usize).checked_sub(1)?).copied()
    }

    pub fn position(&self, text: &str, offset: u32) -> (u32, u32) {
        let characters_before = |offset: u32| {
            let block = offset as usize / BLOCK;
            let rest = || count_characters(&text.as_bytes()[block * BLOCK..offset as usize]);
            self.characters_before.get(block).map_or(offset, |before| before + rest())
        };
        let line = self.line_of(offset);
        (line, characters_before(offset) - characters_before(self.starts[line as usize - 1]) + 1)
    }
}
