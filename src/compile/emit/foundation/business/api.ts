// Requests to the app under test, for set-up, clean-up and cross-checks. They go nowhere else, and follow no redirect.
import { type APIResponse, type Page, request } from "@playwright/test";
import { actorNamed } from "../auth.js";
import { appRoot, appUrl } from "../base-url.js";
import { people } from "../people.js";
import { wholeWords } from "../selectors.js";
import { quoted } from "../sight/wording.js";
import { trafficOf } from "../traffic.js";
import { type Bounds, judge } from "./amounts.js";
import { figureOf } from "./numbers.js";
import { forThisTest } from "./this-test.js";

export interface Call {
  /** The actor. Without one, the request has no credentials. */
  as?: string;
  /** The actor is logged in on this page, or on the one that they last had. */
  loggedIn?: "here" | "earlier";
  /** They replace those that the request would have had. */
  headers?: Record<string, string>;
  body?: unknown;
  /** A check of the status follows. Otherwise it must be from 200 to 299. */
  anyStatus?: boolean;
}

interface Answer {
  asked: string;
  status: number;
  text: string;
}

const last = forThisTest((): { answer?: Answer } => ({}));

const fail = (expectation: string, found: string) =>
  new Error(`Expected ${expectation}\nThe API gave ${found}`);

function fieldOf(actor: string, name: string): string | undefined {
  try {
    return actorNamed(actor).field(name);
  } catch {
    return undefined;
  }
}

/** The actor's token; else what their page sends to the app; else their name and password. */
function authorization(
  actor: string,
  origin: string,
  session?: Page,
): string | undefined {
  const token = fieldOf(actor, "token");
  if (token) return token.includes(" ") ? token : `Bearer ${token}`;
  const name = fieldOf(actor, "username") ?? fieldOf(actor, "email");
  const password = fieldOf(actor, "password");
  const basic =
    name &&
    password &&
    `Basic ${Buffer.from(`${name}:${password}`).toString("base64")}`;
  return (session && trafficOf(session).authorizations.get(origin)) ?? basic;
}

/** An app that goes by cookies wants proof that a request is its own page's. */
async function forgeryProof(
  session: Page,
  url: URL,
): Promise<Record<string, string>> {
  const cookies = await session.context().cookies(url.href);
  const cookie = cookies.find(({ name }) => /[cx]srf/i.test(name));
  const inPage = () =>
    document.querySelector<HTMLMetaElement>(
      "meta[name=csrf-token], meta[name=_csrf]",
    )?.content;
  const isOnApp = session.url().startsWith(`${url.origin}/`);
  const stated = isOnApp
    ? await session.evaluate(inPage).catch(() => undefined)
    : undefined;
  const ofCookie = cookie && decodeURIComponent(cookie.value);
  return {
    referer: `${url.origin}/`,
    ...(ofCookie && { "x-csrftoken": ofCookie, "x-xsrf-token": ofCookie }),
    ...(stated && { "x-csrf-token": stated }),
  };
}

function answer(): Answer {
  const { answer } = last();
  if (!answer) throw new Error("No request has been answered yet");
  return answer;
}

const told = ({ status, text }: Answer) =>
  `status ${status}${text.trim() && `, ${quoted(text.replace(/\s+/g, " "))}`}`;

/** `path` is such as "state", "user.login" or "items[0].id". An empty one is the whole response. */
function valueAt(path: string): unknown {
  let value: unknown;
  try {
    value = JSON.parse(answer().text);
  } catch {
    throw fail(`JSON from ${answer().asked}`, told(answer()));
  }
  const isObject = (one: unknown): one is Record<string, unknown> =>
    typeof one === "object" && one !== null;
  const keys =
    isObject(value) && Object.hasOwn(value, path)
      ? [path]
      : (path.match(/[^.[\]]+/g) ?? []);
  for (const key of keys) {
    if (!isObject(value) || !Object.hasOwn(value, key)) {
      const names = isObject(value) ? Object.keys(value).join(", ") : "";
      throw fail(
        `a field ${quoted(path)} from ${answer().asked}`,
        `no ${quoted(key)}${names && ` among ${quoted(names)}`}`,
      );
    }
    value = value[key];
  }
  return value;
}

const asText = (value: unknown) =>
  typeof value === "string" ? value : JSON.stringify(value);

export const api = {
  async send(
    page: Page,
    method: string,
    path: string,
    call: Call = {},
  ): Promise<void> {
    const root = new URL(appRoot() ?? page.url());
    const url = new URL(appUrl(path), root);
    if (url.origin !== root.origin)
      throw new Error(
        `An API step goes only to the app under test, and not to ${url.origin}`,
      );
    const session = { here: page, earlier: people.pageOf(page, call.as ?? "") }[
      call.loggedIn as string
    ];
    const credentials = call.as && authorization(call.as, url.origin, session);
    const hasBody = call.body !== undefined;
    const headers = {
      accept: "application/json, */*;q=0.5",
      ...(credentials && { authorization: credentials }),
      ...(session && (await forgeryProof(session, url))),
      ...(hasBody && { "content-type": "application/json" }),
      ...Object.fromEntries(
        Object.entries(call.headers ?? {}).map(([name, value]) => [
          name.toLowerCase(),
          value,
        ]),
      ),
    };
    const own = session
      ? undefined
      : await request.newContext({
          storageState: { cookies: [], origins: [] },
        });
    const asked = `${method} ${url.pathname}`;
    delete last().answer;
    try {
      const options = {
        method,
        headers,
        maxRedirects: 0,
        timeout: 30_000,
        ...(hasBody && { data: Buffer.from(JSON.stringify(call.body)) }),
      };
      const response: APIResponse = await (own ?? session!.request).fetch(
        url.href,
        options,
      );
      last().answer = {
        asked,
        status: response.status(),
        text: await response.text(),
      };
    } catch (error) {
      // The rest of Playwright's message lists the headers, credentials and all.
      throw fail(
        `an answer to ${asked}`,
        `none: ${String((error as Error).message).split("\n")[0]}`,
      );
    } finally {
      await own?.dispose();
    }
    if (!call.anyStatus && Math.floor(answer().status / 100) !== 2)
      throw fail(`${asked} to succeed`, told(answer()));
  },

  /** A variable that stands in a body without quotes. */
  bare(text: string): unknown {
    return /^(-?(0|[1-9]\d*)(\.\d+)?|true|false|null)$/.test(text)
      ? JSON.parse(text)
      : text;
  },

  field: (path: string): string => asText(valueAt(path)),

  async expectStatus(status: number): Promise<void> {
    if (answer().status !== status)
      throw fail(`status ${status} from ${answer().asked}`, told(answer()));
  },

  async expectField(
    path: string,
    wanted: string,
    options: { part?: boolean; not?: boolean } = {},
  ): Promise<void> {
    const value = path === "" ? answer().text : valueAt(path);
    const isNumber =
      typeof value === "number" &&
      wanted.trim() !== "" &&
      Number(wanted) === value;
    const holds = options.part
      ? wholeWords(wanted).test(asText(value))
      : isNumber || asText(value) === wanted;
    const verb = `${options.not ? "not " : ""}to ${options.part ? "hold" : "be"}`;
    if (holds === Boolean(options.not))
      throw fail(
        `${path ? quoted(path) : "the response"} ${verb} ${quoted(wanted)}`,
        quoted(asText(value)),
      );
  },

  /** Of a list, its length is compared. */
  async expectAmount(page: Page, path: string, bounds: Bounds): Promise<void> {
    const value = valueAt(path);
    const number = Array.isArray(value) ? value.length : value;
    if (!/^-?[\d.]+$/.test(asText(number)))
      throw fail(
        `${path ? quoted(path) : "the response"} to be a number or a list`,
        quoted(asText(value)),
      );
    const { wanted, holds } = await judge(
      figureOf({ text: asText(number), decimal: "." }),
      bounds,
      page,
    );
    if (!holds)
      throw fail(
        `${path ? quoted(path) : "the number of items"} to be ${wanted}`,
        asText(number),
      );
  },
};
