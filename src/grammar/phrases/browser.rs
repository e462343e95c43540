//! Pages, addresses, tabs, native dialogs, downloads, and calls.

use super::contents::comparison;
use super::{Built, Phrase, one};
use crate::grammar::names::is_name;
use crate::grammar::slots::{Mood, Slots, is_file_name, is_url};
use crate::grammar::target::has_label;
use crate::grammar::{glossary, hint, token};
use crate::ir::{Comparison, Expected, Pattern, Primitive, Text};
use crate::words::lexicon::{self, Sort};

pub const NAVIGATION: &[Phrase] = &[
    Phrase {
        pattern: "(<go>|open~ [up]|load~|reopen~|access~|launch~|request~|start~ (at|on|from)|return to\
                  |point~ the browser (at|to)) \
                  [[the|a] [following] (page|site|url|address|path|route|website|app|application|link) [at|:]] {url} \
                  [page] \
                  | (<go>|open~|access~) the {url} (url|page) \
                  | hit~ [the] url {url} \
                  | <type> [[the] url] {url} (in|into) [the] (browser|[browser|browser's] (address|url) bar)",
        example: "Go to /settings/profile",
        build: |slots| one(Primitive::Goto { url: slots.url().or_else(|| declared_url(slots))? }),
    },
    Phrase {
        pattern: "(<go>|open~|start~ (at|on|from)) {page} (at|:|-|#bare) {url}",
        example: "Open the sign-up page at /join",
        build: |slots| {
            // "Open the folder /docs" goes nowhere.
            slots.page("page").filter(|_| !slots.has("bare") || slots.says(&["page", "homepage"]))?;
            one(Primitive::Goto { url: slots.url()? })
        },
    },
    Phrase {
        pattern: "(<go>|(open~ [up]|load~|access~|view~) #loose|start~ (at|on|from)|return to) {page}",
        example: r#"Go to the "Billing" page"#,
        build: |slots| {
            let page = slots.page("page")?;
            let name = page.name.as_ref()?.to_string();
            let is_known = slots
                .elements
                .context
                .config
                .is_some_and(|config| config.pages.keys().any(|known| known.eq_ignore_ascii_case(&name)));
            let is_usual = ["homepage", "dashboard", "settings", "inbox", "cart", "basket"].contains(&name.as_str());
            let is_page = !slots.has("loose")
                || page.noun.as_deref().is_some_and(|noun| noun != "section" || !page.quoted)
                || is_known && !page.quoted
                || !page.quoted && (has_label(&page) || is_usual) && !opens_otherwise(&name);
            one(Primitive::GotoPage { page }).filter(|_| is_page && slots.path("page", true).is_none())
        },
    },
    Phrase {
        pattern: "(<go>|open~|launch~|load~) [the] (app|application|site|website|base url)",
        example: "Open the app",
        build: |_| one(Primitive::Goto { url: Text::literal("/") }),
    },
    Phrase {
        pattern: "([hard] (reload~|refresh~) [[the|this|your] [current|browser|web] \
                  (page|browser|tab|window|screen|app)] \
                  | after <reloading> \
                  | (<click>|<press>) [the] (browser|browser's) (reload|refresh) [button])",
        example: "Reload the page",
        // "Wait for it, refreshing the page" reloads until it is there.
        build: |slots| {
            one(Primitive::Reload).filter(|_| slots.previous().is_none() || !slots.tokens[0].text.ends_with("ing"))
        },
    },
    Phrase {
        pattern: "((go~|navigate~) back [a page|one page|to the previous page|in [the] [browser] history\
                  |(with|using) the (browser|browser's) back button] | (return~|go~|navigate~) to the previous page \
                  | move~ backward one page | (<click>|<press>|use~) [the] \
                  ((browser|browser's) back [button|arrow] | back [button] (in|of|on) the browser))",
        example: "Go back",
        build: |_| one(Primitive::GoBack),
    },
    Phrase {
        pattern: "((go~|navigate~|move~) forward [a page|one page|in [the] [browser] history] \
                  | (<click>|<press>|use~) [the] ((browser|browser's) forward [button|arrow] \
                  | forward [button] (in|of|on) the browser))",
        example: "Click the browser's forward button",
        build: |_| one(Primitive::GoForward),
    },
];

pub const CHECKS: &[Phrase] = &[
    Phrase {
        pattern: "<url> <compare> [the] [path|text|pattern] {word} [in (it|(its|the) query [string])] \
                  | (<is> on [a|the] page (with|at)|wait~ for) [a] <url> \
                  (containing #contains|starting with #starts|ending (with|in) #ends|matching #matches) {word} \
                  | <see> {word} in <url> #contains | (<see>|verify~|assert~) [the] url {word} #loose \
                  | [the] current page <is> {word} #loose",
        example: r#"The URL ends with "/orders""#,
        build: |slots| {
            let word = &slots.words("word")?[0];
            // "The address" may be a postal one.
            let has_shape = is_url(&word.text) || word.text.contains(['=', '/', '#']);
            let expected = expected(slots, "word").filter(|_| has_shape || !slots.has("loose"))?;
            one(Primitive::ExpectUrl { expected, wait: slots.mood == Mood::Wait })
        },
    },
    Phrase {
        pattern: "[<page>] (<is> [back] (on|at|in #in|viewing) #being \
                  | <is> (redirected|taken|sent|returned|brought|navigated|forwarded|directed|routed) [back] to \
                  | <does> (land~|arrive~|end~ up) [back] (on|at) | <does> (remain~|stay~) (on|at)) \
                  [[the] (page|url|path)] ([the] {url} [page]|{page} [[at] {url}])",
        example: "I am redirected to /dashboard",
        build: |slots| {
            // "In edit mode" is no place.
            let is_state = slots.tokens.last()?.is_any(&["mode", "plan", "mobile", "desktop", "device"]);
            if is_state || slots.has("in") && !slots.says(&["page", "screen", "view"]) {
                return None;
            }
            let claims = slots.has("modal") || slots.negated() || slots.says(&["still", "back", "now"]);
            if slots.has("being") && slots.is_setup() && !claims {
                return one(
                    match (slots.optional("url", |slots, _| slots.url())?, slots.optional("page", Slots::page)?) {
                        (Some(url), _) => Primitive::Goto { url },
                        (None, page) => Primitive::GotoPage { page: page? },
                    },
                );
            }
            location(slots)
        },
    },
    Phrase {
        pattern: "((<page>|it) <does> (redirect~|navigate~|return~|go~|move~|change~|switch~|take~|send~|bring~) \
                  | redirect | redirects | <modal> [<not>] redirect | redirected) \
                  [me|you|us|the user] [back] to [:] ({url}|{page} [at {url}])",
        example: "The browser returns to /login",
        build: location,
    },
    Phrase {
        pattern: "[the] browser <does> (show~|display~) {url} \
                  | [the page [at]] {url} [page] (<is> (open|opened|loaded|shown|displayed)|<does> (open~|load~))",
        example: "The page at /orders opens",
        build: |slots| {
            let written = &slots.words("url")?[0];
            location(slots).filter(|_| written.text.starts_with('/') && !written.is_quoted())
        },
    },
    Phrase {
        pattern: "(wait~ for #wait|verify~|expect~|confirm~) [the|a] \
                  (url [to be]|(redirect|redirection|navigation|navigated) [back] to) ({url}|{page} [at {url}])",
        example: "Wait for redirect to /dashboard",
        build: location,
    },
    Phrase {
        pattern: "([the] [page|browser|tab|window|document|browser tab|browser window|page's] title \
                  [of the (page|tab|window)] <compare> | (<page>|[the] browser tab) (<does> (has|have) [the] title|<is> titled) \
                  | <see> (in [the] title #contains|[the] (page|document) title [as])) {value} \
                  | <see> {value} (in [the] [page|browser|tab] title #contains|as [the] [page|browser|tab] title)",
        example: r#"The page title is "Orders""#,
        build: |slots| {
            // "The Title" is a field.
            let is_label =
                slots.tokens.iter().take(2).any(|word| word.is("title") && word.capital) && !slots.tokens[0].is("page");
            one(Primitive::ExpectTitle { expected: expected(slots, "value").filter(|_| !is_label)? })
        },
    },
    Phrase {
        pattern: "([the] (page|app|data|content|results|it) (<does> (load~|finish~ loading) \
                  | <is> [fully] (loaded|ready)) [fully] | [the] (loading|ajax) <does> (finish~|complete~|end~|stop~) \
                  | [the] loading <is> (finished|complete|done|over) | wait~ for [the] (loading|load|navigation))",
        example: "Wait for the page to load",
        build: |slots| {
            one(Primitive::WaitForLoading { timeout_ms: None }).filter(|_| {
                !slots.negated()
                    && (slots.mood == Mood::Wait || slots.tokens[0].text.to_lowercase().starts_with("wait"))
            })
        },
    },
    Phrase {
        pattern: "wait~ for [the|a] ([api|network] (response|request|call) [from|to|of|for] {url} \
                  | {url} [api] (response|request|call)) [to (finish|complete|return)]",
        example: "Wait for the response from /api/orders",
        build: |slots| one(Primitive::WaitForResponse { url_pattern: slots.url().or_else(|| declared_url(slots))? }),
    },
];

pub const WINDOWS: &[Phrase] = &[
    Phrase {
        pattern: "((accept~|confirm~|ok|approve~|acknowledge~) <native> [with {quoted}] \
                  | answer~ <native> with {quoted} | <type> {quoted} (in|into) the prompt \
                  [and (accept~|confirm~) [it]] | <click> ok (in|on) <browser-dialog>)",
        example: "Accept the confirmation",
        build: |slots| {
            // Only a prompt takes a text; for any other dialog it names a button.
            let prompt_text = slots.optional("quoted", Slots::value)?;
            one(Primitive::AcceptDialog { prompt_text }).filter(|_| !slots.has("quoted") || slots.says(&["prompt"]))
        },
    },
    Phrase {
        pattern: "(dismiss~|cancel~|reject~|decline~) <native> | <click> cancel (in|on) <browser-dialog>",
        example: "Dismiss the alert",
        build: |_| one(Primitive::DismissDialog),
    },
    Phrase {
        pattern: "((switch~|go~|move~|change~) to [the] (new|newly opened|opened|popup|second) <tab> \
                  | [a] new <tab> (opens|<is> (opened|open)|should open) | wait~ for (a|the) new <tab> \
                  | [it|the (link|page)] (opens|should open) in a new <tab>) \
                  [(with|at|on|to|showing) [the url] {url}]",
        example: "Switch to the new tab",
        build: |slots| {
            let arrival = if slots.has("url") { location(slots)? } else { Vec::new() };
            Some([vec![Primitive::SwitchToNewTab], arrival].concat()).filter(|_| !slots.negated())
        },
    },
    Phrase {
        pattern: "(switch~|go~|return~|move~) [back] to [the] (first|original|main|initial) <tab>",
        example: "Go back to the first tab",
        build: |_| one(Primitive::SwitchToFirstTab),
    },
    Phrase {
        pattern: "close~ [the|this] [current|new] <tab>",
        example: "Close the tab",
        build: |_| one(Primitive::CloseTab),
    },
    Phrase {
        pattern: "([a|the] (file|download) [[named|called|of] {word}] | [the] {word} [file]) \
                  (<is> downloaded|<does> download~|<does> (start~|begin~) #starts)",
        example: r#"The file "orders.csv" is downloaded"#,
        build: |slots| {
            let file_name = slots
                .optional("word", |slots, slot| slots.value(slot).filter(|name| is_file_name(&name.to_string())))?;
            let is_download = !slots.has("starts") || slots.says(&["download"]);
            one(Primitive::ExpectDownload { file_name }).filter(|_| is_download && !slots.negated())
        },
    },
];

pub const CALLS: &[Phrase] = &[
    Phrase {
        pattern: "[<own-browser> [,]] ((log~|sign~) [back] (in|on|into #into)|login [in]|logins|log-in|signin|sign-in|authenticate~\
                  |<is> (logged|signed) (in|into #into|#bare) #being) [again] [[to|into|on] {app}] \
                  [as {actor}|as a user with [the] {actor} role|(with|using) {actor} (user|account|credentials)\
                  |(with|using) [the] (user|account) {actor}] \
                  [(with|using) ([valid|correct|my|their|the|your] [valid] (credentials|login flow|login form) \
                  | [my|their|the|valid] (email|username) (and|/) password \
                  | [[the] (username|email|user)] {quoted} (and|/) [[the] password] {second} | \
                  ([the] password|#unnamed) {second})] [<own-browser>]",
        example: "Log in as admin",
        build: log_in,
    },
    Phrase {
        pattern: "[the] user {quoted} [has] (log~|sign~) in",
        example: r#"User "alice" logs in"#,
        build: |slots| one(glossary::call("auth.login", vec![slots.value("quoted")?])?),
    },
    Phrase {
        pattern: "((log~|sign~) (out|off)|logout|logouts|log-out|signout|sign-out|<is> (logged|signed) out #being) \
                  [[the] [current|admin|non-admin] user] [(of|from) {app}] \
                  [(via|through|using) the (user|account|profile) menu]",
        example: "Log out",
        build: |slots| {
            one(glossary::call("auth.logout", Vec::new())?).filter(|_| is_request(slots) && names_app(slots))
        },
    },
    Phrase {
        pattern: "(run~|call~|use~|execute~|perform~|invoke~|do) [the] [flow|module|method|helper] {method} [flow] \
                  [with {values}]",
        example: r#"Run the flow "cart.add" with "Mug" and "2""#,
        build: |slots| {
            let name = &slots.words("method")?[0].text;
            let is_declared = slots.tokens[0].text.to_lowercase().starts_with("call")
                || slots.says(&["flow", "module", "method", "helper"]);
            let is_script = [".sh", ".js", ".py", ".exe", ".sql", ".com"].iter().any(|end| name.ends_with(end));
            one(glossary::call(name, slots.optional("values", Slots::values)?.unwrap_or_default())?)
                .filter(|_| is_declared || !is_script)
        },
    },
];

/// "Open Role" opens a list, and "Open Chrome" a program.
fn opens_otherwise(name: &str) -> bool {
    const PROGRAMS: &str = "chrome,firefox,safari,edge,browser,devtools,dev tools,developer tools,terminal";
    lexicon::is_list_name(name) || PROGRAMS.split(',').any(|program| name.eq_ignore_ascii_case(program))
}

/// Quoted text that the sentence calls a URL is one, whatever its shape.
fn declared_url(slots: &Slots) -> Option<Text> {
    let word = &slots.words("url")?[0];
    let is_declared = slots.says(&["url", "site", "path", "route", "response", "request"]);
    (word.is_quoted() && is_declared && !word.text.is_empty() && !word.text.contains(' '))
        .then(|| slots.text(&word.text))
}

fn expected(slots: &Slots, slot: &str) -> Option<Expected> {
    let negated = slots.negated();
    let written = token::join(slots.words(slot)?);
    if slots.has("matches") {
        // `/orders/` is as much a path as a pattern, and both readings look for the same text.
        if let Some(Pattern::Regex { source, flags }) = hint::regex(&written) {
            return Some(Expected { text: Text::literal(&source), comparison: Comparison::Matches { flags }, negated });
        }
        if written.contains(['^', '\\']) || written.contains(".*") || written.contains(".+") || written.ends_with('$') {
            let comparison = Comparison::Matches { flags: String::new() };
            return Some(Expected { text: Text::literal(&written), comparison, negated });
        }
    }
    let text = slots
        .value(slot)
        .or_else(|| (slot == "word" && written.contains(['/', '=', '#'])).then(|| slots.text(&written)))?;
    let comparison = comparison(slots);
    (!text.is_empty() || comparison == Comparison::Equals).then_some(Expected { text, comparison, negated })
}

fn location(slots: &Slots) -> Built {
    let page = slots.optional("page", Slots::page)?;
    if let Some(text) = slots.optional("url", |slots, _| slots.url().or_else(|| declared_url(slots)))? {
        let expected = Expected { text, comparison: Comparison::Equals, negated: slots.negated() };
        return one(Primitive::ExpectUrl { expected, wait: slots.has("wait") || slots.mood == Mood::Wait });
    }
    let is_about_user = slots.has_subject || slots.elements.previous.is_empty();
    one(Primitive::ExpectPage { page: page.filter(|_| !slots.negated() && is_about_user)? })
}

/// "Given I am logged in" asks for it. "Then I am logged in" claims it, and logging in would make that true.
fn is_request(slots: &Slots) -> bool {
    let is_wish = slots.is_setup()
        || slots.mood == Mood::Plain && !slots.elements.context.after_check && slots.tokens[0].is("am");
    if !slots.has("being") {
        // "User logged in" is a result.
        return slots.is_setup() || !slots.tokens[0].is_any(&["logged", "signed"]);
    }
    is_wish && !slots.has("modal") && !slots.negated() && !slots.says(&["still"])
}

/// Whether the words after "log in to" are only the name of the app.
fn names_app(slots: &Slots) -> bool {
    slots.words("app").is_none_or(|words| {
        let name = if words[0].is_any(&["the", "my", "your"]) { &words[1..] } else { words };
        let is_element = lexicon::final_noun(name)
            .is_some_and(|(_, noun)| !matches!(noun.sort, Sort::Page | Sort::Region) || noun.role.is_some());
        let is_linked = slots.has("into") || slots.says(&["to", "into", "of", "from"]);
        let is_proper = name.first().is_some_and(|first| first.capital) && slots.has("actor");
        let is_machine = name.last().is_some_and(|last| last.is_any(&["vm", "host", "database", "terminal", "shell"]));
        (is_linked || is_proper)
            && !is_machine
            && !is_element
            && (is_name(name, false) || matches!(name, [only] if only.is_quoted()))
    })
}

fn log_in(slots: &Slots) -> Built {
    let actor = slots.optional("actor", |slots, slot| {
        let words = slots.words(slot)?;
        if let Some(quoted) = words.iter().find(|word| word.is_quoted()) {
            return is_one_actor(words).then(|| slots.text(&quoted.text));
        }
        if words.iter().any(|word| !word.capital && (word.has(lexicon::EARLIER) || word.is_any(&["that", "this"]))) {
            return None;
        }
        let name = if words[0].has(lexicon::DETERMINER) { &words[1..] } else { words };
        let name = name
            .split_last()
            .filter(|(last, rest)| last.is("user") && rest.len() == 1 && rest[0].is("admin"))
            .map_or(name, |(_, rest)| rest);
        (is_name(name, false) && !name[0].is("credentials")).then(|| slots.text(&token::join(name)))
    })?;
    if slots.has("second") && slots.has("quoted") == slots.has("actor") {
        return None;
    }
    if slots.has("bare") && !slots.says(&["as"]) {
        return None;
    }
    // `with "Google"` is no password.
    let is_password = |word: &token::Token| word.has_digit() || word.is_variable() || word.text.contains("pass");
    if slots.has("unnamed") && !slots.words("second")?.iter().all(is_password) {
        return None;
    }
    let credentials = [slots.value("quoted"), slots.value("second")];
    let args = actor.into_iter().chain(credentials.into_iter().flatten()).collect();
    one(glossary::call("auth.login", args)?).filter(|_| is_request(slots) && names_app(slots))
}

/// `provider "member"`, or `a member of the "Editors" group`.
fn is_one_actor(words: &[token::Token]) -> bool {
    let adds_more = |word: &token::Token| {
        word.has(lexicon::CONJUNCTION | lexicon::CONDITION | lexicon::NEGATION | lexicon::VAGUE)
            || word.is_any(&[",", "with", "using"])
    };
    words.iter().filter(|word| word.is_quoted()).count() == 1 && words.len() <= 6 && !words.iter().any(adds_more)
}
