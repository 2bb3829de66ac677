//! What can be told from a specifier's text alone.

use std::borrow::Cow;

use percent_encoding::percent_decode_str;

use crate::language::Way;

/// Sites that serve npm's packages by name.
const NPM_MIRRORS: &[&str] =
    &["esm.sh/", "esm.run/", "unpkg.com/", "cdn.skypack.dev/", "cdn.jsdelivr.net/npm/", "ga.jspm.io/npm:"];

pub fn is_relative(specifier: &str) -> bool {
    matches!(specifier.split('/').next(), Some("." | ".."))
}

pub fn names_folder(specifier: &str) -> bool {
    matches!(specifier.rsplit('/').next(), Some("" | "." | ".."))
}

/// One way to take a specifier.
pub struct Reading<'a> {
    pub text: Cow<'a, str>,
    /// `?raw`, `?url` and the like make a bundler export something other than the file's own names.
    pub has_query: bool,
}

/// Node's reading comes first: to `import` a specifier is a URL, and to `require` a path. Bundlers take it either way.
pub fn readings(specifier: &str, way: Way) -> Vec<Reading<'_>> {
    // A `#` at the start is that of a package's `imports`.
    let mut marks = specifier.match_indices(['?', '#']).filter(|(position, _)| *position > 0);
    let (path, suffix) = specifier.split_at(marks.next().map_or(specifier.len(), |(position, _)| position));
    let has_query = suffix.starts_with('?');
    let mut readings = vec![Reading { text: path.into(), has_query }];
    if !suffix.is_empty() {
        let position = if way == Way::Require { 0 } else { 1 };
        readings.insert(position, Reading { text: specifier.into(), has_query: false });
    }
    if way == Way::Import
        && let Ok(Cow::Owned(decoded)) = percent_decode_str(path).decode_utf8()
        // Node refuses an escaped slash.
        && decoded.matches('/').count() == path.matches('/').count()
    {
        readings.insert(0, Reading { text: decoded.into(), has_query });
    }
    readings
}

/// The package that a bare specifier starts with. It is `None` for what npm would refuse as a name, such as `@/x` or `~/x`.
pub fn package_name(specifier: &str) -> Option<&str> {
    let name = leading_name(specifier, &['/', '?', '#'])?;
    let is_word = |word: &str| {
        word.starts_with(|first: char| first != '.')
            && word.chars().all(|character| character.is_ascii_alphanumeric() || "-._".contains(character))
    };
    name.strip_prefix('@').unwrap_or(name).split('/').all(is_word).then_some(name)
}

/// The scope, if there is one, and what follows it up to one of `ends`.
fn leading_name<'a>(text: &'a str, ends: &[char]) -> Option<&'a str> {
    let start = if text.starts_with('@') { text.find('/')? + 1 } else { 0 };
    Some(&text[..text[start..].find(ends).map_or(text.len(), |length| start + length)])
}

fn without_version(text: &str) -> Option<&str> {
    package_name(leading_name(text.trim_start_matches('/'), &['/', '@'])?)
}

/// The scheme of a URL, or of an id such as `virtual:routes`, and what follows its colon.
pub fn split_scheme(specifier: &str) -> Option<(&str, &str)> {
    let (scheme, rest) = specifier.split_once(':')?;
    let is_scheme = scheme.starts_with(|first: char| first.is_ascii_alphabetic())
        && scheme.chars().all(|character| character.is_ascii_alphanumeric() || "+-.".contains(character));
    is_scheme.then_some((scheme, rest))
}

/// A package of npm has its plain name however it is fetched. Any other keeps its scheme.
pub fn package_with_scheme(scheme: &str, rest: &str) -> Option<String> {
    match scheme {
        "node" | "bun" => Some(format!("{scheme}:{}", package_name(rest)?)),
        "npm" => Some(without_version(rest)?.into()),
        "jsr" => Some(format!("jsr:{}", without_version(rest)?)),
        "http" | "https" => {
            let address = rest.strip_prefix("//")?.split(['?', '#']).next()?;
            if let Some(path) = NPM_MIRRORS.iter().find_map(|mirror| address.strip_prefix(mirror)) {
                return Some(without_version(path)?.into());
            }
            // A version ends a package's name, as in `deno.land/x/oak@v12/mod.ts`. Without one, the site stands for it.
            let site = address.find('/').unwrap_or(address.len());
            let mut signs = address.match_indices('@').map(|(position, _)| position);
            let version = signs.find(|&position| position > site && !address[..position].ends_with('/'));
            Some(format!("{scheme}://{}", &address[..version.unwrap_or(site)]))
        }
        _ => None,
    }
}
