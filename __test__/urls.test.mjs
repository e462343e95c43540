// The foundation's patterns for addresses, on examples and on addresses that are built at random.
import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { test } from "node:test";
import "tsx/cjs";

const load = (name) => createRequire(import.meta.url)(`../src/compile/emit/foundation/${name}.ts`);
const [{ urls }, { anyUrl, responseUrl }] = [load("nav"), load("url-parts")];

const ORIGIN = "http://127.0.0.1:8080";
const meets = (pattern, address) => pattern.test(new URL(address, ORIGIN).href);

/** Each case is a text, the addresses that meet it, and those that do not. */
function assertCases(patternOf, cases) {
  for (const [text, good, bad] of cases) {
    const met = `${good} ${bad}`.split(" ").filter((address) => address && meets(patternOf(text), address));
    assert.deepEqual(met, good.split(" "), text);
  }
}

test("`contains` takes whole segments, whole values and whole words", () => {
  assertCases(urls.containing, [
    [
      "/home",
      "/home /home/ /en/home/feed /home?a=1 /home#top /home#/ /home.php /#/home /app?a=1#!/home?b=2",
      "/login?next=/home /homepage /home-old /home#/other /home?a=1#/other /#/login?next=/home http://home/",
    ],
    ["/orders/1", "/orders/1 /orders/1/edit", "/orders/12 /orders/1.5"],
    ["orders/1", "/orders/1 /#orders/1", "/back-orders/1 /orders/12 /a?b=/orders/1"],
    ["/orders/INV-", "/orders/INV-7", "/a?b=/orders/INV-7"],
    ["/#/posts", "/#/posts /admin/#/posts/6 /#/posts?a=1", "/#/posts-old"],
    ["/", "/ /?a=1", "/login /#/login"],
    [
      "status=open",
      "/?status=open /a?b=1&status=open&c=2 /#/a?status=open /#status=open /a;status=open",
      "/?status=opened /?old_status=open /?status=open,closed /?status=open+x /login?next=/a?status=open",
    ],
    ["q=", "/?q= /?q=a", "/?faq=a"],
    ["/find?q", "/find?q=a", "/find?query=a"],
    ["q=café au lait", "/?q=caf%C3%A9+au%20lait", "/?q=caf%C3%A9+au%20laits"],
    ["next=/home", "/login?next=/home /login?next=%2Fhome", "/login?next=/home/x"],
    [
      "dashboard",
      "/dashboard /my-dashboard/1 /?view=dashboard /?q=big%20dashboard /login?next=/a#/dashboard",
      "/dashboards /dashboard%C3%A9 /login?next=/dashboard /login?next=https%3A%2F%2Fa%2Fdashboard",
    ],
    ["1", "/orders/1", "/orders/12 /orders"],
    ["https://shop.test", "https://shop.test/#/cart https://shop.test:81/", "https://shop.test.example/"],
  ]);
});

test("so do `is`, `starts with` and `ends with`", () => {
  assertCases(urls.at, [
    ["/home", "/home /home/?a=1 /#/home", "/home?a=1#/other /a/home"],
    ["**/home", "/a/b/home /?a=1#/home", "/login?next=/home"],
    ["/orders/*", "/orders/7 /orders/7/", "/orders/ /orders/7/edit"],
  ]);
  assertCases(urls.startingWith, [
    ["/orders", "/orders /orders/7 /#/orders?a=1", "/orders-old /orders#/other /a/orders"],
    ["orders", "/orders/7", "/orders-old"],
  ]);
  assertCases(urls.endingWith, [
    ["/orders", "/shop/orders /#/orders", "/login?next=/orders /orders/7"],
    ["#/active", "/#/active", "/#/active/1"],
    ["id=7", "/?a=1&id=7", "/?uid=7"],
    [".pdf", "/a.pdf", "/login?next=/a.pdf"],
  ]);
});

test("a response is that of one endpoint", () => {
  assertCases(responseUrl, [
    [
      "/api/orders",
      "/api/orders /v2/api/orders/?page=1 /api/orders.json",
      "/api/orders-banner /api/orders/7 /log?url=/api/orders",
    ],
    ["**/api/orders/*", "/api/orders/7", "/api/orders /api/orders/7/lines /log?url=/api/orders/7"],
    ["/api/orders?status=open", "/api/orders?status=open&page=1", "/api/orders?status=opened"],
    ["graphql", "/graphql /api/graphql?op=a", "/graphqlish"],
    ["https://api.test", "https://api.test/orders", "https://api.test.example/"],
  ]);
});

test("a base path stays out of the way", (t) => {
  process.env.ARTK_BASE_URL = `${ORIGIN}/app/`;
  t.after(() => delete process.env.ARTK_BASE_URL);
  assertCases(urls.startingWith, [["/orders", "/app/orders/7 /app/#/orders", "/orders /app/orders2"]]);
  assertCases(urls.containing, [["/app", "/app/#/orders", "/apple"]]);
});

test("a pattern agrees with the parts that an address was built from, and a negative check is never the weaker", () => {
  let seed = 20_240_607;
  const below = (limit) => (seed = (seed * 48_271) % 2_147_483_647) % limit;
  const WORDS = ["home", "homepage", "my-home", "1", "12", "a b", "é", "éa", "(x)", "a+b"];
  const word = () => WORDS[below(WORDS.length)];
  const some = (least, most, make) => Array.from({ length: least + below(most - least + 1) }, make);
  const pathOf = (segments, encode = String) => segments.map((segment) => `/${encode(segment)}`).join("");
  const outcomes = { true: 0, false: 0 };

  for (let round = 0; round < 5000; round++) {
    const [segments, wanted] = [some(1, 3, word), some(1, 2, word)];
    const pairs = some(0, 2, () => [["q", "faq"][below(2)], below(3) ? word() : pathOf(wanted)]);
    const query = pairs.map(([key, value]) => `${key}=${encodeURIComponent(value).replaceAll("%2F", "/")}`).join("&");
    const slash = below(2) ? "/" : "";
    const place = pathOf(segments, encodeURIComponent) + slash + (query && `?${query}`);
    const address = below(2) ? place : `${pathOf(wanted, encodeURIComponent)}#${place}`;

    const standsAt = (start) => start >= 0 && wanted.every((segment, at) => segments[start + at] === segment);
    const value = word();
    for (const [method, text, expected] of [
      ["containing", pathOf(wanted), segments.some((_, start) => standsAt(start))],
      ["containing", `q=${value}`, pairs.some((pair) => pair[0] === "q" && pair[1] === value)],
      ["startingWith", pathOf(wanted), standsAt(0)],
      ["endingWith", pathOf(wanted), !slash && !query && standsAt(segments.length - wanted.length)],
      ["at", pathOf(wanted), standsAt(0) && segments.length === wanted.length],
    ]) {
      const about = `${method}("${text}") on ${address}`;
      assert.equal(meets(urls[method](text), address), expected, about);
      assert.ok(!expected || meets(anyUrl[method](text), address), about);
      outcomes[expected]++;
    }
    const from = below(address.length);
    const part = address.slice(from, from + 1 + below(8));
    assert.ok(meets(anyUrl.containing(part), address), `${part} in ${address}`);
  }
  assert.ok(outcomes.true > 1000 && outcomes.false > 1000);
});
