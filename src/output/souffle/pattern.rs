//! Regular expressions for Soufflé's `match`, which are ECMAScript's, read bytes, and must fit the whole text.

use regex_syntax::hir::{Class, Hir, HirKind, Look};
use regex_syntax::utf8::Utf8Sequences;

/// The C++ library refuses a pattern with too many states, and Soufflé then takes it to match nothing.
const MAX_BYTES: usize = 20_000;

/// `None` if there is no such pattern, as for a word boundary, which depends on Unicode's letters.
pub fn translate(pattern: &str) -> Option<String> {
    let (part, size) = part(&regex_syntax::parse(pattern).ok()?)?;
    (size <= MAX_BYTES).then(|| format!(r"[\s\S]*{part}[\s\S]*"))
}

/// The digits of any number up to `u32::MAX`, as `number` reads them.
pub fn number() -> String {
    let limit = u32::MAX.to_string();
    let mut forms = vec![format!("[0-9]{{1,{}}}", limit.len() - 1)];
    for (position, digit) in limit.bytes().enumerate().filter(|&(_, digit)| digit != b'0') {
        forms.push(format!(
            "{}[0-{}][0-9]{{{}}}",
            &limit[..position],
            char::from(digit - 1),
            limit.len() - position - 1
        ));
    }
    format!("[+]?0*({}|{limit})", forms.join("|"))
}

fn byte(byte: u8) -> String {
    if byte.is_ascii_alphanumeric() || byte == b'_' { char::from(byte).into() } else { format!(r"\x{byte:02x}") }
}

fn range(start: u8, end: u8) -> String {
    if start == end { byte(start) } else { format!("[{}-{}]", byte(start), byte(end)) }
}

/// The pattern, and how long it would be with its counted repetitions written out.
fn part(hir: &Hir) -> Option<(String, usize)> {
    let text = match hir.kind() {
        HirKind::Empty => String::new(),
        HirKind::Literal(literal) => literal.0.iter().copied().map(byte).collect(),
        HirKind::Class(Class::Unicode(class)) => {
            let sequences = class.iter().flat_map(|range| Utf8Sequences::new(range.start(), range.end()));
            let forms: Vec<String> = sequences
                .map(|sequence| sequence.as_slice().iter().map(|each| range(each.start, each.end)).collect())
                .collect();
            format!("(?:{})", forms.join("|"))
        }
        HirKind::Look(Look::Start) => "^".into(),
        HirKind::Look(Look::End) => "$".into(),
        HirKind::Class(Class::Bytes(_)) | HirKind::Look(_) => return None,
        HirKind::Capture(capture) => return part(&capture.sub),
        HirKind::Repetition(repetition) => {
            let (inner, size) = part(&repetition.sub)?;
            let most = repetition.max.map(|most| most.to_string()).unwrap_or_default();
            let copies = repetition.max.unwrap_or(repetition.min) as usize + 1;
            return Some((format!("(?:{inner}){{{},{most}}}", repetition.min), size.checked_mul(copies)?));
        }
        HirKind::Concat(parts) => return joined(parts, ""),
        HirKind::Alternation(parts) => return joined(parts, "|"),
    };
    let size = text.len() + 1;
    Some((text, size))
}

fn joined(parts: &[Hir], separator: &str) -> Option<(String, usize)> {
    let (texts, sizes): (Vec<String>, Vec<usize>) = parts.iter().map(part).collect::<Option<_>>()?;
    Some((format!("(?:{})", texts.join(separator)), sizes.into_iter().try_fold(0, usize::checked_add)?))
}
