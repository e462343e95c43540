//! The words around a phrase, and the groups of words that several phrases share.

/// What may come before a phrase.
pub const LEAD: &str = "[<keyword>] [<filler> (,|#glued)] [[<who>] <verify> [<filler>]] [<who> #who [<doing>]]";

/// One of the remarks that may follow a phrase.
pub const TAIL: &str = "[,] (again | once (more|again) | one more time | a second time | as well | too | instead \
    | anymore | any (more|longer) | at all | yet | as expected | by default | successfully | correctly \
    | immediately | automatically | completely | entirely | directly | manually | afterwards | right away \
    | straight away | as before | as usual | to the user | [anywhere|somewhere] (on|in) [the] (page|screen) \
    | anywhere | onscreen | (with|using) the (mouse|keyboard) | globally | on (the|your) keyboard | in (the|a|your) \
    [web] browser \
    | briefly | momentarily | for a moment | as a result | (using|via|through|of) the (webui|[web] ui) \
    | as [the|its] default [selection|value|option] | <asked> | after <reloading> #reload \
    | <untouched> | (to|in order to|so as to|(which|this) (will|should) [then]) {purpose} \
    | (within|in under|for (up to|at most) #duration|with [a] timeout [of]) {number} <time-unit>)";

/// Whether the word is one for the person who acts.
pub fn is_person(word: &str) -> bool {
    let people = RULES.iter().filter(|(name, _)| *name == "who").flat_map(|(_, words)| words.split(['|', '(', ')']));
    people.map(str::trim).any(|person| person.eq_ignore_ascii_case(word))
}

pub const RULES: &[(&str, &str)] = &[
    // Leading words
    (
        "keyword",
        "given [that] #given | when #when | then #then | (and|but) #and | * | (action|step [{word}]|do) : \
         | (expect|expected [result|results|outcome]|assert|assertion|verify) (:|-) #verify #heading \
         | (result|outcome|check) : #verify \
         | wait for : #wait",
    ),
    (
        "filler",
        "now | next | first | finally | lastly | again | also | please | just | simply | instead | afterwards \
         | after that | once more | then #then | immediately | this time | (make|be) sure to | go ahead and \
         | without saving | (try~|attempt~) to | as <who> [,] | additionally | (open|launch) [the|a|your] \
         [web] browser (and|,) \
         | (find~|locate~) and \
         | within {number} <time-unit> | back | still | initially | at this point | eventually | <untouched> \
         | scroll (down|up|[down|up] to the (bottom|top) [of]) [the page] (and|,) \
         | leave (the form|everything|(all|both) [the] fields) (empty|blank) (and|,) \
         | (leave|keep|leaving|keeping) (the rest|everything else|[the] other fields|the defaults\
         |the default (settings|values|options)) [as (it is|they are|is)|unchanged|alone] (and|,) \
         | with the (dialog|modal|menu|form) [still] open , | <asked> | as a result \
         | after (saving|submitting|confirming|deleting|filtering|sorting|searching|publishing\
         |(logging|signing) (in|out)|login|logout|the (save|search|deletion)) ,",
    ),
    ("asked", "(when|once) (asked|prompted) [to confirm|for confirmation]"),
    ("reloading", "(reloading|refreshing|(a|the) [page] (reload|refresh)) [the page]"),
    (
        "untouched",
        "without (filling|entering|typing|changing|selecting|touching) [in|out] \
         (anything|the form|any (field|fields)) [in|out] | with (the form|(both|all) [the] fields) [left] \
         (empty|blank)",
    ),
    (
        "who",
        "i | we | you | they | he | she | [the|a|an] (user|admin|administrator|customer|visitor|shopper|tester\
         |member |guest|editor|author|manager|operator|reader|buyer|seller|reviewer|owner|agent|student|teacher\
         |employee |client|person|developer|maintainer|moderator|actor|provider|applicant|candidate|participant\
         |learner|instructor|patient|merchant|vendor|approver|analyst|subscriber|superuser|(system|site|super) admin\
         |(admin|guest|end|registered|anonymous|logged-in) user)",
    ),
    (
        "doing",
        "then | now | also | next | first | finally | just | again | additionally | have | has | (try~|attempt~) to",
    ),
    (
        "verify",
        "(verify~|check~|assert~|ensure~|expect~|confirm~|validate~|make~ (sure|certain)|observe~|notice~|note~ \
         |[should|can|will|(is|am|are|should be) able to] see~) [that|, that|:] #verify | (verify~|check~|test~) \
         (if|whether|to see that) #verify \
         | wait~ [[for] (up to|at most) {number} <time-unit>] (until|till|for|on) #wait \
         | (once|after|as soon as) #wait",
    ),
    ("time-unit", "s | sec | secs | second | seconds | (ms|milliseconds) #ms"),
    // Statements
    (
        "adverb",
        "still | now | also | again | already | currently | then | always | all | both | clearly | immediately \
         | briefly | finally | soon | eventually | instantly | automatically | fully | successfully | correctly",
    ),
    ("not", "(not [yet] | no longer | never) #not"),
    ("modal", "(should|must|will|shall) #modal"),
    (
        "is",
        "[<adverb>] (is|are|am|was|were|remains|remain|stays|stay|becomes|become|gets|get|has been|have been) \
         [<adverb>] [<not>] [being|getting] | ([now|still] <modal>|[<not>] to) [<adverb>] [<not>] \
         (be|remain|stay|become|get|have been) [<adverb>]",
    ),
    ("does", "[(<modal>|does|do|did|has|have|can|is|are|[<not>] to) [<adverb>] [<not>] | <adverb> | <not>]"),
    ("subject", "[no #not|neither #not] {subject}"),
    (
        "visible",
        "visible | shown | displayed | present | listed | rendered | seen | showing | there | presented | offered \
         | in view | on [the] (page|screen) | open #opens | opened #opens | loaded #opens | found | back \
         | available #control | (included|returned) #placed | (thrown|raised|triggered|received) #notice",
    ),
    (
        "hidden",
        "hidden | gone | absent | invisible | missing | nowhere [to be (seen|found)] | removed | dismissed \
         | filtered out | deleted #placed | closed #opens",
    ),
    (
        "appear",
        "appear~ | reappear~ | re-appear~ | show~ [up] | display~ | exist~ | pop~ up | come~ (up|back) | remain~ \
         | flash~ up | fade~ in | confirm~ (it|this|the change) | (open~|load~|slide~ (in|open)) #opens",
    ),
    (
        "disappear",
        "disappear~ | vanish~ | go~ away | fade~ [out|away] | hide~ | drop~ out | clear~ #notice | close~ #opens",
    ),
    (
        "show",
        "show~ | display~ | read~ | say~ | state~ | report~ | ask~ | list~ #offers | indicate~ | announce~ | warn~ \
         | present~ | confirm~ | offer~ #offers | (tell~|inform~|warn~|ask~) (you|me|us|the user) \
         | greet~ (you|me|the user) (with|as) | (contain~|include~|mention~) #contains | explain~ \
         | (hold~|keep~|retain~) #holds | (has|have) | equal~ [to] | match~ | render~ | greet~ | complain~ | answer~ \
         | (confirm~|respond~|reply~|answer~) with | (show~ [up]|display~|appear~) as \
         | (change~|switch~|turn~) [back] (to|into) #changes | (update~|change~) to (show|display|read) \
         | (update~|revert~|reset~|default~|come~|drop~|rise~|increase~|decrease~\
         |go~ (up|down)) [back] to",
    ),
    (
        "the-text",
        "[[the|a|an] (text|words|word|string|label|content|status|state|role|price|total|count \
         | (option|options) #offers | [validation|error|warning] (message|error|warning) #message) [of] | that] [:]",
    ),
    (
        "compare",
        "<is> [exactly|equal to|set to|back (to|at)|:] \
         | <does> (equal~ [to]|read~|say~|(change~|update~|point~|return~|go~) [back] to|become~\
         |(contain~|include~|has|have|show~|carry~|mention~) #contains | (start~|begin~) with #starts \
         | end~ (with|in) #ends \
         | match~ #matches) [:]",
    ),
    (
        "see",
        "<does> [[be] able to] (see~|notice~|observe~|find~|get~|receive~) [:] | am able to see \
         | <is> (shown|offered|presented with|given|greeted (with|by))",
    ),
    ("page", "[the] [current] (page [body|content|text]|screen|app|application|site|ui|browser|system|window)"),
    ("in-order", "in [exactly] (this|that|the given|the same) order"),
    ("search", "[the] (search|query|filter) <does> (return~|find~|yield~|give~)"),
    ("count", "[exactly|only|just|a total of] ({number} | no #zero | a single #one)"),
    ("times", "[exactly|only] (once #one | twice #two | {number} (times|time))"),
    // Actions
    ("click", "(click~|tap~|left-click~|left click~|single-click~) [[anywhere|somewhere] on|at] [:]"),
    ("press", "(press~|hit~|push~) [on|at]"),
    (
        "type",
        "(type~ [in|out]|enter~|paste~) [:] | (start~|begin~) (typing|entering) | input~ | write~ | put~ | key~ in \
         | insert~ | provide~ | supply~ | fill~ in | re-enter~ | reenter~ | retype~ | re-type~",
    ),
    ("into", "[again] (in|into|in to|inside|to|on|as #as|for|under|at)"),
    ("file", "[audio|video|image|text|csv|json|pdf|zip] (file|files|image|photo|picture|document|attachment) #file"),
    ("judged", "[a|an|the] (valid|invalid|wrong|correct|incorrect|same|different|existing|weak|strong)"),
    ("choose", "(select~|choose~|pick~) [:]"),
    (
        "go",
        "(go~|navigate~|browse~|head~|proceed~|move~|jump~) [straight|directly|back|over|on] (to|into) [:] \
         | (navigate~|go~) on | go~ in | visit~ [:] | revisit~ | come~ back to",
    ),
    ("contents", "[the] [existing|current|old] (text|value|contents|content) (in|of|from|inside)"),
    (
        "url",
        "[the] [current|page|browser] (url|address #loose|path #loose|location #loose|address bar|route #loose\
         |url path|query [string])",
    ),
    (
        "native",
        "[the|a] [browser|browser's|native|js|javascript] (alert|alertbox|confirm|confirmbox|confirmation|prompt\
         |dialog|popup) [dialog|box|popup|prompt|message]",
    ),
    ("browser-dialog", "the (browser|browser's|native) (alert|confirm|confirmation|prompt|dialog) [dialog|box|popup]"),
    ("tab", "[browser] (tab|window)"),
    // Business flows
    (
        "keep",
        "(remember~|note~ [down]|memorize~|memorise~|(write~|jot~|take~) down|(make~|take~) [a] note of|capture~\
         |count~ #counts) #sure | record~ | store~ | save~ | keep~ | copy~ | copies | read~ | grab~",
    ),
    (
        "naming",
        "[,] (as|under [the name]|into|in [a|the] variable [named|called]|in|[and] (call~|calling|name~) (it|this|that) #sure \
         |and (remember~|note~|keep~|save~|store~) (it|this|that) as #sure) {word} [for later]",
    ),
    (
        "order",
        "[in] (ascending #up|descending #down|alphabetical #up|reverse alphabetical #down|increasing #up|decreasing #down) [order] \
         | alphabetically #up | [from] (a to z|a-z|(lowest|smallest|low|oldest|earliest) to (highest|largest|high|newest|latest)) #up \
         | [from] (z to a|z-a|(highest|largest|high|newest|latest) to (lowest|smallest|low|oldest|earliest)) #down \
         | [with] [the] ((lowest|smallest|cheapest|oldest|earliest) #up|(highest|largest|biggest|newest|latest|most recent) #down) first",
    ),
    (
        "rows",
        "[[at least] (these|the following|the) (rows|lines|entries|items|values|data|records|table|row|line) [below]|the following|this|as follows]",
    ),
    ("error", "[validation|form] (error [message|messages|banner|toast]|errors)"),
    ("response", "[the] [api|json] (response|response's|reply) [body] | the (api|json)"),
    (
        "field",
        "<response> [field] {quoted} [field|value] | in (<response>|the json response) [,] {quoted} | the response's {field} [field] \
         | [the] [field] {quoted} [field|value|property] (in|of|from) <response> | the {field} [field] (in|of|from) <response>",
    ),
    (
        "status",
        "[a|an|the] [http] [status [code] [of]] {number} [ok|created|no content|not found|forbidden|unauthorized|status]",
    ),
    (
        "own-browser",
        "in (another|a (new|second|separate|different|fresh)|(his|her|their) own) (browser|session) [window]",
    ),
    ("caller", "as {actor} | (anonymously|without (logging in|credentials|authentication)) #anonymous"),
    (
        "download",
        "(the|that|this) (downloaded (file|csv [file]|export|report|document)|exported (file|csv)|csv [file|export]|download|export [file]|file)",
    ),
];
