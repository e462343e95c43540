//! What ends each command's `--help`. Every example can be pasted into a shell.

pub const OVERVIEW: &str = "Examples:
  artk-autogen init                                         # once; then write a Journey in journeys/
  artk-autogen implement --base-url http://localhost:3000   # from Journeys to passing tests
  artk-autogen verify --heal                                # after the app has changed
  artk-autogen verify --help                                # a command's flags

Exit status: 0 all is well, 1 findings, 2 wrong use or set-up, 3 the app or the service cannot be reached.";

pub const INIT: &str = "Examples:
  artk-autogen init
  artk-autogen init --root apps/web --base-url http://localhost:3000";

pub const RECORD: &str = r#"Examples:
  artk-autogen record --base-url http://localhost:3000
  artk-autogen record /orders --title "A clerk files an order" --actor clerk
  artk-autogen record --journey JRN-0001   # go on from its end"#;

pub const LOOK: &str = "Examples:
  artk-autogen look /orders --base-url http://localhost:3000
  artk-autogen look /orders --actor clerk        # logged in
  artk-autogen look --journey JRN-0001 --at 18   # the page before the step on line 18";

pub const IMPLEMENT: &str = "Examples:
  artk-autogen implement --base-url http://localhost:3000   # every Journey that is ready
  artk-autogen implement --journey JRN-0001 --headed        # see one in the browser
  artk-autogen implement --journey JRN-0001 --watch         # correct it while the browser waits
  artk-autogen implement --tier smoke --mode quick";

pub const GEN: &str = "Examples:
  artk-autogen gen                      # every Journey that is ready
  artk-autogen gen --journey JRN-0001   # one of them
  artk-autogen gen --check              # in CI: fail if the committed code is out of date
  artk-autogen gen --prune --dry-run    # see what no Journey uses any more";

pub const VALIDATE: &str = "Examples:
  artk-autogen validate                      # every Journey that is ready, and all generated code
  artk-autogen validate --journey JRN-0001   # one Journey, its spec and its modules
  artk-autogen validate e2e --fix            # any Playwright suite, with the safe fixes
  artk-autogen validate --format github      # annotations on a pull request";

pub const VERIFY: &str = "Examples:
  artk-autogen verify --base-url http://localhost:3000
  artk-autogen verify --journey JRN-0001 --heal
  artk-autogen verify --mode max --quarantine
  artk-autogen verify --changed origin/main --shard 1/3
  artk-autogen verify --junit results.xml";

pub const REPORT: &str = "Examples:
  artk-autogen report
  artk-autogen report shard-1 shard-2 --output results.html --check";

pub const EXPLAIN: &str = r#"Examples:
  artk-autogen explain 'Click "Save" in the dialog'
  artk-autogen explain --json 'The table has 3 rows'"#;

pub const IMPACT: &str = "Examples:
  artk-autogen impact                       # what is not committed yet
  artk-autogen impact --since origin/main   # all that this branch changes
  artk-autogen impact --module auth.login
  artk-autogen impact tests/modules/foundation/fixtures.ts";

pub const CATALOG_GENERATE: &str = "Examples:
  artk-autogen catalog generate
  artk-autogen catalog generate --scan-testid --scan-routes --source ../web/src";

pub const GHERKIN: &str = "Examples:
  artk-autogen gherkin validate features
  artk-autogen gherkin import features                    # to Journeys
  artk-autogen gherkin codegen cart.feature --write e2e   # to code for cucumber-js";

pub const GHERKIN_VALIDATE: &str = "Examples:
  artk-autogen gherkin validate features
  artk-autogen gherkin validate cart.feature --scope work_item";

pub const GHERKIN_IMPORT: &str = "Examples:
  artk-autogen gherkin import cart.feature --dry-run
  artk-autogen gherkin import features --actor customer";

pub const GHERKIN_CODEGEN: &str = "Examples:
  artk-autogen gherkin codegen cart.feature
  artk-autogen gherkin codegen cart.feature --base-url http://localhost:3000 --write e2e";

pub const GHERKIN_TREE: &str = "Examples:
  artk-autogen gherkin tree e2e";

pub const GHERKIN_SCAFFOLD: &str = "Examples:
  artk-autogen gherkin scaffold e2e";

pub const GHERKIN_CHECK_STEPS: &str = "Examples:
  artk-autogen gherkin check-steps src/steps
  artk-autogen gherkin check-steps src/steps src/features/cart.feature";

pub const ADO: &str = "Examples:
  artk-autogen ado fetch 42 --org https://dev.azure.com/contoso --project Shop
  artk-autogen ado import 42 --confirm save

The token is read from AZURE_DEVOPS_EXT_PAT, or else SYSTEM_ACCESSTOKEN.";

pub const ADO_FETCH: &str = "Examples:
  artk-autogen ado fetch 42 --org https://dev.azure.com/contoso --project Shop";

pub const ADO_IMPORT: &str = "Examples:
  artk-autogen ado import 42
  artk-autogen ado import 42 --confirm save
  artk-autogen ado import --plan 30 --suite 31 --confirm save";

pub const ADO_TEST_CASES: &str = "Examples:
  artk-autogen ado test-cases 42
  artk-autogen ado test-cases 42 --skip AC-2 --confirm test-cases
  artk-autogen ado test-cases 42 --journey JRN-0007 --confirm test-cases";

pub const ADO_GHERKIN: &str = "Examples:
  artk-autogen ado gherkin 42
  artk-autogen ado gherkin 42 --confirm gherkin
  artk-autogen ado gherkin 42 --output features --confirm save";

pub const ADO_ATTACH: &str = "Examples:
  artk-autogen ado attach 42 features/cart.feature --confirm gherkin
  artk-autogen ado attach 42 tests/journeys/JRN-0007.spec.ts --confirm code";

pub const LSP: &str = "Examples:
  artk-autogen lsp --stdio   # an editor starts it";

pub const ADO_PUBLISH: &str = "Examples:
  artk-autogen ado publish
  artk-autogen ado publish --plan 30 --confirm results
  artk-autogen ado publish shards --plan 30 --configuration Chrome --confirm results";

pub const UPGRADE: &str = "Examples:
  artk-autogen upgrade --dry-run
  artk-autogen upgrade";
