//! Messages on standard input and output.
//!
//! The library's own reader ends at the first message that it cannot parse, and allocates whatever length a header
//! claims. This one passes over the fault, and finds the next message.

use std::io::{BufRead, Read, Write, stderr, stdin, stdout};
use std::sync::mpsc::{Receiver, channel};

use lsp_server::{ErrorCode, Message, Response};
use once_cell::sync::Lazy;
use regex::{Captures, Regex};
use serde_json::Value;

const MOST_BYTES: u64 = 64 * 1024 * 1024;
const LENGTH: &str = "content-length:";

/// One escape of JSON, with a pair of surrogates as one.
static ESCAPE: Lazy<Regex> =
    Lazy::new(|| Regex::new(r"(?i)\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|(\\ud[89a-f][0-9a-f]{2})|\\.").unwrap());

/// The channel closes with standard input.
pub fn listen() -> Receiver<Message> {
    let (sender, receiver) = channel();
    std::thread::spawn(move || {
        let mut input = stdin().lock();
        std::iter::from_fn(|| next_body(&mut input)).filter_map(parse).try_for_each(|message| sender.send(message))
    });
    receiver
}

/// An editor that has gone closes standard input too, and that ends the server.
pub fn send(message: impl Into<Message>) {
    let _ = message.into().write(&mut stdout().lock());
}

/// Editors show standard error as the server's log.
pub fn log(text: &str) {
    let _ = writeln!(stderr(), "{text}");
}

fn next_body(input: &mut impl BufRead) -> Option<String> {
    let mut length = None;
    loop {
        let mut line = Vec::new();
        input.read_until(b'\n', &mut line).ok().filter(|&count| count > 0)?;
        let line = String::from_utf8_lossy(&line).to_ascii_lowercase();
        // After a wrong length, the rest of that message stands before the next header.
        if let Some((_, number)) = line.rsplit_once(LENGTH) {
            length = number.trim().parse().ok().filter(|&length| length <= MOST_BYTES);
        } else if let Some(length) = length.filter(|_| line.trim().is_empty()) {
            let mut body = Vec::new();
            input.take(length).read_to_end(&mut body).ok()?;
            return Some(String::from_utf8_lossy(&body).into_owned());
        }
    }
}

fn parse(body: String) -> Option<Message> {
    // A buffer may hold half of a surrogate pair, which is no Rust string. Its stand-in is as wide.
    let whole = |found: &Captures| if found.get(1).is_some() { "\u{fffd}".to_owned() } else { found[0].to_owned() };
    let json =
        serde_json::from_str::<Value>(&body).or_else(|_| serde_json::from_str(&ESCAPE.replace_all(&body, whole)));
    let json = json.map_err(|error| log(&format!("a message is not JSON: {error}"))).ok()?;
    let id = json.get("id").and_then(|id| serde_json::from_value(id.clone()).ok());
    let fault = "a message is no request, response or notification";
    let refuse = |_| match id {
        Some(id) => send(Response::new_err(id, ErrorCode::InvalidRequest as i32, fault.to_owned())),
        None => log(fault),
    };
    serde_json::from_value(json).map_err(refuse).ok()
}
