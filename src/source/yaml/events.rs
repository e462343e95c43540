//! libyaml's parser, behind a safe interface.
//!
//! Of the parsers that tell positions, saphyr refuses indentation that people write, such as a `]` at the start of a
//! line, and libyaml-safer panics on `[!a, b]`.

use std::ffi::CStr;
use std::marker::PhantomData;
use std::mem::MaybeUninit;

use unsafe_libyaml as unsafe_c;

use crate::source::Span;

pub enum Event {
    /// Whether it is bare: with no quotes and no tag.
    Scalar(String, bool),
    List,
    Map,
    /// Of a list, a map, a document or the text.
    End,
    Alias(String),
    Start,
}

pub struct Events<'a> {
    /// It points to itself, so it must not move.
    parser: *mut unsafe_c::yaml_parser_t,
    text: PhantomData<&'a str>,
}

impl<'a> Events<'a> {
    pub fn of(text: &'a str) -> Self {
        let parser = Box::into_raw(Box::<unsafe_c::yaml_parser_t>::new_uninit()).cast();
        // SAFETY: the first call fills in the parser, and cannot fail. The text outlives it.
        unsafe {
            let _ = unsafe_c::yaml_parser_initialize(parser);
            unsafe_c::yaml_parser_set_encoding(parser, unsafe_c::YAML_UTF8_ENCODING);
            unsafe_c::yaml_parser_set_input_string(parser, text.as_ptr(), text.len() as u64);
        }
        Self { parser, text: PhantomData }
    }

    /// The next event, with its anchor and its place; or what is wrong, and at which byte.
    pub fn read(&mut self) -> Result<(Event, Option<String>, Span), (String, usize)> {
        let mut raw = MaybeUninit::<unsafe_c::yaml_event_t>::uninit();
        // SAFETY: a call that succeeds fills in the event, whose type says which part of its union holds. Its texts are
        // copied before it is deleted. Anchors and problems are null or end in a zero.
        unsafe {
            let text =
                |start: *const u8| (!start.is_null()).then(|| CStr::from_ptr(start.cast()).to_string_lossy().into());
            if unsafe_c::yaml_parser_parse(self.parser, raw.as_mut_ptr()).fail {
                let parser = &*self.parser;
                let at = parser.problem_mark.index.max(parser.problem_offset);
                return Err((text(parser.problem.cast()).unwrap_or_default(), at as usize));
            }
            let raw = raw.assume_init_mut();
            let (event, anchor) = match raw.type_ {
                unsafe_c::YAML_SCALAR_EVENT => {
                    let scalar = raw.data.scalar;
                    let value =
                        String::from_utf8_lossy(std::slice::from_raw_parts(scalar.value, scalar.length as usize));
                    (Event::Scalar(value.into(), scalar.plain_implicit), text(scalar.anchor))
                }
                unsafe_c::YAML_SEQUENCE_START_EVENT => (Event::List, text(raw.data.sequence_start.anchor)),
                unsafe_c::YAML_MAPPING_START_EVENT => (Event::Map, text(raw.data.mapping_start.anchor)),
                unsafe_c::YAML_ALIAS_EVENT => (Event::Alias(text(raw.data.alias.anchor).unwrap_or_default()), None),
                unsafe_c::YAML_STREAM_START_EVENT | unsafe_c::YAML_DOCUMENT_START_EVENT => (Event::Start, None),
                _ => (Event::End, None),
            };
            let span = Span::new(raw.start_mark.index as usize, raw.end_mark.index as usize);
            unsafe_c::yaml_event_delete(raw);
            Ok((event, anchor, span))
        }
    }
}

impl Drop for Events<'_> {
    fn drop(&mut self) {
        // SAFETY: the parser is the box that `of` made and filled in.
        unsafe {
            unsafe_c::yaml_parser_delete(self.parser);
            drop(Box::from_raw(self.parser));
        }
    }
}
