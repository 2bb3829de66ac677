//! Characters, in words. The build script includes this module too.

/// Names a character so that one which is invisible, or looks like another, can be recognised.
pub fn describe_character(character: char) -> String {
    let code = format!("U+{:04X}", u32::from(character));
    let name = match character {
        _ if character.is_ascii_graphic() => return format!("`{character}`"),
        '\u{a0}' | '\u{202f}' => return format!("{code} (a non-breaking space)"),
        '\u{200b}' | '\u{2060}' | '\u{feff}' => return format!("{code} (a zero-width space)"),
        '\u{fffd}' => return format!("{code} (a byte that is not UTF-8)"),
        _ if character.is_control() => return format!("{code} (a control character)"),
        _ if character.is_whitespace() => return format!("{code} (a typographic space)"),
        _ if plain_twin(character) == Some('-') => ", a typographic dash",
        _ if plain_twin(character).is_some() => ", a curly quote",
        _ => "",
    };
    format!("`{character}` ({code}{name})")
}

/// The character of a keyboard that a word processor has turned into this one.
pub fn plain_twin(character: char) -> Option<char> {
    match character {
        '“' | '”' | '„' => Some('"'),
        '‘' | '’' => Some('\''),
        '–' | '—' | '−' => Some('-'),
        _ => None,
    }
}
