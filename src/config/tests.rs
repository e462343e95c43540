//! Reading both config files, and the reference that is generated from the types.

use serde_json::{Value, json};

use super::*;
use crate::testing::assert_file_is_current;

fn read(settings: &str, journeys: &str) -> (Config, Vec<String>) {
    let mut config = Config::default();
    let mut found = config.read_settings(&SourceFile::new("a.yml", settings));
    found.extend(config.read_journeys(SourceFile::new("j.yml", journeys)));
    let line = |found: &Diagnostic| {
        format!("{:?} {}: {}; {}", found.severity, found.line.unwrap(), found.message, found.help.as_ref().unwrap())
    };
    (config, found.iter().map(line).collect())
}

#[track_caller]
fn silent(settings: &str, journeys: &str) -> Config {
    let (config, findings) = read(settings, journeys);
    assert_eq!(findings, [""; 0]);
    config
}

#[test]
fn an_empty_file_and_the_defaults_written_out_are_the_same() {
    assert_eq!(silent("# Nothing yet\n", "").settings, Settings::default());
    assert_eq!(silent(&json!(Settings::default()).to_string(), "").settings, Settings::default());
}

#[test]
fn paths_are_portable_and_follow_the_test_folder() {
    let paths = silent("paths:\n  testDir: '.\\e2e\\'\n  modulesDir: lib\\pages", "").settings.paths;
    assert_eq!([paths.journey_test_dir, paths.registry_file], ["e2e/journeys", "lib/pages/registry.json"]);
}

#[test]
fn values_are_read_as_people_write_them() {
    let text = "Verify:\n\u{a0}\u{a0}fail_on_flaky: No\n  retries: '2'\n  project: 2024\nflags: beta\n\
        generation: { format: BDD }";
    let Settings { verify, flags, generation, .. } = silent(text, "").settings;
    assert_eq!((verify.fail_on_flaky, verify.retries, verify.project.as_deref()), (false, 2, Some("2024")));
    assert_eq!((flags, generation.format), (vec!["beta".to_owned()], Format::Bdd));
}

#[test]
fn each_fault_has_its_line_and_a_remedy() {
    let text = "heal:\n  maxAtempts: 1\n  enabled: maybe\n  allowedFixes:\n  - add-sleep\n  - selector-refin\n\
        workers: 2\n\
                selectorPolicy: { prefer: [role, lable] }\nnaming: { journeyTestFile: a.spec.ts }\n\
                paths: { testDir: 'C:\\t' }\nverify: 3";
    assert_eq!(
        read(text, "").1,
        [
            "Warning 2: unknown key `heal.maxAtempts`; did you mean `maxAttempts`?",
            "Error 3: `heal.enabled` must be true or false; write `true` or `false`",
            "Error 5: `add-sleep` cannot be allowed: it would hide a real failure; remove it from the list",
            "Error 6: `heal.allowedFixes` cannot hold `selector-refin`; did you mean `selector-refine`?",
            "Warning 7: unknown key `workers`; it belongs under `verify`",
            "Error 8: `selectorPolicy.prefer` cannot be `lable`; did you mean `label`?",
            "Error 9: `naming.journeyTestFile` must hold `{id}`; its fields are {id}, {scope}, {tier}",
            "Error 10: `paths.testDir` cannot be an absolute path; \
             write it from the project's root, so that it holds on every machine",
            "Error 11: `verify` must hold keys; write `key: value` lines, indented under it",
        ]
    );
}

#[test]
fn a_newer_format_is_refused() {
    let refusal = "Error 1: this file has format 2, and this release reads format 1; update @artk/core-autogen";
    assert_eq!(read("version: 2\nnew: 1", "version: 2").1, [refusal, refusal]);
}

#[test]
fn a_stored_file_keeps_its_meaning_under_other_names() {
    let (config, findings) = read(
        "version: '1.0'\ntestIdAttribute: data-qa\nhealing: { maxAttempts: 5 }\n\
         selectorPolicy: { prefer: [testid, css] }\nvalidation: { forbiddenPatterns: ['a\\.b', '/c\\(/', 'c('] }\n\
         glossary:\n  synonyms: [{ canonical: click, terms: [smash] }]",
        "",
    );
    assert!(findings.len() == 1 && findings[0].starts_with(r"Warning 5: `a\.b` is plain text"), "{findings:?}");
    assert_eq!(
        (&*config.settings.selector_policy.test_id_attribute, config.settings.heal.max_attempts),
        ("data-qa", 5)
    );
    assert_eq!(config.settings.selector_policy.prefer, [Strategy::TestId, Strategy::CssLastResort]);
    assert_eq!(config.journeys.glossary.synonyms["smash"], "click");
}

#[test]
fn the_glossary_sets_the_selector_policy() {
    let glossary = "glossary: { defaultLocatorPreference: testid, testIdAttribute: data-qa }";
    let policy = silent("", glossary).settings.selector_policy;
    assert_eq!((&policy.prefer[..2], &*policy.test_id_attribute), (&[Strategy::TestId, Strategy::Role][..], "data-qa"));
    let (config, findings) = read("selectorPolicy: { testIdAttribute: data-cy }", glossary);
    assert_eq!((&*config.settings.selector_policy.test_id_attribute, findings.len()), ("data-cy", 1));
}

#[test]
fn flows_pages_and_actors_are_read() {
    let text = "pages: { home: / }\n\
        flows:\n  auth.login: [Go to /login]\n  groups.create:\n    params: [name]\n    steps:\n    \
                - Fill Name with \"{{name}}\"\n\
                actors:\n  admin: { login: once }\n  sso: { storageState: '.auth\\sso.json' }\n\
                glossary:\n  synonyms: { sign in: auth.login }\n  labelAliases: { Submit: [Save, OK] }";
    let JourneysConfig { file, pages, flows, actors, glossary, .. } = silent("", text).journeys;
    let create = &flows["groups.create"];
    assert_eq!((&*pages["home"], &*flows["auth.login"].steps[0].0, &*create.params[0]), ("/", "Go to /login", "name"));
    assert_eq!(file.slice(create.steps[0].1), "Fill Name with \"{{name}}\"");
    assert_eq!(
        [&actors["admin"].login, &actors["sso"].login],
        [&Login::Once, &Login::StateFile(".auth/sso.json".into())]
    );
    assert_eq!((&*glossary.synonyms["sign in"], glossary.label_aliases["Submit"].len()), ("auth.login", 2));
}

#[test]
fn faults_in_flows_and_pages_are_reported() {
    assert_eq!(
        read(
            "",
            "pages: { home: home }\nflows:\n  login: [Go to /]\n  a.b: []\n  a.c:\n  - See \"Total: 5\"\nflow: {}"
        )
        .1,
        [
            r#"Error 1: the page `home` needs a path; start it with `/`, as in "/invoices""#,
            "Error 3: `login` cannot name a flow; name it `module.method`, as in `auth.login`",
            "Error 4: the flow `a.b` has no steps; list them under it, each after `- `",
            "Error 6: YAML does not read this step as text; \
             put it in single quotes, as it holds `: ` or starts with a bracket",
            "Warning 7: `flow` is not a key of journeys.config.yml; did you mean `flows`?",
        ]
    );
}

#[test]
fn the_journeys_schema_has_every_key() {
    let schema: Value = serde_json::from_str(include_str!("../../docs/schemas/journeys.config.schema.json")).unwrap();
    let keys: Vec<&str> = schema["properties"].as_object().unwrap().keys().map(String::as_str).collect();
    assert_eq!(keys, read_journeys::KEYS);
}

fn settings_schema() -> Value {
    let generator = schemars::generate::SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true);
    let mut schema = generator.into_generator().into_root_schema_for::<Settings>().to_value();
    close_sections(&mut schema);
    schema["title"] = json!("autogen.config.yml");
    schema
}

/// An editor should mark an unknown key, and need not show a whole section as a default.
fn close_sections(schema: &mut Value) {
    let Some(Value::Object(keys)) = schema.get_mut("properties") else { return };
    keys.values_mut().for_each(close_sections);
    schema["additionalProperties"] = json!(false);
    schema.as_object_mut().unwrap().shift_remove("default");
}

fn reference_rows(key: &str, schema: &Value) -> String {
    if let Some(keys) = schema["properties"].as_object() {
        return keys
            .iter()
            .map(|(name, inner)| reference_rows(format!("{key}.{name}").trim_start_matches('.'), inner))
            .collect();
    }
    let default = match &schema["default"] {
        Value::Null => String::new(),
        Value::String(text) => format!("`{text}`"),
        other => format!("`{}`", other.to_string().replace("\",\"", "\", \"")),
    };
    let words = [schema, &schema["additionalProperties"]].into_iter().find_map(|schema| schema["enum"].as_array());
    let words: Vec<String> = words.into_iter().flatten().map(|word| format!("`{}`", word.as_str().unwrap())).collect();
    let choices = if words.is_empty() { String::new() } else { format!(" One of {}.", words.join(", ")) };
    let meaning = schema["description"].as_str().unwrap_or_else(|| panic!("`{key}` has no doc comment"));
    format!("| `{key}` | {default} | {}{choices} |\n", meaning.replace('\n', " "))
}

#[test]
fn the_schema_and_the_reference_are_current() {
    const START: &str = "<!-- Generated from src/config/settings.rs by `npm run generate`. -->\n";
    const END: &str = "<!-- End of the generated part. -->\n";
    let schema = settings_schema();
    assert_file_is_current("docs/schemas/autogen.config.schema.json", &format!("{schema:#}\n"));
    let (before, rest) = include_str!("../../docs/configuration.md").split_once(START).unwrap();
    let (_, after) = rest.split_once(END).unwrap();
    let table = format!("\n| key | default | meaning |\n|---|---|---|\n{}\n", reference_rows("", &schema));
    assert_file_is_current("docs/configuration.md", &[before, START, &table, END, after].concat());
}
