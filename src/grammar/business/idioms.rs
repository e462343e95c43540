//! Turns of phrase in business flows, each with the plain words that say the same.

use once_cell::sync::Lazy;
use regex::Regex;

const KEEPS: &str = "remember|note|record|store|save|keep|capture";

/// A word that the sentence must have, a pattern that no quoted text can match, and what replaces it.
static IDIOMS: Lazy<Vec<(&str, Regex, &str)>> = Lazy::new(|| {
    let name = r#"[`"]?(?:\{\{)?[\w.]+(?:\}\})?[`"]?"#;
    let subject = "(?:I|he|she|we|they|the user) ";
    let value = r#""[^"]*"|“[^”]*”|\{\{[\w.]+\}\}"#;
    let record = "(?:in|on|of|from) the (?:row|line)";
    let all = [
        // What a value is kept for, or looks like, changes nothing.
        (" as ", format!(r"(\b(?:{KEEPS})s?\b.* as {name}),? (?:so (?:that )?{subject}can |for (?:later|use|comparison)|to (?:use|compare|check) ).*$"), "$1"),
        (" as ", format!(r"(\b(?:{KEEPS})s?\b[^(]*?) \((?:(?:it |which )?(?:starts with|begins with|looks like)|e\.g\.|like|such as|for example|[^()]*(?:\.\.\.|…))[^()]*\)"), "$1"),
        ("which", format!(r#"^((?:then |and )?(the [\w" ]+?) (?:is|shows|reads) .+?),? which {subject}(?:{KEEPS})s?(?: down)? as "#), "$1, and remember $2 as "),
        ("after ", format!(r#"^after clicking ([^,]+), {subject}(?:{KEEPS})s? "#), "Click $1, and keep "),
        ("yyyy", r",? \(?(?:written |formatted |typed )?(?:as|in) (?:the format )?YYYY-MM-DD(?: format)?\)?".to_owned(), ""),
        (" total", r",? \(?(?:not counting|excluding|apart from|besides) the (?:header|totals?)(?: and (?:the )?totals?)? (?:rows?|lines?)\)?".to_owned(), ""),
        ("any order", r",? (?:\((?:in )?any order\)|in any order)".to_owned(), ""),
        ("that,", r"^((?:verify|check|assert|confirm|ensure) that), (in|on|for) ".to_owned(), "$1 $2 "),
        ("whose", format!(r"\b({record}) whose [\w ]+? (?:is|reads|shows) ({value})"), "$1 for $2"),
        (" to ", format!(r"\b({record}) that (?:comes|amounts) to (\p{{Sc}}?\d(?:[\d,.]*\d)?)"), r#"$1 for "$2""#),
        ("status", r"(\b(?:GET|POST|PUT|PATCH|DELETE) .*?)[.,;]? (?:expected(?: result)?:|expect|->) (?:http )?status (?:code )?(\d{3})\b".to_owned(), "$1 returns $2"),
        ("returns", r"(\breturns \d{3}(?:,? and|,)) (`[\w.\[\]]+` (?:is|equals|contains) )".to_owned(), "$1 the response's $2"),
        ("downloaded", format!(r"\ba file is downloaded whose name (starts|ends|begins) with ({value})(?: and (starts|ends) with ({value}))"), "the downloaded file's name $1 with $2 and the downloaded file's name $3 with $4"),
        ("downloaded", r"\ba file is downloaded whose name ".to_owned(), "the downloaded file's name "),
        (" ", r"^((?:the )?(?-i:[A-Z]\w*(?: [A-Z]\w*){0,3})) (between \p{Sc}?\d\S* and |(?:more|less|greater) than |at (?:least|most) )(\p{Sc}?\d\S*)$".to_owned(), "$1 is $2$3"),
    ];
    all.into_iter()
        .map(|(word, pattern, plain)| (word, Regex::new(&format!("(?i){pattern}")).unwrap(), plain))
        .collect()
});

/// Without one of these no idiom applies, and the patterns need not be compiled.
const CUES: &[&str] = &[
    " so ",
    " for later",
    " for use",
    " for comparison",
    " to use ",
    " to compare ",
    " to check ",
    ") as ",
    "which ",
    "after clicking",
    "yyyy",
    " total",
    "any order",
    "that,",
    "whose",
    " comes to ",
    " amounts to ",
    "status ",
    "returns ",
    " between ",
    " than ",
    " at least ",
    " at most ",
];

pub fn plain(sentence: &str) -> Option<String> {
    let lower = sentence.to_lowercase();
    CUES.iter().any(|cue| lower.contains(cue)).then_some(())?;
    let mut words = sentence.to_owned();
    for (word, pattern, plain) in IDIOMS.iter() {
        let masked = crate::words::mask_quotes(&words);
        let Some(found) = masked.to_lowercase().contains(word).then(|| pattern.captures(&masked)).flatten() else {
            continue;
        };
        // The groups are those of the masked sentence, and their texts the author's.
        let group = |at: usize| found.get(at).and_then(|part| words.get(part.range())).unwrap_or_default();
        let mut parts = plain.split('$');
        let mut said = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            said.extend([group(part[..1].parse().ok()?), &part[1..]]);
        }
        let whole = found.get(0)?.range();
        words = format!("{}{said}{}", words.get(..whole.start)?, words.get(whole.end..)?);
    }
    (words != sentence).then_some(words)
}
