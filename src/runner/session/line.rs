//! Our end of the line to `js/walk.cjs`: one JSON document a line, each way.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::Session;
use crate::page::effect::Sent;
use crate::runner::evidence::clean;
use crate::ts::{self, Stmt};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Greeting {
    pub token: String,
    pub journey: String,
    pub run_id: String,
    pub timeouts: Timeouts,
    /// The test's own, to which the Playwright config may have added secrets.
    pub env: BTreeMap<String, String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Timeouts {
    pub check: u32,
    pub action: u32,
}

pub enum Fault {
    /// Playwright threw this. It is free of secrets.
    Threw(String),
    /// The test ended or was interrupted.
    Gone,
}

pub(super) struct Line(BufReader<TcpStream>);

impl Line {
    pub fn greet(stream: TcpStream) -> Option<(Self, Greeting)> {
        stream.set_nonblocking(false).and_then(|()| stream.set_nodelay(true)).ok()?;
        // Whatever else may connect to the port must not hold up the run.
        stream.set_read_timeout(Some(std::time::Duration::from_secs(10))).ok()?;
        let mut line = Self(BufReader::new(stream));
        let greeting = line.receive()?;
        line.0.get_ref().set_read_timeout(None).ok()?;
        Some((line, greeting))
    }

    fn write(&mut self, message: &Value) -> Result<(), Fault> {
        self.0.get_mut().write_all(format!("{message}\n").as_bytes()).map_err(|_| Fault::Gone)
    }

    fn receive<T: DeserializeOwned>(&mut self) -> Option<T> {
        let mut text = String::new();
        self.0.read_line(&mut text).ok()?;
        serde_json::from_str(&text).ok()
    }
}

impl Session<'_> {
    pub(super) fn send<T: DeserializeOwned>(&mut self, mut command: Value) -> Result<T, Fault> {
        command["data"] = self.data().collect();
        command["actor"] = json!(self.actor);
        self.line.write(&command)?;
        let mut reply: Value = self.line.receive().ok_or(Fault::Gone)?;
        while let Some(held) = reply.get("held") {
            let judged = self.guard.as_mut().zip(Sent::deserialize(held).ok());
            let passes = judged.is_some_and(|(guard, sent)| guard.lets_pass(&sent, &self.values));
            self.line.write(&json!({ "passes": passes }))?;
            reply = self.line.receive().ok_or(Fault::Gone)?;
        }
        match reply["error"].as_str() {
            Some(error) => Err(self.threw(error)),
            None => serde_json::from_value(reply["value"].take()).map_err(|error| self.threw(error)),
        }
    }

    pub(super) fn run(&mut self, statements: &[Stmt]) -> Result<(), Fault> {
        self.send(json!({ "do": "run", "code": ts::print_statements(statements) }))
    }

    pub(super) fn threw(&self, error: impl ToString) -> Fault {
        Fault::Threw(clean(&error.to_string(), &self.values.secrets))
    }
}
