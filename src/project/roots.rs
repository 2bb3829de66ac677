//! Picks the files that are programs of their own. A file that another input imports is analysed with it.

use std::collections::{HashMap, HashSet};
use std::convert::Infallible;
use std::path::PathBuf;

use super::inputs::Input;
use super::parallel;
use crate::language::{Language, Workspace};

/// Those files, and the rest.
pub fn choose(
    inputs: Vec<Input>,
    chosen: Option<&'static Language>,
    workspace: &Workspace,
    jobs: usize,
) -> (Vec<Input>, Vec<Input>) {
    let language = |input: &Input| chosen.or_else(|| Language::claiming(&input.path));
    let importers: Vec<(usize, &Input)> = inputs
        .iter()
        .enumerate()
        .filter(|(_, input)| language(input).is_some_and(|language| language.service.spans_files()))
        .collect();
    if importers.len() < 2 {
        return (inputs, Vec::new());
    }
    // Each input's imports, followed through any files that are not inputs themselves.
    let identities: HashMap<PathBuf, usize> =
        importers.iter().map(|(index, input)| (workspace.files.identity(&input.path), *index)).collect();
    let imported_inputs = |&(index, input): &(usize, &Input)| {
        let (mut found, mut seen) = (Vec::new(), HashSet::new());
        let mut pending = Vec::from_iter(workspace.files.read(&input.path).ok());
        while let Some((file, language)) = pending.pop().zip(language(input)) {
            for imported in language.service.imports(language, &file, workspace) {
                let identity = workspace.files.identity(&imported.path);
                match identities.get(&identity) {
                    Some(&other) => found.push(other),
                    None if seen.insert(identity) => pending.push(imported),
                    None => {}
                }
            }
        }
        (index, found)
    };
    let mut imports = vec![Vec::new(); inputs.len()];
    let Ok(()) = parallel::map_in_order::<_, _, Infallible>(&importers, jobs, imported_inputs, |(index, found)| {
        imports[index] = found;
        Ok(())
    });

    let mut is_imported = vec![false; inputs.len()];
    imports.iter().flatten().for_each(|&index| is_imported[index] = true);
    let (mut is_root, mut is_covered) = (vec![false; inputs.len()], vec![false; inputs.len()]);
    // What no root reaches is in or under a cycle, and the first file of that stands for the rest.
    for start in (0..inputs.len()).filter(|&index| !is_imported[index]).chain(0..inputs.len()) {
        if std::mem::replace(&mut is_covered[start], true) {
            continue;
        }
        let mut pending = vec![start];
        while let Some(index) = pending.pop() {
            for &other in &imports[index] {
                is_root[other] = false;
                if !std::mem::replace(&mut is_covered[other], true) {
                    pending.push(other);
                }
            }
        }
        is_root[start] = true;
    }
    let mut is_root = is_root.into_iter();
    inputs.into_iter().partition(|_| is_root.next() == Some(true))
}
