//! The words that the grammar knows, by class, and the nouns for the parts of a page.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

use once_cell::sync::Lazy;

use super::token::Token;
pub use crate::ir::public::plural as with_s;

/// A word with its case folded, as a number that is quick to compare.
pub type Key = u64;
/// A set of the classes below.
pub type Class = u32;

pub const DETERMINER: Class = 1;
/// Words that leave open which element or value is meant.
pub const VAGUE: Class = 1 << 1;
pub const AUXILIARY: Class = 1 << 2;
pub const NEGATION: Class = 1 << 3;
pub const CONDITION: Class = 1 << 4;
pub const CONJUNCTION: Class = 1 << 5;
pub const PREPOSITION: Class = 1 << 6;
/// Pronouns and adverbs, which are never part of a description.
pub const FUNCTION: Class = 1 << 7;
/// Verbs that can only be something that the tester does.
pub const GESTURE: Class = 1 << 8;
/// Verbs that start a purpose ("to save it") or a label ("Add item").
pub const VERB: Class = 1 << 9;
/// Verbs and participles that make a statement.
pub const PREDICATE: Class = 1 << 10;
pub const STATE: Class = 1 << 11;
pub const LOOK: Class = 1 << 12;
pub const POSITION: Class = 1 << 13;
pub const ORDINAL: Class = 1 << 14;

/// What a browser does not show.
pub const OFF_PAGE: Class = 1 << 15;

/// Adjectives that may be a name ("the active filter"), but beside a name are a claim.
pub const TRAIT: Class = 1 << 16;

/// What an element has, but does not show as text.
pub const PROPERTY: Class = 1 << 17;

/// Adjectives that point to an earlier step, as in "the new post".
pub const EARLIER: Class = 1 << 18;

/// Things of which a page has many, so that "the post" names none.
pub const CONTENT: Class = 1 << 19;

/// When or how often, which no step can keep to.
pub const OCCASION: Class = 1 << 20;

const ORDINALS: &str = "first second third fourth fifth sixth seventh eighth ninth tenth";
const NUMBERS: &str = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen \
    sixteen seventeen eighteen nineteen twenty";

const CLASSES: &[(Class, &str)] = &[
    (DETERMINER, "the a an this that my your our their his her its"),
    (
        VAGUE,
        "any some each every all both several many few multiple various other another same different valid invalid \
         correct incorrect wrong proper appropriate relevant corresponding respective desired expected random \
         arbitrary existing specific certain particular above-mentioned aforementioned necessary suitable \
         something anything everything nothing anywhere somewhere everywhere outside one ones these those etc \
         newly previously whichever whatever only following",
    ),
    (AUXILIARY, "is are am was were be been being has have had does do did should shall must will would can could"),
    (NEGATION, "not no never neither nor without except none nobody"),
    (
        CONDITION,
        "if unless or either whether when whenever while until once otherwise else might may maybe optionally \
         optional possibly depending because although though where",
    ),
    (CONJUNCTION, "and then but & so"),
    (
        PREPOSITION,
        "in on at of for from to into onto with within inside under below beneath underneath above over beside near \
         toward towards by as via using through after before between behind during than like per across against upon",
    ),
    (
        FUNCTION,
        "i we you they he she it them him there here which who whose what how now again still also just already longer \
         anymore twice times properly correctly successfully quickly slowly repeatedly rapidly itself e.g. away",
    ),
    (
        GESTURE,
        "click clicks clicking tap taps press presses pressing hit hover hovers enters types typing fill fills selects \
         choose chooses tick untick uncheck drag scroll navigate navigates verify assert ensure observe wait repeat",
    ),
    (
        VERB,
        "accept access acknowledge activate add adjust advance agree apply approve archive assign attach authenticate \
         begin bring browse buy cancel change choose clear clone close collapse commit complete compose configure \
         confirm connect continue copy create deactivate delete deploy deselect disable discard dismiss display \
         download duplicate edit empty enable end enter execute exit expand export fetch filter find finish flag \
         focus follow generate get give go hide import initiate insert install invite invoke join jump keep launch \
         leave load lock log login look make manage mark merge modify move narrow navigate open pay perform persist \
         pick pin place post preview print proceed publish put reach read refresh register reject reload remove \
         rename reopen reorder reply request reset restart restore retry return reveal revert review run save search \
         see select send set share show sign skip sort star start stop store submit subscribe switch take toggle \
         trigger try turn undo unlock unpublish update upload use view write",
    ),
    (
        PREDICATE,
        "appear appears appeared reappear reappears disappear disappears disappeared vanish vanishes shows shown \
         showing displays displayed displaying contains contain containing includes including says saying reads \
         holds exists exist remains remain stays becomes become opens closes sees visible invisible gone listed \
         works happens occurs matches equals loads fails succeeds gets goes having matching \
         named called labelled labeled titled",
    ),
    (
        STATE,
        "disabled enabled checked unchecked ticked unticked selected unselected hidden highlighted empty greyed grayed",
    ),
    (
        LOOK,
        "red green blue yellow orange purple pink grey gray black white big large small little tiny round square bold \
         primary secondary floating",
    ),
    (
        POSITION,
        "top bottom left right upper lower middle centre center top-left top-right bottom-left bottom-right \
        upper-left upper-right lower-left lower-right left-hand right-hand far very",
    ),
    (
        OFF_PAGE,
        "request response json database db cookie cookies payload server backend clipboard storage logs console \
         terminal shell stdout stderr viewport",
    ),
    (PROPERTY, "placeholder color colour width height font opacity attribute class href src style"),
    (
        EARLIER,
        "new created added deleted removed updated edited renamed uploaded saved seeded copied cloned invited linked \
         entered selected",
    ),
    (
        CONTENT,
        "post file folder directory document user channel project product result item row record entry card message \
         element task",
    ),
    (TRAIT, "active inactive available unavailable unread done open pending missing absent read-only blank stale"),
    (
        OCCASION,
        "thrice sometimes seldom often daily today tomorrow yesterday tonight overnight later earlier forever offline \
         mobile weekdays weekends mondays tuesdays wednesdays thursdays fridays saturdays sundays",
    ),
    (ORDINAL, ORDINALS),
    (ORDINAL, "last final topmost"),
];

/// What a noun says about the use of its element.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    Control,
    Toggle,
    Field,
    /// A field with options.
    Choice,
    /// Options to click.
    Menu,
    /// One of many, known by its text: a row, a card.
    Item,
    Region,
    Message,
    Toast,
    Page,
    Other,
}

#[derive(Clone, Copy, Debug)]
pub struct Noun {
    pub singular: &'static str,
    pub sort: Sort,
    pub role: Option<&'static str>,
    pub plural: bool,
}

/// The sort, the role that is stated, and the nouns.
pub const NOUNS: &[(Sort, Option<&str>, &str)] = &[
    (
        Sort::Control,
        Some("button"),
        "button,btn,icon button,push button,toggle button,action button,cta,button label,button text",
    ),
    (Sort::Control, Some("link"), "link,hyperlink,text link,nav link,navigation link,menu link"),
    (Sort::Control, Some("tab"), "tab"),
    (Sort::Control, Some("menuitem"), "menu item,menuitem,menu entry,menu option"),
    (Sort::Control, Some("option"), "option,suggestion"),
    (Sort::Control, Some("treeitem"), "tree item,tree node"),
    (Sort::Control, Some("columnheader"), "column header,column heading"),
    (
        Sort::Control,
        None,
        "icon,symbol,arrow,chevron,control,chip,pill,submenu,sub-menu,accordion,expander,swatch,caret",
    ),
    (Sort::Toggle, Some("checkbox"), "checkbox,check box,check-box,tickbox,tick box"),
    (Sort::Toggle, Some("radio"), "radio,radio button,radiobutton,radio option,radio box"),
    (Sort::Toggle, Some("switch"), "switch,toggle,toggle switch"),
    (Sort::Field, Some("textbox"), "textbox,text box,textarea,text area"),
    (Sort::Field, Some("searchbox"), "searchbox"),
    (Sort::Field, Some("spinbutton"), "spinbutton"),
    (Sort::Field, Some("slider"), "slider"),
    (
        Sort::Field,
        None,
        "field,input,box,input field,inputfield,input box,text field,textfield,text input,form field,entry field,\
         text input field,text input box,file field,file input,editor,text editor,rich text editor,search bar,\
         date picker,datepicker",
    ),
    (
        Sort::Choice,
        Some("combobox"),
        "dropdown,drop-down,drop down,dropdown menu,drop-down menu,drop down menu,dropdown list,drop-down list,\
         drop down list,dropdown field,dropdown box,select,select box,select list,select field,select menu,combobox,\
         combo box,combo,picklist,autocomplete,pulldown",
    ),
    (Sort::Choice, Some("listbox"), "listbox,list box,multiselect,multi-select"),
    (Sort::Choice, Some("radiogroup"), "radio group"),
    (Sort::Choice, None, "picker,selector,chooser,switcher,input group"),
    (Sort::Menu, Some("menu"), "menu,context menu,popup menu"),
    (Sort::Menu, None, "suggestion list,side menu,sidebar menu,menu bar,menubar"),
    (Sort::Item, Some("row"), "row,table row,data row"),
    (Sort::Item, Some("listitem"), "list item,listitem"),
    (Sort::Item, Some("cell"), "cell,table cell"),
    (Sort::Item, None, "item,entry,card,tile,record,line,line item"),
    (
        Sort::Region,
        Some("dialog"),
        "dialog,dialogue,modal,dialog box,dialog window,modal dialog,modal window,popup,pop-up,pop up,popup window,\
         pop-up window,popup dialog,pop-up dialog,modal popup,popup modal,lightbox,dialog title,modal title,\
         dialog text,dialog message,dialog header,modal header,dialog body,modal body,dialog footer,modal footer",
    ),
    (Sort::Region, Some("frame"), "frame,iframe"),
    (Sort::Region, Some("form"), "form"),
    (Sort::Region, Some("table"), "table,data table"),
    (Sort::Region, Some("list"), "list"),
    (Sort::Region, Some("tree"), "tree"),
    (Sort::Region, Some("toolbar"), "toolbar,tool bar"),
    (Sort::Region, Some("tooltip"), "tooltip,tool tip"),
    (Sort::Region, Some("alert"), "alert"),
    (Sort::Region, Some("tabpanel"), "tab panel"),
    (Sort::Region, Some("navigation"), "navigation,nav,navbar,nav bar,nav menu,navigation bar,navigation menu"),
    (
        Sort::Region,
        None,
        "section,region,area,panel,pane,group,fieldset,block,container,widget,window,column,grid,header,footer,\
         page header,page footer,\
         sidebar,side bar,sidenav,side panel,drawer,top bar,app bar,title bar,status bar,bar,breadcrumb,pager,\
         pagination,popover,overlay,ribbon,corner,side",
    ),
    (Sort::Other, Some("heading"), "heading,headline,subheading,page heading,main heading,section heading,h1,h2,h3"),
    (Sort::Other, Some("img"), "image,picture"),
    (Sort::Other, Some("progressbar"), "progress bar,progressbar"),
    (
        Sort::Other,
        None,
        "element,label,badge,filter,filter badge,tag,counter,spinner,indicator,logo,avatar,thumbnail,node,module",
    ),
    (
        Sort::Message,
        None,
        "message,text,error,warning,notice,hint,note,phrase,string,word,caption,confirmation,error text,help text,\
         empty state,empty state text,empty state message",
    ),
    (
        Sort::Toast,
        None,
        "toast,notification,snackbar,snack bar,flash,banner,toast message,toast notification,snackbar message,\
         flash message,flash notice,notification message,banner message,notification banner,growl",
    ),
    (Sort::Page, None, "page,screen,view,webpage,web page,page body"),
];

/// Keys are hashes already.
#[derive(Default)]
pub struct KeyHasher(u64);

impl Hasher for KeyHasher {
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes.iter().fold(self.0, |hash, byte| mix(hash, u64::from(*byte)));
    }

    fn write_u64(&mut self, key: u64) {
        self.0 = key;
    }
}

pub type KeyMap<Value> = HashMap<Key, Value, BuildHasherDefault<KeyHasher>>;

fn mix(hash: u64, value: u64) -> u64 {
    (hash ^ value).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
}

pub fn key(word: &str) -> Key {
    word.bytes().fold(1, |hash, byte| mix(hash, u64::from(byte.to_ascii_lowercase())))
}

fn compound_key(words: &str) -> Key {
    words.split(' ').map(key).fold(0, mix)
}

pub fn class(word: Key) -> Class {
    static WORDS: Lazy<KeyMap<Class>> = Lazy::new(|| {
        let mut words = KeyMap::default();
        for (class, list) in CLASSES {
            list.split_whitespace().for_each(|word| *words.entry(key(word)).or_default() |= class);
        }
        words
    });
    WORDS.get(&word).copied().unwrap_or(0)
}

static NOUNS_BY_KEY: Lazy<KeyMap<Noun>> = Lazy::new(|| {
    let mut nouns = KeyMap::default();
    for &(sort, role, list) in NOUNS {
        for singular in list.split(',') {
            nouns.insert(compound_key(singular), Noun { singular, sort, role, plural: false });
            nouns.insert(compound_key(&with_s(singular)), Noun { singular, sort, role, plural: true });
        }
    }
    nouns
});

/// The noun that is exactly these tokens.
pub fn noun(tokens: &[Token]) -> Option<Noun> {
    NOUNS_BY_KEY
        .get(&tokens.iter().map(|token| token.key).fold(0, mix))
        .copied()
        .filter(|_| tokens.iter().all(Token::is_word))
}

/// The longest noun that ends the tokens, and the tokens before it.
pub fn final_noun<'t, 'a>(tokens: &'t [Token<'a>]) -> Option<(&'t [Token<'a>], Noun)> {
    (tokens.len().saturating_sub(3)..tokens.len()).find_map(|at| Some((&tokens[..at], noun(&tokens[at..])?)))
}

pub fn sort_of(noun: &str) -> Option<Sort> {
    NOUNS_BY_KEY.get(&compound_key(noun)).map(|noun| noun.sort)
}

/// Whether the words end as the labels of fields do: "Last name", "user_email", "billingCity".
pub fn is_field_name(words: &str) -> bool {
    const ENDINGS: &str = "name email e-mail password title description address phone city country code url slug \
        summary subject comment quantity amount price date label key search query role status type category";
    let last = words.trim_end_matches([':', '*', ' ']).rsplit([' ', '_']).next().unwrap_or_default();
    let last =
        last.rfind(char::is_uppercase).filter(|_| last.starts_with(char::is_lowercase)).map_or(last, |at| &last[at..]);
    last.eq_ignore_ascii_case("username") || ENDINGS.split(' ').any(|ending| last.eq_ignore_ascii_case(ending))
}

/// Whether the word names what is usually picked from a list.
pub fn is_list_name(word: &str) -> bool {
    const LISTS: &str = "role country language status category priority currency timezone type namespace size color \
        colour gender method format mode level theme year month severity";
    LISTS.split(' ').any(|list| word.eq_ignore_ascii_case(list))
}

/// The singular, if the word is a plural.
pub fn singular(word: &str) -> Option<String> {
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
        _ => with_s(verb).strip_suffix("ies").map_or_else(|| format!("{stem}ed"), |stem| format!("{stem}ied")),
    };
    [verb.to_owned(), with_s(verb), format!("{stem}ing"), past]
}

pub fn number(token: &Token) -> Option<u32> {
    let spelled = || NUMBERS.split(' ').position(|word| token.is(word)).map(|at| at as u32);
    token.text.parse().ok().filter(|_| !token.text.starts_with('+')).or_else(spelled)
}

/// 0 for "first" or "1st", and -1 for "last".
pub fn ordinal(token: &Token) -> Option<i32> {
    if token.has(ORDINAL) {
        let position = ORDINALS.split(' ').position(|word| token.is(word)).map(|at| at as i32);
        return position.or(Some(if token.is("topmost") { 0 } else { -1 }));
    }
    let digits = ["st", "nd", "rd", "th"].iter().find_map(|ending| token.text.strip_suffix(ending))?;
    digits.parse::<i32>().ok().filter(|place| *place > 0 && token.is_word()).map(|place| place - 1)
}
