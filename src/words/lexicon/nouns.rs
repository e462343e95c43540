//! The nouns for the parts of a page.

use once_cell::sync::Lazy;

use super::{Key, KeyMap, key, mix};
use crate::words::plural;
use crate::words::token::Token;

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

/// What a noun's last word says of how its element is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Field,
    Picture,
    Row,
    Column,
    /// A question, in whatever box.
    Prompt,
    /// Any box that pops up. Like a `Thing`, it rarely shows the words of its description.
    Popup,
    Thing,
}

const SHAPES: &[(Shape, &[&str])] = &[
    (Shape::Field, &["field", "input", "box", "textarea", "text area", "editor", "picker"]),
    (Shape::Picture, &["icon", "image", "logo", "picture", "avatar"]),
    (Shape::Row, &["row", "item", "entry", "card", "tile", "line", "record"]),
    (Shape::Column, &["column"]),
    (Shape::Prompt, &["confirmation", "prompt"]),
    (Shape::Popup, &["popup", "pop-up", "popover"]),
    (Shape::Thing, &["backdrop", "badge", "banner", "bar", "chart", "drawer", "indicator", "loader"]),
    (Shape::Thing, &["overlay", "panel", "preview", "sidebar", "skeleton", "spinner", "tooltip", "widget"]),
];

/// The noun of an element, in lower case and singular: "field", "top bar", "todo". It reads as its words.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Noun {
    words: String,
    pub sort: Option<Sort>,
    pub shape: Option<Shape>,
}

impl From<&str> for Noun {
    fn from(words: &str) -> Self {
        let ends_it = |end: &&str| words.strip_suffix(*end).is_some_and(|rest| rest.is_empty() || rest.ends_with(' '));
        let shape = SHAPES.iter().find(|(_, ends)| ends.iter().any(ends_it)).map(|(shape, _)| *shape);
        Self { words: words.to_owned(), sort: sort_of(words), shape }
    }
}

impl std::ops::Deref for Noun {
    type Target = str;

    fn deref(&self) -> &str {
        &self.words
    }
}

/// An entry of [`NOUNS`], as a sentence has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KnownNoun {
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
         error box,error summary,message box,warning box,empty state,empty state text,empty state message",
    ),
    (
        Sort::Toast,
        None,
        "toast,notification,snackbar,snack bar,flash,banner,toast message,toast notification,snackbar message,\
         flash message,flash notice,notification message,banner message,notification banner,growl",
    ),
    (Sort::Page, None, "page,screen,view,webpage,web page,page body"),
];

static NOUNS_BY_KEY: Lazy<KeyMap<KnownNoun>> = Lazy::new(|| {
    let mut nouns = KeyMap::default();
    for &(sort, role, list) in NOUNS {
        for singular in list.split(',') {
            nouns.insert(compound_key(singular), KnownNoun { singular, sort, role, plural: false });
            nouns.insert(compound_key(&plural(singular)), KnownNoun { singular, sort, role, plural: true });
        }
    }
    nouns
});

/// The noun that is exactly these tokens.
pub fn noun(tokens: &[Token]) -> Option<KnownNoun> {
    NOUNS_BY_KEY
        .get(&tokens.iter().map(|token| token.key).fold(0, mix))
        .copied()
        .filter(|_| tokens.iter().all(Token::is_word))
}

/// The longest noun that ends the tokens, and the tokens before it.
pub fn final_noun<'t, 'a>(tokens: &'t [Token<'a>]) -> Option<(&'t [Token<'a>], KnownNoun)> {
    (tokens.len().saturating_sub(3)..tokens.len()).find_map(|at| Some((&tokens[..at], noun(&tokens[at..])?)))
}

pub fn known(noun: &str) -> Option<KnownNoun> {
    NOUNS_BY_KEY.get(&compound_key(noun)).copied()
}

pub fn sort_of(noun: &str) -> Option<Sort> {
    known(noun).map(|noun| noun.sort)
}

/// Whether the words end as the labels of fields do: "Last name", "user_email", "billingCity".
pub fn is_field_name(words: &str) -> bool {
    const ENDINGS: &str = "name email e-mail password title description address phone city country code url slug \
        summary subject comment quantity amount price date label key search query role status type category";
    let last = words.trim_end_matches([':', '*', ' ']).rsplit([' ', '_']).next().unwrap_or_default();
    let last =
        last.rfind(char::is_uppercase).filter(|_| last.starts_with(char::is_lowercase)).map_or(last, |at| &last[at..]);
    last.eq_ignore_ascii_case("username") || super::is_among(&last.to_ascii_lowercase(), ENDINGS)
}

/// Whether the word names what is usually picked from a list.
pub fn is_list_name(word: &str) -> bool {
    const LISTS: &str = "role country language status category priority currency timezone type namespace size color \
        colour gender method format mode level theme year month severity";
    LISTS.split(' ').any(|list| word.eq_ignore_ascii_case(list))
}

fn compound_key(words: &str) -> Key {
    words.split(' ').map(key).fold(0, mix)
}
