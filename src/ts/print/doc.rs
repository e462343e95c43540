//! A document algebra with Prettier's rules for where lines break.

use std::borrow::Cow;
use std::rc::Rc;

use unicode_normalization::char::is_combining_mark;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

pub const PRINT_WIDTH: usize = 80;
pub const TAB_WIDTH: usize = 2;
const USUAL_STACK: usize = 40;

#[derive(Clone)]
pub enum Doc<'a> {
    Text(Cow<'a, str>),
    /// A space, or a line break if its group is broken.
    Line,
    /// Nothing, or a line break if its group is broken.
    SoftLine,
    HardLine,
    /// A comma if its group is broken.
    TrailingComma,
    Nested(Rc<Nested<'a>>),
    /// It starts and ends a line, so its layout depends on its depth alone.
    Apart(&'a dyn Apart),
}

pub trait Apart {
    /// `text` ends with the indentation for `depth`.
    fn print(&self, text: &mut String, depth: usize);
}

pub struct Nested<'a> {
    kind: Kind,
    parts: Vec<Doc<'a>>,
    will_break: bool,
    /// The columns that it takes on one line, if it can stand on one.
    flat_width: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Concat,
    Indent,
    /// On one line if that fits. The label is reported if it does not.
    Group(Option<Label>),
    /// The first part whose first line fits; else the last.
    Choice,
    /// After a space if it can begin there; else indented, on the next line.
    Fluid,
}

pub type Label = usize;

impl<'a> From<&'a str> for Doc<'a> {
    fn from(text: &'a str) -> Self {
        Self::Text(text.into())
    }
}

impl From<String> for Doc<'_> {
    fn from(text: String) -> Self {
        Self::Text(text.into())
    }
}

/// A `Vec<Doc>` of documents and texts.
macro_rules! docs {
    ($($part:expr),* $(,)?) => { vec![$($crate::ts::print::doc::Doc::from($part)),*] };
}
pub(super) use docs;

impl Doc<'_> {
    pub fn will_break(&self) -> bool {
        match self {
            Self::Nested(nested) => nested.will_break,
            other => matches!(other, Self::HardLine),
        }
    }

    fn flat_width(&self) -> Option<usize> {
        match self {
            Self::Text(text) => Some(width(text)),
            Self::Line => Some(1),
            Self::SoftLine | Self::TrailingComma => Some(0),
            Self::Nested(nested) => nested.flat_width,
            Self::HardLine | Self::Apart(_) => None,
        }
    }

    /// For one that has a [`Doc::flat_width`].
    fn write_flat(&self, text: &mut String) {
        match self {
            Self::Text(own) => text.push_str(own),
            Self::Line => text.push(' '),
            Self::Nested(nested) => {
                text.extend((nested.kind == Kind::Fluid).then_some(' '));
                deciding(nested.kind, &nested.parts).iter().for_each(|part| part.write_flat(text));
            }
            Self::SoftLine | Self::TrailingComma | Self::HardLine | Self::Apart(_) => {}
        }
    }
}

/// The parts that are shown on one line.
fn deciding<'p, 'a>(kind: Kind, parts: &'p [Doc<'a>]) -> &'p [Doc<'a>] {
    if kind == Kind::Choice { &parts[..1] } else { parts }
}

fn nested(kind: Kind, parts: Vec<Doc>, forced: bool) -> Doc {
    let deciding = deciding(kind, &parts);
    let own = (!forced).then_some(usize::from(kind == Kind::Fluid));
    let flat_width = own.and_then(|own| deciding.iter().try_fold(own, |sum, part| Some(sum + part.flat_width()?)));
    let will_break = flat_width.is_none() && (forced || deciding.iter().any(Doc::will_break));
    Doc::Nested(Rc::new(Nested { kind, parts, will_break, flat_width }))
}

pub fn concat(mut parts: Vec<Doc>) -> Doc {
    if parts.len() == 1 {
        return parts.remove(0);
    }
    nested(Kind::Concat, parts, false)
}

pub fn indent(parts: Vec<Doc>) -> Doc {
    nested(Kind::Indent, parts, false)
}

pub fn group(parts: Vec<Doc>) -> Doc {
    group_broken_if(false, parts)
}

pub fn group_broken_if(broken: bool, parts: Vec<Doc>) -> Doc {
    nested(Kind::Group(None), parts, broken)
}

pub fn labelled_group(label: Label, broken: bool, parts: Vec<Doc>) -> Doc {
    nested(Kind::Group(Some(label)), parts, broken)
}

pub fn choice(layouts: Vec<Doc>) -> Doc {
    nested(Kind::Choice, layouts, false)
}

pub fn fluid(value: Doc) -> Doc {
    nested(Kind::Fluid, vec![value], false)
}

pub fn join<'a>(separator: &[Doc<'a>], items: impl IntoIterator<Item = Doc<'a>>) -> Doc<'a> {
    let mut parts = Vec::new();
    for item in items {
        if !parts.is_empty() {
            parts.extend_from_slice(separator);
        }
        parts.push(item);
    }
    concat(parts)
}

/// Items between brackets: on one line, or one a line with a trailing comma.
pub fn list<'a>(brackets: [&'a str; 2], padding: Doc<'a>, items: impl IntoIterator<Item = Doc<'a>>) -> Vec<Doc<'a>> {
    let items = items.into_iter();
    let mut inside = Vec::with_capacity(3 * items.size_hint().0);
    for item in items {
        if inside.is_empty() {
            inside.push(padding.clone())
        } else {
            inside.extend([",".into(), Doc::Line])
        }
        inside.push(item);
    }
    docs![brackets[0], indent(inside), Doc::TrailingComma, padding, brackets[1]]
}

/// The columns that a text takes.
pub fn width(text: &str) -> usize {
    if text.is_ascii() {
        return text.len();
    }
    let joins_emoji = |letter| matches!(letter, '\u{200d}' | '\u{fe0f}' | '\u{1f3fb}'..='\u{1f3ff}');
    if text.contains(joins_emoji) {
        return text.width();
    }
    let columns = |letter: char| match letter.width() {
        Some(0) => usize::from(!is_combining_mark(letter)),
        other => other.unwrap_or(0),
    };
    text.chars().map(columns).sum()
}

#[derive(Clone, Copy)]
struct Command<'d> {
    depth: usize,
    flat: bool,
    doc: &'d Doc<'d>,
}

#[derive(Default)]
pub struct Rendered {
    pub text: String,
    /// The labelled groups that were broken for want of room.
    pub overflowed: Vec<Label>,
}

/// Lays `doc` out, starting at column 0.
pub fn render(doc: &Doc, print_width: usize) -> Rendered {
    render_after(String::new(), 0, doc, print_width)
}

/// Appends to `text`, which ends with the indentation for `depth`.
pub fn render_after(text: String, depth: usize, doc: &Doc, print_width: usize) -> Rendered {
    let (mut stack, trial) = (Vec::with_capacity(USUAL_STACK), Vec::with_capacity(USUAL_STACK));
    stack.push(Command { depth, flat: false, doc });
    let output = Rendered { text, overflowed: Vec::new() };
    let mut renderer = Renderer { print_width, column: depth * TAB_WIDTH, remeasure: false, stack, trial, output };
    while let Some(command) = renderer.stack.pop() {
        renderer.step(command);
    }
    renderer.output
}

struct Renderer<'d> {
    print_width: usize,
    column: usize,
    /// A forced line break has ended the line on which the flat group around it was measured.
    remeasure: bool,
    stack: Vec<Command<'d>>,
    /// Kept between calls of `fits`, to allocate once.
    trial: Vec<Command<'d>>,
    output: Rendered,
}

impl<'d> Renderer<'d> {
    fn step(&mut self, command: Command<'d>) {
        match (command.doc, command.flat) {
            (Doc::Text(text), _) => self.write(text),
            (Doc::Line, true) => self.write(" "),
            (Doc::TrailingComma, false) => self.write(","),
            (Doc::SoftLine | Doc::TrailingComma, true) => {}
            (Doc::Line | Doc::SoftLine | Doc::HardLine, flat) => {
                self.remeasure |= flat;
                self.new_line(command.depth);
            }
            (Doc::Nested(nested), flat) => match nested.flat_width.filter(|_| flat && !self.remeasure) {
                Some(columns) => {
                    command.doc.write_flat(&mut self.output.text);
                    self.column += columns;
                }
                None => self.enter(nested, command),
            },
            (Doc::Apart(part), _) => part.print(&mut self.output.text, command.depth),
        }
    }

    fn enter(&mut self, nested: &'d Nested<'d>, Command { depth, flat, .. }: Command<'d>) {
        let parts = &nested.parts[..];
        if matches!(nested.kind, Kind::Concat | Kind::Indent) {
            return push(&mut self.stack, parts, depth + usize::from(nested.kind == Kind::Indent), flat);
        }
        let settled = flat && !self.remeasure;
        self.remeasure = false;
        match nested.kind {
            Kind::Group(label) => {
                let flat = !nested.will_break && (settled || self.fits(parts));
                self.output.overflowed.extend(label.filter(|_| !flat && !nested.will_break));
                push(&mut self.stack, parts, depth, flat);
            }
            Kind::Choice => {
                let last = parts.len() - 1;
                let fitting = (0..last).find(|&at| settled || self.fits(&parts[at..=at]));
                let chosen = fitting.unwrap_or(last);
                push(&mut self.stack, &parts[chosen..=chosen], depth, fitting.is_some());
            }
            _ => self.place_fluid(Command { depth, flat, doc: &parts[0] }, settled),
        }
    }

    fn place_fluid(&mut self, value: Command<'d>, settled: bool) {
        self.stack.push(value);
        self.column += 1;
        if settled || self.fits(&[]) {
            self.output.text.push(' ');
        } else if let Some(value) = self.stack.last_mut() {
            value.depth += 1;
            let depth = value.depth;
            self.new_line(depth);
        }
    }

    /// Whether `parts` on one line, and what follows up to the next possible break, stay within the width.
    fn fits(&mut self, parts: &'d [Doc<'d>]) -> bool {
        let trial = &mut self.trial;
        trial.clear();
        push(trial, parts, 0, true);
        let mut rest = self.stack.iter().rev().copied();
        let (mut column, mut spaces) = (self.column, 0);
        while column <= self.print_width {
            let Some(Command { flat, doc, .. }) = trial.pop().or_else(|| rest.next()) else { return true };
            match (doc, flat) {
                (Doc::Text(text), _) if text.is_empty() => {}
                (Doc::Text(text), _) => column += width(text) + std::mem::take(&mut spaces),
                (Doc::TrailingComma, false) => column += 1,
                (Doc::Line, true) => spaces = 1,
                (Doc::SoftLine | Doc::TrailingComma, true) => {}
                (Doc::Line | Doc::SoftLine | Doc::HardLine | Doc::Apart(_), _) => return true,
                (Doc::Nested(nested), true) if nested.flat_width > Some(0) => {
                    column += nested.flat_width.unwrap_or(0) + std::mem::take(&mut spaces)
                }
                (Doc::Nested(nested), _) => match nested.kind {
                    Kind::Concat | Kind::Indent => push(trial, &nested.parts, 0, flat),
                    Kind::Group(_) => push(trial, &nested.parts, 0, flat && !nested.will_break),
                    Kind::Choice if flat => push(trial, &nested.parts[..1], 0, true),
                    Kind::Choice => push(trial, &nested.parts[nested.parts.len() - 1..], 0, false),
                    Kind::Fluid if flat => {
                        spaces = 1;
                        push(trial, &nested.parts, 0, true);
                    }
                    Kind::Fluid => return true,
                },
            }
        }
        false
    }

    fn write(&mut self, text: &str) {
        self.output.text.push_str(text);
        self.column += width(text);
    }

    fn new_line(&mut self, depth: usize) {
        let text = &mut self.output.text;
        text.truncate(text.trim_end_matches(' ').len());
        text.push('\n');
        text.extend(std::iter::repeat_n("  ", depth));
        self.column = depth * TAB_WIDTH;
    }
}

fn push<'d>(stack: &mut Vec<Command<'d>>, parts: &'d [Doc<'d>], depth: usize, flat: bool) {
    stack.extend(parts.iter().rev().map(|doc| Command { depth, flat, doc }));
}
