//! Turns of phrase in business flows, each with the plain words that say the same.

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use once_cell::sync::{Lazy, OnceCell};
use regex::Regex;

/// Each has cues, of which the sentence must hold one; a pattern that no quoted text can match; and what replaces it.
/// They apply in this order.
#[rustfmt::skip]
const IDIOMS: &[(&str, &str, &str)] = &[
    // Keeping a value. What it is for, or looks like, changes nothing.
    ("comes back|in the response", r"^the ([^,]+?) (?:that comes back|in the response) is (?:kept|remembered|saved|stored|noted|referred to(?: below)?) as (<name>)\.?$", "Remember $1 from the response as $2"),
    ("and its ", r"\b(<keep> the response's .+? as <name>),? and its ", "$1 and remember the response's "),
    (" and the ", r"\b(<keep> .+? as <name>),? and (the [^,]+? as <name>\.?)$", "$1 and remember $2"),
    (" so | for | to use | to compare ", r"(\b<keep>\b.* as <name>),? (?:so (?:that )?<subject> can |for (?:later|use|comparison)|to (?:use|compare) ).*$", "$1"),
    (") as ", r"(\b<keep>\b[^(]*?) \((?:(?:it |which )?<looks>|e\.g\.|like|such as|for example|[^()]*(?:\.\.\.|…))[^()]*\)", "$1"),
    (", as ", r"(\b<keep>\b[^,]*?), which <looks> (?:<value>), as ", "$1 as "),
    ("which ", r#"^((?:then |and )?(the [\w" ]+?) (?:is|shows|reads) .+?),? which <subject> <keep>(?: down)? as "#, "$1, and remember $2 as "),
    ("the slash", r"\b((?:number|text|part) (?:before|after)) the slash\b", r#"$1 "/""#),
    // Amounts and dates.
    ("somewhere", " somewhere between ", " between "),
    (" between | than | at least | at most ", r"^((?:the )?(?-i:[A-Z]\w*(?: [A-Z]\w*){0,3})) (between \p{Sc}?\d\S* and |(?:more|less|greater) than |at (?:least|most) )(\p{Sc}?\d\S*)$", "$1 is $2$3"),
    ("yyyy", r",? \(?(?:written |formatted |typed )?(?:(?:as|in) (?:the format )?)?YYYY-MM-DD(?: format)?\)?", ""),
    // Lists. Totals are never counted, and rows are in any order unless the step says otherwise.
    ("total row|totals row|header row", r",? \(?(?:not counting|excluding|apart from|besides) the (?:header|totals?) row\)?", ""),
    ("any order", r",? (?:\((?:in )?any order\)|in any order)", ""),
    (" these ", r"\b(sees?|has|shows|lists|holds) these (?:people|(?-i:[a-z]+s))( and (?:nobody|nothing|no one) else| only)?(, in (?:this|that) order)?:?$", "$1 these rows$2$3"),
    (" these ", " these rows(?: and (?:nobody|nothing|no one) else| only)", " exactly these rows"),
    (" rows ", r"^(<count>) rows (?:of|in) (the .+?) <have> (?:the \w+ )?(<value>)\.?$", "There are $1 rows with $3 in $2"),
    (" rows ", r"^(<count>) (?:of the )?rows <have> (?:the \w+ )?(<value>)\.?$", "There are $1 rows with $2"),
    (" are left", r"^((?:fewer|more|less) than \S+ \w+) are left\b", "There are $1"),
    (", sorted by ", r", (sorted by [\w ]+?),? with the (\w+ first)", " and the table is $1, $2"),
    ("exactly once", r"^(.+?) (?:has|shows|lists) (<value>) exactly once\.?$", "$2 appears exactly once in $1"),
    (" whose ", r"\b(<in the row>) whose [\w ]+? (?:is|reads|shows) (<value>)", "$1 for $2"),
    (" comes to | amounts to ", r"\b(<in the row>) that (?:comes|amounts) to (\p{Sc}?\d(?:[\d,.]*\d)?)", r#"$1 for "$2""#),
    ("that, ", r"^((?:verify|check|assert|confirm|ensure) that), (in|on|for) ", "$1 $2 "),
    (" marks ", r"\b(the heading (?:still |now )?)marks the \w+ as (<value>)", "$1shows $2"),
    (" and that no ", " and that no error", " and no error"),
    ("leave ", r"^leave (<value>) (?:selected|ticked|checked)\b", "Verify that $1 is checked"),
    // Downloads.
    (" whose name ", r"\ba file is downloaded whose name (starts|ends|begins) with (<value>) and (starts|ends) with (<value>)", "the downloaded file's name $1 with $2 and the downloaded file's name $3 with $4"),
    (" whose name ", r"\ba file is downloaded whose name ", "the downloaded file's name "),
    (" a file ", r"\band (?:<subject> )?(?:gets?|receives?) a file (?:called|named) (\S+?)\.?$", "and a file named $1 is downloaded"),
];

/// ASCII classes compile in a fraction of the time.
const PARTS: &[(&str, &str)] = &[
    ("<keep>", "(?:remember|note|record|store|save|keep|capture)s?"),
    ("<name>", r#"[`"]?(?:\{\{)?[\w.]+(?:\}\})?[`"]?"#),
    ("<value>", r#""[^"]*"|“[^”]*”|\{\{[\w.]+\}\}"#),
    ("<subject>", "(?:I|he|she|we|they|the user)"),
    ("<looks>", "(?:starts with|begins with|looks like)"),
    ("<count>", r"\d+|two|three|four|five|six"),
    ("<have>", "(?:still |now )?(?:have|say|show)"),
    ("<in the row>", "(?:in|on|of|from) the (?:row|line)"),
    (r"\w", "[[:word:]]"),
    (r"\d", "[0-9]"),
    (r"\b", r"(?-u:\b)"),
];

pub fn plain(sentence: &str) -> Option<String> {
    static PATTERNS: [OnceCell<Regex>; IDIOMS.len()] = [const { OnceCell::new() }; IDIOMS.len()];
    static ANY_CUE: Lazy<AhoCorasick> = Lazy::new(|| {
        let cues = IDIOMS.iter().flat_map(|(cues, ..)| cues.split('|'));
        AhoCorasick::builder().kind(Some(AhoCorasickKind::ContiguousNFA)).build(cues).unwrap()
    });
    let (mut words, lower) = (None::<String>, sentence.to_ascii_lowercase());
    ANY_CUE.find(&lower)?;
    let may_keep = lower.contains(" as ") && super::kept::has_verb(&lower);
    for (&(cues, source, plain), pattern) in IDIOMS.iter().zip(&PATTERNS) {
        if !cues.split('|').any(|cue| lower.contains(cue)) || !may_keep && source.contains("<keep>") {
            continue;
        }
        let pattern = pattern.get_or_init(|| {
            let source = PARTS.iter().fold(source.to_owned(), |source, (name, part)| source.replace(name, part));
            Regex::new(&format!("(?i){source}")).unwrap()
        });
        words = replaced(words.as_deref().unwrap_or(sentence), pattern, plain).or(words);
    }
    words
}

/// The groups are found in the masked sentence, and their texts are the author's.
fn replaced(sentence: &str, pattern: &Regex, plain: &str) -> Option<String> {
    let masked = crate::words::mask_quotes(sentence);
    let found = pattern.captures(&masked)?;
    let group = |at: usize| found.get(at).and_then(|part| sentence.get(part.range())).unwrap_or_default();
    let mut parts = plain.split('$');
    let mut said = parts.next()?.to_owned();
    for part in parts {
        said.extend([group(part[..1].parse().ok()?), &part[1..]]);
    }
    let whole = found.get(0)?.range();
    Some(format!("{}{said}{}", sentence.get(..whole.start)?, sentence.get(whole.end..)?))
}
