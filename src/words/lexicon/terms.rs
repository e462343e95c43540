//! The part that a word or a short phrase can play in a step.

use once_cell::sync::Lazy;

use super::{Key, KeyMap, key};
use crate::words::forms;
use crate::words::token::Token;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Term {
    Use(Gesture),
    /// It says that a check follows.
    Verify,
    /// It says that what follows comes of the action before.
    Expected,
    Claim(Predicate),
    State(State),
    Link(Link),
    Not,
    /// A negation of what was so before.
    NoLonger,
    /// "Should" and "must", which make a check of a statement.
    Modal,
    /// "Does" and "will", which say nothing.
    Helper,
    Article(Article),
    Person,
    It,
    /// Another word for this noun of the lexicon.
    Noun(&'static str),
    Address,
    /// The title of the browser's tab.
    Title,
    /// The header row is counted too.
    WithHeader,
    /// Nothing else is listed.
    Only,
    Idle,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gesture {
    Click,
    DoubleClick,
    RightClick,
    Hover,
    Scroll,
    /// An address, or whatever leads somewhere.
    Open,
    Enter,
    Set,
    Choose,
    Tick,
    Untick,
    Clear,
    Leave,
    Upload,
    Search,
    Sort,
    Reload,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Predicate {
    /// Someone sees what follows.
    Sees,
    /// Something shows what follows, among other things.
    Shows,
    Is,
    Starts,
    Ends,
    /// Someone is at the place that follows.
    Arrives,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    Visible,
    Absent,
    Open,
    Closed,
    Enabled,
    Disabled,
    Checked,
    Unchecked,
    Selected,
    Empty,
    Focused,
    /// Of the rows.
    First,
    Last,
}

/// How a phrase hangs on what came before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Link {
    In,
    From,
    Of,
    For,
    To,
    As,
    With,
    Under,
    Above,
    Beside,
    LeftOf,
    RightOf,
    Named,
    Saying,
    /// The phrase before it is its owner.
    Own,
    And,
    /// It joins only what is negated.
    Or,
    Comma,
    Colon,
    Arrow,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Article {
    Definite,
    Indefinite,
    /// It belongs to what the clause before was about.
    Its,
}

/// A word that ends in `~` stands for all its forms.
const TERMS: &[(Term, &str)] = {
    use self::{Gesture::*, Link::*, Predicate::*, State::*, Term::*};
    &[
        (Use(Click), "click~,click~ on,click~ at,click~ in,click~ into,clk,tap~,tap~ on,press~,press~ on,hit~,push~"),
        (Use(Click), "follow~,use~,activate~,answer~,expand~,collapse~,unfold~,toggle~,make~ a click on,left-click~"),
        (Use(DoubleClick), "double-click~,double click~,doubleclick~,dbl-click,dblclick,make~ double click"),
        (Use(RightClick), "right-click~,right click~,r-click"),
        (
            Use(Hover),
            "hover~,hover~ over,hover~ the mouse over,hover~ the mouse cursor over,hover~ the cursor over,mouse~ over,point~ at,move~ the mouse over,place~ the mouse over",
        ),
        (Use(Hover), "place~ the mouse cursor over,move~ the cursor over,move~ the pointer over,move~ the mouse to"),
        (Use(Scroll), "scroll~,scroll~ down,scroll~ up"),
        (Use(Gesture::Open), "go~,go~ back,gone,goto,navigate~,navigate~ back,nav,browse~,head~,head~ back,head~ over"),
        (Use(Gesture::Open), "proceed~,jump~,switch~,switch~ back,switch~ over,return~,come~ back,visit~,revisit~"),
        (
            Use(Gesture::Open),
            "open~,open~ up,reopen~,re-open~,load~,access~,view~,start~ at,start~ on,start~ from,begin~ at",
        ),
        (
            Use(Gesture::Open),
            "begin~ on,launch~,pull~ up,move~ on,change~ to,enter~,back to,get~ to,turn~ to,over to,continue~ to",
        ),
        (
            Use(Enter),
            "type~,type~ in,enter~,write~,written,put~,put~ in,input~,insert~,provide~,supply~,paste~,key~ in",
        ),
        (Use(Enter), "specify~,give~,gave,give~ it,add~,fill~,fill~ in,fill~ out,complete~,populate~,retype~,re-type~"),
        (Use(Enter), "re-enter~,reenter~,repeat~,record~,try~,introduce~,digit~,confirm~ the password with"),
        (Use(Enter), "identify~ herself as,identify~ himself as,identify~ myself as,identify~ themselves as"),
        (Use(Set), "set~,change~,update~,replace~,overwrite~,edit~,correct~,modify~,adjust~,alter~,make~,switch~"),
        (
            Use(Set),
            "turn~,toggle~,flip~,rename~,raise~,lower~,increase~,decrease~,reduce~,reset~,move~,bump~,revert~,restore~",
        ),
        (Use(Choose), "select~,choose~,chosen,pick~,opt~ for,sel"),
        (Use(Tick), "tick~,check~,check~ off,mark~,tick~ mark,enable~,activate~,turn~ on,switch~ on,toggle~ on,flag~"),
        (Use(Tick), "put~ a tick,put~ tick,put~ a check,put~ a checkmark,put~ a check mark"),
        (Use(Untick), "untick~,uncheck~,un-tick~,un-check~,unmark~,deselect~,unselect~,disable~,deactivate~,turn~ off"),
        (Use(Untick), "switch~ off,toggle~ off,remove~ the tick,remove~ tick,remove~ the check,remove~ the checkmark"),
        (Use(Clear), "clear~,clear~ out,empty~,erase~,wipe~,clean~,blank~ out,delete~ the value,delete~ the text"),
        (Use(Clear), "remove~ the value,remove~ the text,delete~ the contents,delete~ everything,remove~ everything"),
        (Use(Leave), "leave~,left,keep~,let~"),
        (Use(Upload), "upload~,attach~"),
        (Use(Search), "search~,search~ for,search~ by,search~ on,look~ up"),
        (Use(Sort), "sort~ by,sort~ on,sort~ the table by,sort~ the list by,sort~ the rows by,order~ by"),
        (Use(Reload), "reload~,refresh~"),
        (
            Verify,
            "verify~,check~,assert~,ensure~,expect~,confirm~,validate~,observe~,notice~,note~ that,control~,chk,exp",
        ),
        (
            Verify,
            "make~ sure,make~ certain,be sure,see~,find~,wait~ until,wait~ till,wait~ til,wait~ for,wait~ to see,locate~",
        ),
        (Verify, "look~ at,take~ a look at,inspect~,examine~,review~"),
        (Verify, "verify~ if,check~ if,verify~ whether,check~ whether,check~ for,look~ for,show~ that,confirm~ that"),
        (
            Expected,
            "expected :,expected result :,expected results :,expected outcome :,result :,outcome :,er :,check :",
        ),
        (Expected, "expect :,exp :,verify :,assert :,expected -,expected result -,whereupon,after which,as a result"),
        (Claim(Sees), "see~,seen,can see,able to see,notice~,observe~,find~,get~,got,receive~,there is,there are"),
        (Claim(Sees), "there be,theres,is shown,am shown,are shown,be shown,am told,is told,are told,be told,am asked"),
        (Claim(Sees), "is asked,be asked,are asked,am offered,is offered,be offered,am presented with,am greeted by"),
        (Claim(Sees), "is presented with,be presented with,is greeted by,is greeted with,am greeted with,am warned"),
        (Claim(Sees), "is warned,be warned,am informed,is informed,be informed,am notified,is notified,be notified"),
        (Claim(Sees), "which open~,which show~,which display~,which bring~ up,which reveal~,this open~,this show~"),
        (Claim(Sees), "this bring~ up,this reveal~,to see,where she can see,where he can see,where i can see"),
        (
            Claim(Shows),
            "show~,show~ up as,show~ as,display~,read~,say~,said,state~,report~,ask~,list~,indicate~,offer~",
        ),
        (
            Claim(Shows),
            "announce~,warn~,present~,confirm~,tell~,inform~,greet~,contain~,include~,incl,incl .,mention~,explain~",
        ),
        (
            Claim(Shows),
            "hold~,keep~,kept,retain~,has,have,carry~,bear~,feature~,consist~ of,respond~ with,reply~ with,give~",
        ),
        (Claim(Shows), "complain~,notify~,remind~,prompt~,displayed as,shown as,listed as,marked,marked as,flagged as"),
        (Claim(Shows), "labelled,labeled,titled,headed,named,called,appear~ as,welcome~,reflect~,reveal~,render~"),
        (
            Claim(Shows),
            "marked with,tagged,tagged with,tagged as,labelled with,flagged with,narrow~ down to,narrow~ to",
        ),
        (
            Claim(Shows),
            "filtered down to,reduced to,limited to,records that,logs that,notes that,names,records,logs,cites,quotes",
        ),
        (Claim(Shows), "is the one for,is the one with,is that of,is about"),
        (Claim(Is), "are all,are both,filled,filled in,filled in as,set back to,return~ to"),
        (Claim(Is), "is,are,am,was,were,be,been,equal~,equal to,equals to,become~,became,remain~,stay~,continue~ as"),
        (Claim(Is), "set to,change~ to,change~ back to,change~ into,turn~ into,turn~ to,switch~ to,update~ to,back to"),
        (Claim(Is), "revert~ to,reset~ to,default~ to,default~ at,go~ back to,drop~ to,rise~ to,go~ up to,go~ down to"),
        (Claim(Is), "prefilled,pre-filled,prefilled with,pre-filled with,filled with,filled in with,populated with"),
        (Claim(Is), "auto-populated with,autofilled with,auto-filled with"),
        (Claim(Is), "pre-populated with,prepopulated with,preset to,preselected with,is written,stand~ at,down to"),
        (Claim(Starts), "start~ with,begin~ with,starts"),
        (Claim(Ends), "end~ with,end~ in,ends"),
        (Claim(Arrives), "land~ on,land~ at,land~ back on,arrive~ at,arrive~ on,end~ up on,end~ up at,redirect~ to"),
        (Claim(Arrives), "redirected back to,taken to,taken back to,sent to,sent back to,brought to,brought back to"),
        (Claim(Arrives), "returned to,forwarded to,directed to,navigated to,back on,back at,back in,take~ me to"),
        (Claim(Arrives), "take~ her to,take~ him to,take~ you to,take~ them to,take~ the user to,redirect~ me to"),
        (Claim(Arrives), "redirect~ the user to,redirect~ her to,redirect~ him to,reach~,redirect~ back to"),
        (Claim(Arrives), "bring~ me to,bring~ her to,bring~ him to,bring~ you to,bring~ them to,bring~ the user to"),
        (
            Claim(Arrives),
            "lead~ me to,lead~ her to,lead~ him to,lead~ to,take~ me back to,take~ her back to,take~ him back to",
        ),
        (
            Claim(Arrives),
            "return~ me to,return~ her to,return~ him to,send~ me to,send~ her to,send~ him to,put~ me on",
        ),
        (State(Visible), "visible,shown,displayed,present,presented,listed,rendered,seen,showing,there,offered,found"),
        (State(Visible), "available,appear~,reappear~,show~,show~ up,exist~,pop~ up,come~ up,come~ back,back,remain~"),
        (State(Visible), "to see,come~,in view,display~,display~ itself,stay~,included,given,provided,added,survive~"),
        (State(Visible), "left,moved,reported,announced,mentioned,stated,printed,raised,returned"),
        (State(First), "come~ first,is first,listed first,shown first,appear~ first,on top,head~ the list"),
        (State(Last), "come~ last,is last,listed last,shown last,appear~ last"),
        (State(Absent), "hidden,gone,absent,invisible,missing,nowhere,nowhere to be seen,nowhere to be found,removed"),
        (State(Absent), "disappear~,vanish~,go~ away,gone away,fade~ out,fade~ away,filtered out,drop~ out,drop~ off"),
        (State(self::State::Open), "open~,open~ up,open~ itself,load~,slide~ in,slide~ open,expanded"),
        (State(Closed), "close~,dismissed,close~ itself"),
        (State(Enabled), "enabled,clickable,editable,active"),
        (State(Disabled), "disabled,greyed out,grayed out,greyed-out,grayed-out,greyed,grayed,inactive,deactivated"),
        (State(Checked), "checked,ticked,marked,on,switched on,turned on,toggled on"),
        (State(Unchecked), "unchecked,unticked,unmarked,off,switched off,turned off,toggled off,unselected,deselected"),
        (State(Selected), "selected,chosen,preselected,pre-selected,active"),
        (State(Empty), "empty,blank,cleared,emptied"),
        (State(Focused), "focused,focussed,in focus,has focus,has the focus,have focus,have the focus"),
        (
            Link(In),
            "at the end of,at the start of,that appear~ in,that appear~ on,which appear~ in,that is in,part of,where it says,down in,up in,over in",
        ),
        (Link(In), "in,into,in to,inside,inside of,within,on,onto,at,among,@,located in,located at,located on"),
        (Link(From), "from,from within,out of"),
        (Link(Of), "of,belonging to,that belong~ to,which belong~ to"),
        (Link(For), "for,corresponding to,associated with"),
        (Link(To), "to,back to,set to,to be,to read,to say,to show,so it reads,so that it reads"),
        (Link(As), "as"),
        (Link(With), "with,w/,using,via,through,having,whose"),
        (Link(Under), "under,below,beneath,underneath"),
        (Link(Above), "above,over"),
        (Link(Beside), "next to,beside,near,alongside,adjacent to,against,opposite,about,regarding"),
        (Link(LeftOf), "to the left of,on the left of,left of"),
        (Link(RightOf), "to the right of,on the right of,right of"),
        (Link(Named), "named,called,labelled,labeled,titled,entitled,captioned,headed,marked,that is called,("),
        (Link(Named), "that start~ with,that begin~ with,starting with,beginning with,which start~ with"),
        (Link(Saying), "saying,reading,stating,asking,displaying,containing,showing,mentioning,announcing,confirming"),
        (Link(Saying), "that say~,which say~,that read~,which read~,that contain~,which contain~,that show~,including"),
        (Link(Saying), "that include~,that ask~,which ask~,that has,which has,telling,informing,warning that"),
        (
            Link(Saying),
            "that mention~,which mention~,that state~,which state~,that name~,naming,that end~ with,ending with",
        ),
        (Link(Own), "'s,’s"),
        (Link(And), "and,&,+,as well as,plus,along with,together with"),
        (Link(Or), "or,nor"),
        (Link(Colon), ":,<-,e.g.,for example,such as,namely,i.e"),
        (Link(Arrow), ">"),
        (Not, "can not,absence of,the absence of"),
        (NoLonger, "deletion of,the deletion of,removal of,the removal of,disappearance of,the disappearance of"),
        (Not, "not,no,never,neither,not any,not yet,no trace of,no sign of,no mention of,shouldnt,doesnt,isnt,arent"),
        (NoLonger, "no longer,no more,not more,not anymore,not any more,not any longer"),
        (Modal, "should,must,shall,has to,have to,is expected to,ought to,needs to"),
        (Helper, "does,do,did,will,has,have,had,is being,get~"),
        (Article(self::Article::Definite), "the,my,your,our,their,his,her,this,that,the one,the person"),
        (Article(self::Article::Indefinite), "a,an"),
        (Article(self::Article::Its), "its"),
        (Person, "i,we,you,they,he,she,me,us,him,her,them,the user,user"),
        (It, "it"),
        (Noun("page"), "system,app,application,site,website,browser,ui,interface,program,content area,main area"),
        (Noun("message"), "msg,question,sentence,words,wording,statement,feedback,alert message,info box"),
        (Noun("text"), "value,content,contents"),
        (Noun("error"), "err"),
        (Noun("button"), "btn"),
        (Noun("column"), "col"),
        (Noun("dialog"), "dlg,confirmation window,prompt"),
        (Noun("heading"), "title,header,page title,hdr,headline"),
        (Noun("h1"), "level-1 heading,level 1 heading,top-level heading"),
        (Noun("h2"), "level-2 heading,level 2 heading"),
        (Noun("h3"), "level-3 heading,level 3 heading"),
        (Noun("field"), "fld,zone"),
        (Noun("editor"), "edit box,edit area,editing box,editing area,editing window"),
        (Noun("dropdown"), "dd,ddl"),
        (Noun("checkbox"), "cb,chkbox"),
        (Noun("icon"), "sign,glyph"),
        (Noun("column header"), "column title"),
        (Address, "url,address,address bar,location bar,path,web address,browser's address,page url,current url"),
        (Title, "page title,tab title,browser title,window title,document title,browser tab,browser tab title"),
        (Title, "title of the page,title of the tab,title of the browser tab,page's title,browser's tab"),
        (WithHeader, "counting the header,counting the header row,including the header,including the header row"),
        (Only, "only,nothing but,nothing except,alone"),
        (Idle, "now,again,still,also,already,just,simply,please,kindly,then,next,first,finally,lastly,afterwards,too"),
        (Idle, "once more,once again,one more time,a second time,as well,instead,anymore,any more,any longer,at all"),
        (Idle, "yet,as expected,by default,successfully,correctly,immediately,automatically,directly,manually,both"),
        (Idle, "right away,straight away,as before,as usual,anywhere,somewhere,currently,clearly,exactly,indeed,well"),
        (
            Idle,
            "after that,this time,at this point,in it,on it,in there,here,there,given,when,and,but,that,this,actually",
        ),
        (
            Idle,
            "from there,from here,at this stage,initially,at first,eventually,soon,briefly,to the user,to me,to her,to him",
        ),
        (Idle, "try~ to,attempt~ to,proceed~ to,go~ on to,go~ ahead and,for now,by hand,thus,therefore,consequently"),
        (Idle, "mistakenly,accidentally,deliberately,by mistake,on purpose,additionally,in addition"),
        (Idle, "not counting the header,not counting the header row,excluding the header,excluding the header row"),
        (Idle, "a total of,in total,straight,promptly,with the mouse,among others,among other things,either,(,)"),
    ]
};

/// The longest first.
type Spellings = Vec<(Vec<Key>, Term)>;

static BY_FIRST_WORD: Lazy<KeyMap<Spellings>> = Lazy::new(|| {
    let mut table = KeyMap::<Vec<_>>::default();
    let entries = TERMS.iter().flat_map(|(term, list)| list.split(',').map(move |entry| (*term, entry)));
    for (term, entry) in entries.chain([(Term::Link(Link::Comma), ",")]) {
        let spellings = match entry.split(' ').find_map(|word| word.strip_suffix('~')) {
            Some(verb) => forms(verb).map(|form| entry.replacen(&format!("{verb}~"), &form, 1)).into(),
            None => vec![entry.to_owned()],
        };
        for words in spellings {
            let keys: Vec<Key> = words.split(' ').map(key).collect();
            let known = table.entry(keys[0]).or_default();
            if !known.contains(&(keys.clone(), term)) {
                known.push((keys, term));
            }
        }
    }
    table.values_mut().for_each(|entries| entries.sort_by_key(|(keys, _)| std::cmp::Reverse(keys.len())));
    table
});

/// Each term that the tokens start with, and how many of them it takes.
pub fn terms<'t>(tokens: &'t [Token]) -> impl Iterator<Item = (usize, Term)> + 't {
    let entries = tokens.first().and_then(|first| BY_FIRST_WORD.get(&first.key)).into_iter().flatten();
    let starts =
        move |keys: &[Key]| keys.len() <= tokens.len() && keys.iter().zip(tokens).all(|(key, word)| *key == word.key);
    entries.filter(move |(keys, _)| starts(keys)).map(|(keys, term)| (keys.len(), *term))
}
