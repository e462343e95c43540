//! A session with a scripted driver at the other end of its line.

use std::io::{BufRead, BufReader, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};

use serde_json::{Value, json};

use super::*;
use crate::config::Config;
use crate::ir::{Flows, Origin, Text};
use crate::source::code;

#[derive(Default)]
struct Bystander {
    catalog: Catalog,
    /// The owner of each step that succeeded.
    passed: Vec<String>,
}

impl Guide for Bystander {
    fn catalog(&self) -> &Catalog {
        &self.catalog
    }

    fn before(&mut self, _: &mut Session, _: &Operation) -> Result<Option<u32>, Stop> {
        Ok(None)
    }

    fn after(&mut self, _: &mut Session, operation: &Operation, _: Duration) -> Result<(), Stop> {
        self.passed.push(operation.owner.to_owned());
        Ok(())
    }
}

/// Fails the first reload. Returns the actor and the data of each reload, once the line is closed.
fn drive(mut stream: TcpStream) -> Vec<Value> {
    let env = json!({ "ARTK_ACTOR_AUDITOR_PASSWORD": "hunter2-canary" });
    writeln!(stream, "{}", json!({ "token": "", "journey": "", "runId": "k3x9", "timeouts": {}, "env": env })).unwrap();
    let mut reloads = Vec::new();
    for line in BufReader::new(stream.try_clone().unwrap()).lines() {
        let command: Value = serde_json::from_str(&line.unwrap()).unwrap();
        let is_reload = command["code"].as_str().is_some_and(|code| code.contains("reload"));
        reloads.extend(is_reload.then(|| json!([command["actor"], command["data"]])));
        let fails = is_reload && reloads.len() == 1;
        writeln!(stream, "{}", if fails { json!({ "error": "Error: no hunter2-canary" }) } else { json!({}) }).unwrap();
    }
    reloads
}

fn step(primitive: Primitive, callee: Option<Callee>) -> Step {
    Step { callee, ..Step::new(primitive, Origin::default()) }
}

#[test]
fn a_session_goes_on_after_a_failure_in_a_flow_with_its_own_actor_and_values() {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let stream = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
    let driver = std::thread::spawn(move || drive(stream));
    let (line, greeting) = Line::greet(listener.accept().unwrap().0).unwrap();

    let (config, host, env, plan) = (Config::default(), Default::default(), BTreeMap::new(), Plan::default());
    let (root, settings) = (std::path::Path::new(""), &config.settings);
    let context = Context { root, settings, session: &host, env: &env, private_env: &env, base_url: None };
    let flow = Flow { params: vec!["team".into()], steps: vec![step(Primitive::Reload, None)] };
    let flows = Flows::from([("a.b".to_owned(), flow)]);
    let opening = Opening { config: &config, flows: &flows, plans: &[], headed: false };
    let mut session = Session::new(&context, &opening, &plan, line, greeting);

    let call = Primitive::CallModule { module: "a".into(), method: "b".into(), args: vec![Text::parse("{{runId}}")] };
    let callee = Callee::Flow { name: "a.b".into(), actor: Some("auditor".into()) };
    let later = Flow { params: Vec::new(), steps: vec![step(call, Some(callee)), step(Primitive::Reload, None)] };
    let mut guide = Bystander::default();
    let operations = emit::lower_flow("JRN-1", &later, &guide.catalog);

    let remark = session.step(&operations[0], &mut guide).unwrap_err();
    assert_eq!(remark.code, code::VERIFY_FAILED);
    assert!(remark.message.ends_with("no [secret]"), "{}", remark.message);
    session.step(&operations[1], &mut guide).unwrap();
    session.step(&operations[0], &mut guide).unwrap();
    assert_eq!(guide.passed, ["JRN-1", "a.b"]);
    session.close();
    let in_flow = json!(["auditor", { "team": "k3x9" }]);
    assert_eq!(driver.join().unwrap(), [in_flow.clone(), json!([null, {}]), in_flow]);
}
