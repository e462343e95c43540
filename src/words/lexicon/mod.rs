//! The English that we know: closed classes of words, verbs of using and seeing, and nouns for the parts of a page.

mod nouns;
mod terms;
mod verbs;

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

use once_cell::sync::Lazy;

use super::token::Token;
pub use nouns::*;
pub use terms::*;
pub use verbs::*;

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

/// Words that turn a step round, or make it one of order or degree, without being negations.
pub const WEIGHTY: Class = 1 << 21;

/// What icons are called.
pub const PICTURE: Class = 1 << 22;

/// Nouns that describe a value, and so are none: "some text", "new password".
pub const DATUM: Class = 1 << 23;

/// Words by which an absence is one that may take a while.
pub const LEAVING: Class = 1 << 24;

/// Vague words that a quoted text makes definite: `the existing user "ann"`.
pub const JUDGING: Class = 1 << 25;

/// What a person has in mind, and does not do on the page.
pub const INTENTION: Class = 1 << 26;

/// What an app does with what it is given.
pub const OUTCOME: Class = 1 << 27;

const ORDINALS: &str = "first second third fourth fifth sixth seventh eighth ninth tenth";
pub const NUMBERS: &str = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen \
    sixteen seventeen eighteen nineteen twenty";

/// Each as one word, however an app spaces it.
pub const LOG_IN: &[&str] = &["login", "logon", "signin", "signon"];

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
        "top bottom foot left right upper lower middle centre center top-left top-right bottom-left bottom-right \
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
    (
        WEIGHTY,
        "lack lacks lacking miss misses omit omits exclude excludes fail fails free hardly barely almost nearly \
         prevent prevents prevented refrain refrains avoid avoids forget forgets pretend pretends refuse refuses \
         unable dont rid fewer less least most more half approx approximately about roughly twice sorted ordered \
         ranked ascending descending alphabetical alphabetically reverse reversed newest oldest latest earliest \
         highest lowest cheapest largest smallest duplicates bold italic struck strikethrough underlined centered \
         centred aligned absence disappearance provided assuming case and/or",
    ),
    (
        PICTURE,
        "gear cog cogwheel wrench pen pencil trash trashcan bin dots ellipsis kebab hamburger burger magnifier \
         magnifying plus minus cross x star heart bell eye lock padlock paperclip funnel floppy house lhs rhs",
    ),
    (
        DATUM,
        "text value values string name names data detail details information info number numbers character \
         characters chars digits letters words password passwords pwd username email address credentials date time \
         input content title description url code field fields option long short blank empty default whitespace spaces",
    ),
    (
        LEAVING,
        "disappear disappears disappeared vanish vanishes vanished go goes gone fade fades hide hides hidden drop \
         drops close closes closed clear clears stop stops leave leaves removed dismissed deleted filtered longer \
         anymore more eventually replaced instead",
    ),
    (
        JUDGING,
        "valid invalid correct incorrect wrong existing specific same different newly following expected desired",
    ),
    (
        INTENTION,
        "want wants wish wishes decide decides decided need needs intend intends realise realises realize realizes \
         remember remembers reconsider reconsiders mind ready happy satisfied",
    ),
    (
        OUTCOME,
        "accepts accepted refuses refused rejects rejected saves saved stores stored creates created deletes deleted \
         removes removed adds added updates updated confirms confirmed processes processed responds replies complains \
         succeeds fails submitted records recorded registers registered applies applied changed sent",
    ),
    (ORDINAL, ORDINALS),
    (ORDINAL, "last final topmost"),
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

/// Whether `word` is one of a list that spaces separate.
pub fn is_among(word: &str, list: &str) -> bool {
    list.as_bytes().split(|&byte| byte == b' ').any(|known| known == word.as_bytes())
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
