//! The laws of `gen`, over seeded histories of a real folder.

use std::collections::BTreeMap;

use fastrand::Rng;

use super::*;
use crate::source::SourceFile;
use crate::ts;
use crate::workspace::tests::write_partly;

const CONFIG: &str = "artk/autogen.config.yml";
const MODULE: &str = "tests/modules/features/shop/shop.shop.ts";
const REGISTRY: &str = "tests/modules/registry.json";

struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write(CONFIG, "version: 1\n");
        folder.write("journeys/README.md", "# Journeys\n");
        folder
    }

    fn session(&self) -> Session {
        Session { cwd: self.0.path().to_owned(), ..Session::default() }
    }

    fn write(&self, file: &str, text: &str) {
        fs::write(&self.0.path().join(file), text).unwrap();
    }

    fn read(&self, file: &str) -> String {
        fs::read_text(&self.0.path().join(file)).unwrap().unwrap_or_default()
    }

    fn edit(&self, file: &str, from: &str, to: &str) {
        let text = self.read(file);
        assert!(text.contains(from), "{file} does not hold {from}:\n{text}");
        self.write(file, &text.replacen(from, to, 1));
    }

    fn files(&self) -> BTreeMap<String, String> {
        fs::list(self.0.path(), "").unwrap().into_iter().map(|file| (file.clone(), self.read(&file))).collect()
    }

    fn journey(&self, number: usize, steps: &[String]) {
        let steps: String = steps.iter().map(|step| format!("- {step}\n")).collect();
        let head = format!("id: JRN-{number}\ntitle: T\nstatus: clarified\ntier: smoke\nscope: shop\nactor: user");
        let text = format!("---\n{head}\n---\n## Acceptance Criteria\n### AC-1: It works\n{steps}- See \"Done\"\n");
        self.write(&format!("journeys/{number}.md"), &text);
    }

    fn generate(&self, options: GenerateOptions) -> Outcome<Generate> {
        run(&options, &self.session()).unwrap()
    }

    fn with_prepared<T>(&self, work: impl FnOnce(Workspace, Prepared) -> T) -> T {
        let session = self.session();
        let project = Project::open(&Location::default(), &session).unwrap();
        let workspace = Workspace::read(&project, &Selection::default(), &session).unwrap();
        let prepared = workspace.prepare(&workspace.set, Purpose::Running).unwrap();
        work(workspace, prepared)
    }

    fn prepare(&self) -> Prepared {
        self.with_prepared(|_, prepared| prepared)
    }

    fn generate_partly(&self, random: &mut Rng) {
        self.with_prepared(|workspace, prepared| write_partly(&workspace, &prepared, || random.bool()));
    }
}

fn click(name: &str) -> String {
    format!("Click the \"{name}\" button")
}

fn random_steps(random: &mut Rng) -> Vec<String> {
    let step = |_| {
        let name = ["Save", "Add", "Pay now", "Owner's", "Größe"][random.usize(..5)];
        match random.u8(..5) {
            0 => format!("Fill \"{name}\" with \"x-{{{{runId}}}}\""),
            1 => format!("The \"{name}\" button is disabled"),
            2 => format!("Click the \"{name}\" link"),
            3 => "Click \"Go\" (css=\".go\")".to_owned(),
            _ => click(name),
        }
    };
    (0..3).map(step).collect()
}

/// Adds code that holds `mark`, and returns the bytes that must survive. An edit inside a spec's block is among them.
fn edit_by_hand(text: &mut String, mark: &str, may_edit_block: bool, random: &mut Rng) -> Option<String> {
    let eol = if text.contains('\r') { "\r\n" } else { "\n" };
    let is_module = text.contains("export const");
    let after = |needle: &str, random: &mut Rng| {
        random.choice(text.match_indices(needle).collect::<Vec<_>>()).map(|(at, _)| at + needle.len())
    };
    let (at, added) = match random.u8(..7) {
        0 => (text.len(), format!("const {mark}  =  `${{1}}/*{eol}`;{eol}")),
        1 => (0, format!("import {{ {mark} }} from \"./mine.js\";{eol}")),
        2 if is_module => (text.find("= {")? + 3, format!("{eol}  {mark}:  () => 1 ,")),
        3 if is_module => (after("(page: Page", random)?, format!(" /* {mark} */")),
        4 if is_module => (after(&format!("}},{eol}"), random)?, format!("  // {mark}{eol}")),
        5 if may_edit_block => (after("await ", random)?, format!("/* {mark} */ ")),
        _ => (text.len(), format!("// {mark}{eol}")),
    };
    text.insert_str(at, &added);
    Some(added.trim().to_owned())
}

/// As another Prettier setting would. Lines that hold a person's mark are left alone, to be found again.
fn reformat(text: &str, random: &mut Rng) -> String {
    let style = random.u8(..3);
    let line = |line: &str| match style {
        _ if line.contains("mine") || line.starts_with('`') => line.to_owned(),
        0 => line.replace("  ", "\t"),
        1 if !line.contains('\'') && !line.contains("//") => line.replace('"', "'"),
        _ => line.replace(";\n", "\n").replace("{ ", "{"),
    };
    text.split_inclusive('\n').map(line).collect()
}

struct History {
    folder: Folder,
    random: Rng,
    /// Each file, and bytes that a person wrote in it.
    by_hand: Vec<(String, String)>,
    is_edited: bool,
    may_edit_blocks: bool,
}

impl History {
    fn step(&mut self) {
        let Self { folder, random, .. } = self;
        let code = fs::list_if_there(folder.0.path(), "tests")
            .unwrap()
            .into_iter()
            .filter(|file| file.ends_with(".ts") && (file.contains("shop") || file.contains("JRN")));
        let file = random.choice(code.collect::<Vec<_>>());
        match (random.u8(..12), file) {
            (0..=2, Some(file)) if self.is_edited => {
                let mut text = folder.read(&file);
                let added =
                    edit_by_hand(&mut text, &format!("mine{}_", self.by_hand.len()), self.may_edit_blocks, random);
                self.by_hand.extend(added.map(|added| (file.clone(), added)));
                folder.write(&file, &text);
            }
            (3, Some(file)) => folder.write(&file, &reformat(&folder.read(&file), random)),
            (4, _) => fs::remove(&folder.0.path().join(format!("journeys/{}.md", random.usize(..3)))).unwrap(),
            (5, _) => {
                let (strategy, name) =
                    (["ast", "blocks"][random.usize(..2)], ["{id}", "{tier}-{id}"][random.usize(..2)]);
                let config = format!(
                    "generation:\n  regenerationStrategy: {strategy}\nnaming:\n  journeyTestFile: '{name}.spec.ts'\n"
                );
                folder.write(CONFIG, &config);
            }
            (6 | 7, _) => folder.generate_partly(random),
            _ => folder.journey(random.usize(..3), &random_steps(random)),
        }
    }

    fn generate_and_check(&mut self) {
        let options = GenerateOptions { prune: self.random.u8(..3) == 0, ..GenerateOptions::default() };
        let outcome = self.folder.generate(options.clone());
        let files = self.folder.files();
        for (file, bytes) in &self.by_hand {
            assert!(files.get(file).is_some_and(|text| text.contains(bytes)), "{bytes} was lost from {file}");
        }
        for (file, text) in files.iter().filter(|(file, _)| file.ends_with(".ts") && !file.contains("foundation")) {
            ts::parse(&SourceFile::new(file, text), |_| ()).unwrap_or_else(|error| panic!("{error:?}\n{text}"));
            for call in ts::member_uses(text).iter().filter(|found| found.object == "shop" && found.member != "shop") {
                let defined = files.get(MODULE).is_some_and(|module| {
                    [":", "("].iter().any(|next| module.contains(&format!("{}{next}", call.member)))
                });
                assert!(
                    defined || !outcome.details.specs.iter().any(|spec| spec.file == *file) || !outcome.ok,
                    "{file} calls the missing {}",
                    call.member
                );
            }
        }
        let conflicts = outcome.diagnostics.iter().any(|found| found.code == code::MERGE_CONFLICT);
        assert!(outcome.ok || (self.may_edit_blocks && conflicts), "{:#?}", outcome.diagnostics);
        assert!(
            self.is_edited || !(conflicts || outcome.details.unused.iter().any(|item| item.edited)),
            "{outcome:#?}"
        );

        let again = self.folder.generate(GenerateOptions { dry_run: true, ..options });
        assert!(again.details.files.is_empty(), "{}", again.details.files[0].diff.as_deref().unwrap());
    }
}

#[test]
fn no_history_loses_an_edit_breaks_a_file_or_fails_to_settle() {
    for seed in 0..24 {
        let (is_edited, may_edit_blocks) = (seed % 3 > 0, seed % 3 == 2);
        let mut history = History {
            folder: Folder::new(),
            random: Rng::with_seed(seed),
            by_hand: Vec::new(),
            is_edited,
            may_edit_blocks,
        };
        for _ in 0..10 {
            (0..3).for_each(|_| history.step());
            history.generate_and_check();
        }
    }
}

#[test]
fn one_journey_at_a_time_gives_the_bytes_of_all_at_once() {
    let (together, singly) = (Folder::new(), Folder::new());
    let mut random = Rng::with_seed(1);
    for number in 0..4 {
        let steps = random_steps(&mut random);
        [&together, &singly].iter().for_each(|folder| folder.journey(number, &steps));
    }
    together.generate(GenerateOptions::default());
    for number in [2, 0, 3, 1] {
        let selection = Selection { journey_id: Some(format!("JRN-{number}")), ..Selection::default() };
        singly.generate(GenerateOptions { selection, ..GenerateOptions::default() });
    }
    assert_eq!(together.files(), singly.files());
}

#[test]
fn a_clash_is_reported_until_the_person_touches_their_member_again() {
    let folder = Folder::new();
    folder.journey(1, &[click("Save")]);
    folder.generate(GenerateOptions::default());
    let clashes = || {
        folder
            .generate(GenerateOptions::default())
            .diagnostics
            .iter()
            .filter(|found| found.code == code::MERGE_CONFLICT)
            .count()
    };
    folder.edit(MODULE, "\"button\"", "\"menuitem\"");
    assert_eq!(clashes(), 0);
    assert_eq!(folder.prepare().journeys[0].persons_members, ["shop.shop.saveButton"]);

    let locator = r#"{ "saveButton": { "locator": LOCATOR } }"#.replace("LOCATOR", &test_id_locator("save"));
    folder.write("artk/selectors.catalog.json", &catalog_binding_first_step(&folder, &locator));
    assert_eq!([clashes(), clashes()], [1, 1]);
    folder.edit(MODULE, "  saveButton", "  // Checked.\n  saveButton");
    assert_eq!(clashes(), 0);
    assert!(folder.read(MODULE).contains("menuitem"));
}

fn test_id_locator(id: &str) -> String {
    serde_json::json!(crate::ir::Locator::from(crate::ir::Segment::TestId(crate::ir::Text::literal(id)))).to_string()
}

fn catalog_binding_first_step(folder: &Folder, elements: &str) -> String {
    let prepared = folder.prepare();
    let site = prepared.spec("JRN-1").unwrap().sites.iter().find(|site| site.sentence.contains("Save")).unwrap();
    let key = format!("{}: {}", site.criterion, site.sentence);
    let binding = serde_json::json!({ "JRN-1": { key: "shop.shop.saveButton" } });
    format!(r#"{{ "version": 1, "bindings": {binding}, "elements": {{ "shop.shop": {elements} }} }}"#)
}

#[test]
fn what_no_journey_uses_is_reported_and_pruned_unless_a_person_calls_it() {
    let folder = Folder::new();
    folder.journey(1, &[click("Save")]);
    let locator = format!(r#"{{ "saveButton": {{ "locator": {} }} }}"#, test_id_locator("save"));
    folder.write("artk/selectors.catalog.json", &catalog_binding_first_step(&folder, &locator));
    folder.generate(GenerateOptions::default());
    folder.journey(1, &[click("Add")]);
    folder.write(
        "tests/mine.spec.ts",
        "import { shop as s } from './modules/features/shop/shop.shop'; s.saveButton(page)",
    );

    let unused = |prune| -> Vec<_> {
        let outcome = folder.generate(GenerateOptions { prune, ..GenerateOptions::default() });
        outcome.details.unused.into_iter().map(|item| item.kind).collect()
    };
    use crate::compile::reconcile::UnusedKind::*;
    assert_eq!(unused(false), [Member, CatalogEntry, CatalogEntry]);
    assert!(folder.read(MODULE).contains("async save("));
    unused(true);
    assert_eq!(unused(false), []);
    assert!(!folder.read(MODULE).contains("async save(") && folder.read(MODULE).contains("saveButton"));
    assert!(!folder.read("artk/selectors.catalog.json").contains("save"));
}

#[test]
fn specs_follow_the_modules_to_another_folder() {
    let folder = Folder::new();
    folder.journey(1, &[click("Save")]);
    folder.generate(GenerateOptions::default());
    folder.write(CONFIG, "paths:\n  modulesDir: tests/pages\n");
    assert!(folder.generate(GenerateOptions::default()).ok);
    let spec = folder.read("tests/journeys/JRN-1.spec.ts");
    assert!(spec.contains("../pages/") && !spec.contains("../modules/"), "{spec}");
}

#[test]
fn the_statements_of_a_reformatted_spec_line_up_with_its_sites() {
    let folder = Folder::new();
    folder.journey(1, &[click("Delete"), "Accept the dialog".into(), "Go to /next".into()]);
    folder.write("journeys/1.md", &(folder.read("journeys/1.md") + "## Clean-up\n- Click \"Reset\"\n"));
    folder.generate(GenerateOptions::default());
    let spec = folder.prepare().spec("JRN-1").unwrap().clone();
    let file = SourceFile::new(&spec.path, folder.read(&spec.path).replace('(', "(\n"));
    let journey = crate::journey::Journey { id: "JRN-1".into(), ..Default::default() };
    let subject = crate::verdict::Subject::new(&journey, file.clone(), 1, &spec.sites).unwrap();
    let first_line = |sentence: &str| {
        let placed = subject.sites.iter().find(|placed| placed.site.sentence == sentence).unwrap();
        file.slice(file.line_span(*placed.lines.start())).trim()
    };
    assert_eq!(first_line("Go to /next"), "await page.goto(");
    assert_eq!(first_line("Click \"Reset\""), "await shop.reset(");
}

#[test]
fn a_lost_registry_is_rebuilt() {
    let folder = Folder::new();
    folder.journey(1, &[click("Save")]);
    folder.generate(GenerateOptions::default());
    folder.write(MODULE, &folder.read(MODULE).replace('"', "'"));
    let before = folder.files();
    fs::remove(&folder.0.path().join(REGISTRY)).unwrap();
    assert_eq!(folder.generate(GenerateOptions::default()).diagnostics, []);
    assert_eq!(folder.files(), before);
}

#[test]
fn an_edit_made_after_preparing_is_not_overwritten() {
    let folder = Folder::new();
    folder.journey(1, &[click("Save")]);
    folder.generate(GenerateOptions::default());
    folder.journey(1, &[click("Add")]);
    folder.journey(2, &[click("Pay")]);
    folder.with_prepared(|mut workspace, mut prepared| {
        folder.edit(MODULE, "export", "// Typed meanwhile.\nexport");
        assert!(workspace.write(&mut prepared, &mut []).is_err_and(|error| error.message.contains("changed while")));
    });
    assert!(folder.read(MODULE).contains("Typed meanwhile"));
}

#[test]
fn another_journeys_new_member_does_not_make_this_one_stale() {
    let folder = Folder::new();
    folder.journey(1, &[click("Save")]);
    folder.generate(GenerateOptions::default());
    folder.journey(2, &[click("Pay")]);
    let current: Vec<bool> = folder.prepare().journeys.iter().map(|journey| journey.is_current).collect();
    assert_eq!(current, [true, false]);
}
