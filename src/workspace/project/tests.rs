//! Finding a project, and choosing its Journeys.

use super::*;
use crate::journey::{FrontmatterUpdate, Status};
use crate::workspace::{LoadedJourney, Selection};

fn journey(id: &str, status: &str, tier: &str) -> String {
    format!(
        "---\nid: {id}\ntitle: Café\nstatus: {status} # note\ntier: {tier}\nscope: app\nactor: user\n---\n\
         ### AC-1: A\n- Go to /\n"
    )
}

struct Repository(tempfile::TempDir);

impl Repository {
    fn new() -> Self {
        let repository = Self(tempfile::tempdir().unwrap());
        repository.write(CONFIG_FILE, "");
        repository.write("journeys/z.md", journey("A-1", "clarified", "smoke"));
        repository.write("journeys/more/b.md", journey("B-1", "implemented", "release"));
        repository.write("journeys/more/draft.md", journey("C-1", "proposed", "smoke"));
        repository.write("journeys/README.md", "# Journeys\n");
        repository
    }

    fn write(&self, file: &str, bytes: impl AsRef<[u8]>) {
        fs::write(&self.0.path().join(file), bytes).unwrap();
    }

    fn session(&self, folder: &str) -> Session {
        Session { cwd: resolve(self.0.path(), folder), ..Session::default() }
    }

    fn project(&self) -> Project {
        Project::open(&Location::default(), &self.session("")).unwrap()
    }

    /// The chosen IDs, each with its findings' codes, and then the files that have no ID.
    fn choose(&self, selection: serde_json::Value) -> Result<String, String> {
        let set = self.project().journeys(&serde_json::from_value(selection).unwrap(), &self.session("journeys"));
        let set = set.map_err(|error| format!("{}; {}", error.message, error.help.unwrap()))?;
        let line = |loaded: &LoadedJourney| {
            loaded.diagnostics.iter().fold(loaded.journey.id.clone(), |line, found| line + ":" + found.code.name)
        };
        Ok(set
            .chosen()
            .map(line)
            .chain(set.diagnostics.iter().filter_map(|found| found.file.clone()))
            .collect::<Vec<_>>()
            .join(" "))
    }
}

#[test]
fn the_root_is_found_from_any_folder() {
    let repository = Repository::new();
    repository.write("web/artk-e2e/artk/autogen.config.yml", "");
    repository.write("ci/other.yml", "");
    let found = |folder: &str, config: Option<&str>| {
        let location = Location { root_dir: None, config_path: config.map(str::to_owned) };
        let project = Project::open(&location, &repository.session(folder)).unwrap();
        format!("{}:{}", fs::relative(repository.0.path(), &project.root), project.config_file.unwrap())
    };
    assert_eq!([found("journeys/more", None), found("artk", None)], [":artk/autogen.config.yml"; 2]);
    assert_eq!(found("web", None), "web/artk-e2e:artk/autogen.config.yml");
    assert_eq!(found("web", Some("../artk/autogen.config.yml")), ":artk/autogen.config.yml");
    assert_eq!(found("", Some("ci/other.yml")), ":ci/other.yml");
    let elsewhere = Location { root_dir: Some("ci".into()), config_path: None };
    assert!(
        Project::open(&elsewhere, &repository.session("")).unwrap_err().help.unwrap().contains("artk-autogen init")
    );
}

#[test]
fn journeys_are_chosen_by_id_path_and_filter() {
    use serde_json::json;
    let repository = Repository::new();
    let cases = [
        (json!({}), "A-1 B-1"),
        (json!({ "tier": "Release" }), "B-1"),
        (json!({ "journeyId": "c-1" }), "C-1:ARTK_E_JOURNEY_NOT_CLARIFIED"),
        (json!({ "paths": ["more"] }), "B-1"),
        (json!({ "paths": ["journeys/*.md"], "journeyIds": ["B-1"] }), "A-1 B-1"),
        (json!({ "paths": ["**/b.md", r"more\draft.md"] }), "B-1 C-1:ARTK_E_JOURNEY_NOT_CLARIFIED"),
    ];
    for (selection, expected) in cases {
        assert_eq!(repository.choose(selection).unwrap(), expected);
    }
    assert_eq!(
        repository.choose(json!({ "journeyId": "B1" })).unwrap_err(),
        "no Journey has the ID `B1`; did you mean `B-1`?"
    );
    for slip in [
        json!({ "tier": "smok" }),
        json!({ "scope": "ap" }),
        json!({ "paths": ["none/*"] }),
        json!({ "paths": ["README.md"] }),
    ] {
        assert!(repository.choose(slip).is_err());
    }
}

#[test]
fn a_bad_file_does_not_reach_the_journeys_that_were_named() {
    use serde_json::json;
    let repository = Repository::new();
    repository.write("journeys/broken.md", "### AC-1: A\n");
    repository.write("journeys/twin.md", journey("a-1", "clarified", "smoke"));
    let all = "A-1:ARTK_E_JOURNEY_SCHEMA_INVALID B-1 a-1:ARTK_E_JOURNEY_SCHEMA_INVALID journeys/broken.md";
    assert_eq!(repository.choose(json!({})).unwrap(), all);
    assert_eq!(repository.choose(json!({ "journeyId": "B-1" })).unwrap(), "B-1");
    assert_eq!(repository.choose(json!({ "paths": ["broken.md"] })).unwrap(), "journeys/broken.md");
}

#[test]
fn an_update_keeps_the_encoding_and_an_edit_made_meanwhile() {
    let savers: [fn(&str) -> Vec<u8>; 3] = [
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.replace('\n', "\r").into(),
    ];
    for save in savers {
        let repository = Repository::new();
        repository.write("journeys/z.md", save(&journey("A-1", "clarified", "smoke")));
        let project = repository.project();
        let loaded = &project.journeys(&Selection::default(), &repository.session("")).unwrap().all[0];
        assert_eq!((&*loaded.journey.title, &*loaded.journey.criteria[0].sentences[0].text), ("Café", "Go to /"));

        repository.write("journeys/z.md", save(&journey("A-1", "clarified", "release")));
        let update = FrontmatterUpdate { status: Some(Status::Implemented), ..Default::default() };
        assert_eq!(
            [project.update_journey("journeys/z.md", &update), project.update_journey("journeys/z.md", &update)],
            [Ok(true), Ok(false)]
        );
        assert_eq!(
            fs::read(&project.path("journeys/z.md")).unwrap(),
            Some(save(&journey("A-1", "implemented", "release")))
        );
    }
}

#[test]
fn only_our_variables_leave_the_env_file_and_the_environment_wins() {
    let repository = Repository::new();
    repository.write(".env", "ARTK_A=file\nARTK_B=file\nARTK_C=file\nDATABASE_URL=file\nEMPTY=file\n");
    let env = [("ARTK_A", "real"), ("ARTK_B", ""), ("EMPTY", "")].map(|(name, value)| (name.into(), value.into()));
    let session = Session { env: env.into(), ..Session::default() };
    let values = |env: Result<BTreeMap<String, String>, Diagnostic>| Vec::from_iter(env.unwrap().into_values());
    assert_eq!(values(repository.project().env(&session)), ["real", "file", "file", ""]);
    assert_eq!(values(repository.project().private_env(&session)), ["real", "file", "file", "file", "file"]);

    repository.write(".env", b"ARTK_A=1\nARTK_B=caf\xE9\n");
    assert_eq!(repository.project().env(&session).unwrap_err().line, Some(2));
}
