//! The forms of English nouns and verbs.

/// The plural of a noun, which is also how a verb gets its third person.
pub fn plural(word: &str) -> String {
    match word.strip_suffix('y').filter(|stem| !stem.ends_with(['a', 'e', 'o', 'u'])) {
        Some(stem) => format!("{stem}ies"),
        None if word.ends_with(['s', 'x']) || word.ends_with("ch") || word.ends_with("sh") || word == "go" => {
            format!("{word}es")
        }
        None => format!("{word}s"),
    }
}

/// The singular, if the word is a plural.
pub fn singular_of(word: &str) -> Option<String> {
    if let Some((_, one)) = [("people", "person"), ("children", "child")].iter().find(|(many, _)| *many == word) {
        return Some((*one).to_owned());
    }
    if let Some(stem) = word.strip_suffix("ies") {
        let keeps_ie = ["mov", "cook", "t", "p", "calor"].contains(&stem);
        return Some(format!("{stem}{}", if keeps_ie { "ie" } else { "y" }));
    }
    let hissing = ["sses", "xes", "ches", "shes", "tuses"].iter().any(|ending| word.ends_with(ending));
    let stem = word.strip_suffix(if hissing { "es" } else { "s" })?;
    (hissing || !stem.ends_with(['s', 'u'])).then(|| stem.to_owned())
}

/// Enough of English plurals to see that "groups" and "group" are one word. The result is only for comparing.
pub fn singular(word: &str) -> String {
    match word.strip_suffix("ies") {
        Some(stem) if stem.len() > 1 => format!("{stem}y"),
        _ if word.ends_with("ss") => word.to_owned(),
        _ => word.strip_suffix('s').unwrap_or(word).to_owned(),
    }
}

/// A verb in all its forms.
pub fn forms(verb: &str) -> [String; 4] {
    let doubles = ["tap", "log", "drag", "drop", "submit", "set", "put", "hit", "run", "cancel", "pop", "reset", "get"];
    let stem = match verb {
        _ if doubles.iter().any(|end| verb == *end || verb.ends_with(&format!("-{end}"))) => {
            format!("{verb}{}", &verb[verb.len() - 1..])
        }
        "see" => verb.to_owned(),
        _ => verb.trim_end_matches('e').to_owned(),
    };
    let past = match verb {
        "go" => "went".to_owned(),
        "choose" => "chose".to_owned(),
        "write" => "wrote".to_owned(),
        "see" => "saw".to_owned(),
        _ => plural(verb).strip_suffix("ies").map_or_else(|| format!("{stem}ed"), |stem| format!("{stem}ied")),
    };
    [verb.to_owned(), plural(verb), format!("{stem}ing"), past]
}
