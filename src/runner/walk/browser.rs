//! Our end of the line to `js/walk.cjs`: one JSON document a line, each way.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::compile::emit::value::{self, Context};
use crate::ir::{Locator, Segment, Variable};
use crate::page::{Page, Values};
use crate::ts::{self, Stmt};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Greeting {
    pub token: String,
    pub journey: String,
    pub run_id: String,
    timeouts: Timeouts,
    /// The test's own, to which the Playwright config may have added secrets.
    pub env: BTreeMap<String, String>,
}

/// What the project's Playwright config gives a step, in milliseconds.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
pub struct Timeouts {
    pub check: u32,
    pub action: u32,
}

pub enum Fault {
    /// Playwright threw this.
    Threw(String),
    /// The test ended or was interrupted.
    Gone,
}

pub struct Browser {
    pub timeouts: Timeouts,
    line: BufReader<TcpStream>,
    test_id_attribute: String,
}

impl Browser {
    pub fn greet(stream: TcpStream, test_id_attribute: &str) -> Option<(Self, Greeting)> {
        stream.set_nonblocking(false).and_then(|()| stream.set_nodelay(true)).ok()?;
        // Whatever else may connect to the port must not hold up the run.
        stream.set_read_timeout(Some(std::time::Duration::from_secs(10))).ok()?;
        let mut browser = Self {
            timeouts: Timeouts::default(),
            line: BufReader::new(stream),
            test_id_attribute: test_id_attribute.to_owned(),
        };
        let greeting: Greeting = browser.receive()?;
        browser.timeouts = greeting.timeouts;
        browser.line.get_ref().set_read_timeout(None).ok()?;
        Some((browser, greeting))
    }

    fn receive<T: DeserializeOwned>(&mut self) -> Option<T> {
        let mut text = String::new();
        self.line.read_line(&mut text).ok()?;
        serde_json::from_str(&text).ok()
    }

    fn ask<T: DeserializeOwned>(&mut self, mut command: Value, values: &Values) -> Result<T, Fault> {
        let data = values.known.iter().filter_map(|(variable, value)| match variable {
            Variable::Data(name) => Some((name.clone(), Value::from(value.as_str()))),
            _ => None,
        });
        command["data"] = Value::Object(data.collect());
        self.line.get_mut().write_all(format!("{command}\n").as_bytes()).map_err(|_| Fault::Gone)?;
        let mut reply: Value = self.receive().ok_or(Fault::Gone)?;
        match reply["error"].as_str() {
            Some(error) => Err(Fault::Threw(error.to_owned())),
            None => serde_json::from_value(reply["value"].take()).map_err(|error| Fault::Threw(error.to_string())),
        }
    }

    pub fn run(&mut self, statements: &[Stmt], values: &Values) -> Result<(), Fault> {
        self.ask(json!({ "do": "run", "code": ts::print_statements(statements) }), values)
    }

    /// Waits for the page to rest, and returns why it had to. Unless `thorough`, one quiet look is enough.
    pub fn settle(&mut self, thorough: bool) -> Result<String, Fault> {
        self.ask(json!({ "do": "settle", "thorough": thorough }), &Values::default())
    }

    /// Whether the page has loaded another document since it was last listed.
    pub fn has_left_document(&mut self) -> Result<bool, Fault> {
        self.ask(json!({ "do": "hasLeftDocument" }), &Values::default())
    }

    /// Lists the document of `frame`, or of the page if that is empty.
    pub fn observe(&mut self, frame: &Locator, values: &Values) -> Result<Page, Fault> {
        let root = if frame.0.is_empty() { String::new() } else { code(frame) };
        let command = json!({ "do": "observe", "root": root, "testIdAttribute": self.test_id_attribute });
        let listing: String = self.ask(command, values)?;
        let mut page = Page::parse(&listing).map_err(|error| Fault::Threw(error.to_string()))?;
        if values.secrets.are_in(listing.as_bytes()) {
            values.hide_secrets(&mut page);
        }
        Ok(page)
    }

    /// The elements of the last listing that the locator finds. `None` is one that the listing lacks.
    pub fn find(&mut self, locator: &Locator, values: &Values) -> Result<Vec<Option<usize>>, Fault> {
        let found: Vec<Vec<i64>> =
            self.ask(json!({ "do": "match", "locators": [code(locator)], "wanted": null }), values)?;
        Ok(found.into_iter().flatten().map(|index| index.try_into().ok()).collect())
    }

    /// Which of the locators is the first that Playwright resolves to exactly the `wanted` elements.
    pub fn confirm(&mut self, locators: &[Locator], wanted: &[usize], values: &Values) -> Result<Option<usize>, Fault> {
        let codes: Vec<String> = locators.iter().map(code).collect();
        let found: Vec<Vec<i64>> = self.ask(json!({ "do": "match", "locators": codes, "wanted": wanted }), values)?;
        Ok(found.iter().position(|found| found.iter().map(|&index| index as usize).eq(wanted.iter().copied())))
    }
}

pub fn code(locator: &Locator) -> String {
    ts::print_expr(&value::locator(locator, Context::Test))
}

/// The part of a locator that leads into a frame.
pub fn frame_of(locator: &Locator) -> Locator {
    let length = locator.0.iter().rposition(|segment| *segment == Segment::ContentFrame).map_or(0, |at| at + 1);
    Locator(locator.0[..length].to_vec())
}
