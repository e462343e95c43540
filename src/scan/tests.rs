//! Small apps in, catalog entries out.

use super::*;

const EVERYTHING: Search =
    Search { test_ids: true, routes: true, locators: true, test_id_attribute: "data-testid", test_dir: "tests" };

fn sources(files: &[(&str, &str)]) -> Vec<SourceFile> {
    files.iter().map(|(name, text)| SourceFile::new(*name, *text)).collect()
}

fn scanned(files: &[(&str, &str)]) -> Scanned {
    let (scanned, warnings) = scan(&sources(files), &EVERYTHING);
    assert_eq!(warnings, []);
    scanned
}

/// Each as `id|role|text`.
fn test_ids(name: &str, text: &str) -> Vec<String> {
    let show = |(id, found): (String, ScannedTestId)| {
        format!("{id}|{}|{}", found.role.unwrap_or_default(), found.text.unwrap_or_default())
    };
    scanned(&[(name, text)]).test_ids.into_iter().map(show).collect()
}

fn routes(files: &[(&str, &str)]) -> Vec<String> {
    scanned(files).routes.into_keys().collect()
}

#[test]
fn jsx_gives_literal_ids_with_what_the_source_shows_of_them() {
    let source = r#"
        export const Form = ({ row, busy }: Props) => (
          <form data-testid="form">
            <input data-testid={"email"} type="email" placeholder="Email" />
            <TextField inputProps={{ "data-testid": "city" }} />
            <div data-testid="bar"><button data-testid={`save`}><Icon /> Save &amp;{" "}<b>close</b></button></div>
            <Button data-testid="undo">Undo</Button>
            {busy && <p role="status" data-testid="count">{row.count} left</p>}
            <a href={row.url} data-testid={`row-${row.id}`}>Open</a>
            {/* <i data-testid="commented" /> */}
          </form>
        );"#;
    let expected = [
        "bar||",
        "city||",
        "count|status|",
        "email|textbox|Email",
        "form|form|",
        "save|button|Save & close",
        "undo||Undo",
    ];
    assert_eq!(test_ids("src/Form.tsx", source), expected);
}

#[test]
fn vue_templates() {
    let source = r#"
        <script setup>const html = '<i data-testid="in-script">'; if (a <b) {}</script>
        <template>
          <textarea data-testid="note" :placeholder="hint" />
          <Button :data-testid="'send'">Send</Button>
          <button :data-testid="'row-' + id">Open</button>
          <h2 data-testid="title">Hello {{ name }}</h2>
          <!-- <p data-testid="commented"> -->
        </template>"#;
    assert_eq!(test_ids("src/Note.vue", source), ["note|textbox|", "send||Send", "title|heading|"]);
}

#[test]
fn angular_templates_inline_and_in_files() {
    let inline = "@Component({ template: `<a routerLink='/x' [attr.data-testid]=\"'home'\">Home</a>` }) class A {}";
    assert_eq!(test_ids("src/a.component.ts", inline), ["home|link|Home"]);
    let file = r#"<input type="submit" value="Go" data-testid="go"><li attr.data-testid="row-{{ id }}">
        <select data-testid="size" aria-label="Size"><option>S<option>M</select>"#;
    assert_eq!(test_ids("src/a.component.html", file), ["go|button|Go", "size|combobox|Size"]);
}

#[test]
fn an_id_used_twice_keeps_what_both_uses_agree_on() {
    let html = r#"<button data-testid="ok">Yes</button><button data-testid="ok">Fine</button>"#;
    assert_eq!(test_ids("a.html", html), ["ok|button|"]);
}

#[test]
fn the_attribute_is_the_configured_one_and_tests_are_not_the_app() {
    let html = r#"<p data-testid="no" data-QA="yes">"#;
    let files =
        sources(&[("a.html", html), ("a.test.jsx", r#"<p data-QA="test" />"#), ("tests/b.html", "<p data-QA=t>")]);
    let (scanned, _) = scan(&files, &Search { test_id_attribute: "data-QA", ..EVERYTHING });
    assert_eq!(scanned.test_ids.keys().collect::<Vec<_>>(), ["yes"]);
}

#[test]
fn react_router_elements_nest_across_files() {
    let app = r#"
        import Shop from "./shop";
        const App = () => <BrowserRouter basename="/app"><Routes>
          <Route element={<Layout />}>
            <Route index element={<Home />} />
            <Route path="users" element={<Users />}><Route path=":id" element={<User />} /></Route>
          </Route>
          <Route path="/shop/*" element={<Shop />} />
          <Route path={computed} element={<A />}><Route path="unknown" element={<B />} /></Route>
          <Route path="old" element={<Navigate to="/" />} />
          <Route path="*" element={<Missing />} />
        </Routes></BrowserRouter>;"#;
    let shop = r#"export default () => <Routes><Route path="/cart" element={<Cart />} /></Routes>;"#;
    let found = routes(&[("src/App.jsx", app), ("src/shop/index.jsx", shop)]);
    assert_eq!(found, ["/app/", "/app/shop", "/app/shop/cart", "/app/users", "/app/users/:id"]);
}

#[test]
fn vue_router_tables() {
    let router = r#"
        import reports from "@/router/reports";
        const ABOUT = "/about";
        const settings = [{ path: "profile", component: Profile }, { path: "/help", component: Help }];
        const menu = [{ path: "/menu-only", label: "Menu", children: [] }];
        export default createRouter({ history: createWebHashHistory(), routes: [
          { path: "/", redirect: "/about" },
          { path: ABOUT, component: () => import("./About.vue") },
          { path: "/settings", component: Settings, children: settings },
          { path: "/reports", children: [...reports] },
          { path: "/:rest(.*)*", component: Missing },
        ] });"#;
    let reports = r#"export default [{ path: "sales", component: Sales }];"#;
    let found = routes(&[("src/router/index.ts", router), ("src/router/reports.ts", reports)]);
    assert_eq!(found, ["/#/about", "/#/help", "/#/reports/sales", "/#/settings", "/#/settings/profile"]);
}

#[test]
fn angular_routes_follow_lazy_modules() {
    let app = r#"export const routes: Routes = [
        { path: "", component: Home },
        { path: "admin", loadChildren: () => import("./admin/admin.module").then((m) => m.AdminModule) },
        { path: paths.shop, loadChildren: () => import("./shop.routes") },
        { path: "**", component: Missing }];"#;
    let admin = r#"const routes = [{ path: "", component: A }, { path: "users/:id", loadComponent: () => import("./u") },
        { path: "again", loadChildren: () => import("./admin.module") }];"#;
    let shop = r#"export default [{ path: "cart", component: Cart }] satisfies Routes;"#;
    let files =
        [("app/admin/admin-routing.module.ts", admin), ("app/app.routes.ts", app), ("app/shop.routes.ts", shop)];
    assert_eq!(routes(&files), ["/", "/admin", "/admin/users/:id"]);
}

#[test]
fn next_js_routes_are_file_names() {
    let names = [
        "other/pages/not-next.tsx",
        "web/app/(shop)/cart/page.tsx",
        "web/app/@modal/login/page.tsx",
        "web/app/cart/layout.tsx",
        "web/app/docs/[[...slug]]/page.mdx",
        "web/app/page.tsx",
        "web/src/pages/_app.tsx",
        "web/src/pages/api/users.ts",
        "web/src/pages/users/[id].tsx",
        "web/src/pages/users/index.tsx",
    ];
    let mut files = names.map(|name| (name, "")).to_vec();
    files.push(("web/package.json", r#"{ "dependencies": { "next": "15" } }"#));
    assert_eq!(routes(&files), ["/", "/cart", "/docs", "/users", "/users/:id"]);
}

#[test]
fn locators_of_page_objects_and_of_specs() {
    let page = r##"
        export class LoginPage {
          readonly email = this.page.getByLabel("Email", { exact: true });
          constructor(readonly page: Page) { this.submit = page.locator("#login").getByRole("button", { name: /go/i }); }
          get title() { return this.page.getByRole("heading", { level: 1 }); }
          row = (name) => this.page.getByRole("row", { name });
          first = this.page.getByRole("row").first();
          ticked = this.page.getByRole("checkbox", { checked: true });
        }"##;
    let spec = r#"
        test("a", async ({ page }) => { const item = page.getByText("A"); await item.getByText("inner").click(); });
        test("b", async ({ page }) => { const item = page.getByText("B"); await page.getByTestId("pay-now").click(); });"#;
    let found = scanned(&[("tests/check-out.spec.ts", spec), ("tests/pages/login.page.ts", page)]).locators;
    let expected = serde_json::json!({
        "checkOut.payNow": [{ "testId": "pay-now" }],
        "login.email": [{ "label": "Email" }],
        "login.submit": [{ "css": "#login" }, { "role": "button", "name": { "regex": { "source": "go", "flags": "i" } } }],
        "login.title": [{ "role": "heading", "level": 1 }],
    });
    assert_eq!(serde_json::json!(found), expected);
}

#[test]
fn a_file_that_does_not_parse_is_a_warning_and_stops_nothing() {
    let files = sources(&[("a.tsx", "\n<p data-testid='a'"), ("b.html", "<p data-testid='b'>")]);
    let (scanned, warnings) = scan(&files, &EVERYTHING);
    assert_eq!((warnings[0].severity, warnings[0].line), (Severity::Warning, Some(2)));
    assert!(scanned.test_ids.contains_key("b"));
}

#[test]
fn broken_markup_never_panics_or_hangs() {
    let pieces: Vec<_> =
        "<|>|</|/>|<é|<p|<script|</script|<!--|\"|'|=| |\r\n|\0|data-testid|a|&|{{|<?".split('|').collect();
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..3000 {
        let text: String = (0..16).map(|_| pieces[random.usize(..pieces.len())]).collect();
        assert!(template::test_ids(&text, "data-testid").iter().all(|found| !found.id.is_empty()), "{text:?}");
    }
    assert_eq!(template::test_ids(&"<p data-testid=a>x</q>".repeat(5_000), "data-testid").len(), 5_000);
}
