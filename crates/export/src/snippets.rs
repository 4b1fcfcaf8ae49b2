//! Picks the helpers that a program needs from a file of them.

/// The rest of the first line of each part of `file`, and its text. A part begins with a line of `marker`.
pub fn parts<'a>(file: &'a str, marker: &str) -> Vec<(&'a str, &'a str)> {
    let parts = file.split(marker).skip(1).filter_map(|part| part.split_once('\n'));
    parts.map(|(heading, text)| (heading, text.trim_end().trim_start_matches(['\r', '\n']))).collect()
}

/// The parts of `file` that are `wanted` or that those need, in the file's order.
///
/// A part begins with a line of `marker`, its name and the names of the parts that it needs, which come before it.
pub fn pick<'a>(file: &'a str, marker: &str, wanted: impl Fn(&str) -> bool) -> Vec<&'a str> {
    let (mut needed, mut picked) = (Vec::new(), Vec::new());
    for (heading, text) in parts(file, marker).into_iter().rev() {
        let mut names = heading.split_whitespace();
        if names.next().is_some_and(|name| wanted(name) || needed.contains(&name)) {
            needed.extend(names);
            picked.push(text);
        }
    }
    picked.reverse();
    picked
}
