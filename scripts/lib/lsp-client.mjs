// The editor's side of the language server protocol, for the tests and the benchmark.
import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { root } from "./shell.mjs";

const PATIENCE_MS = 30_000;

/**
 * @typedef {{ id?: number, method?: string, params?: any, result?: any, error?: { code: number } }} Message
 * @typedef {{ line: number, character: number }} Position
 * @typedef {{ range: { start: Position, end: Position }, severity: number, code: string, message: string }} Finding
 */

export class Client {
  /** @type {Map<string, { version?: number, diagnostics: Finding[] }>} What was last published, by URI. */
  published = new Map();
  log = "";
  /** @type {Map<number, Message>} */
  #responses = new Map();
  /** @type {Map<string, number>} */
  #versions = new Map();
  #lastId = 0;
  #unread = Buffer.alloc(0);
  #events = new EventEmitter();
  #hasEnded = false;

  /**
   * Starts `artk-autogen lsp`. A file is given by its URI, or by its path from `cwd`.
   * @param {string} cwd
   * @param {string[]} [args]
   */
  constructor(cwd, args = ["--stdio"]) {
    this.cwd = cwd;
    const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };
    this.child = spawn(process.execPath, [path.join(root, "bin/artk-autogen.js"), "lsp", ...args], { cwd, env });
    this.child.stdout.on("data", (bytes) => this.#read(bytes));
    this.child.stderr.setEncoding("utf8").on("data", (text) => (this.log += text));
    /** @type {Promise<number | null>} */
    this.status = once(this.child, "close").then(([status]) => {
      this.#hasEnded = true;
      this.#events.emit("news");
      return status;
    });
  }

  /** @param {string} file */
  uri(file) {
    return /^[a-z]+:/.test(file) ? file : pathToFileURL(path.resolve(this.cwd, file)).href;
  }

  /** @param {object} [initializationOptions] */
  async initialize(initializationOptions) {
    const { result } = await this.request("initialize", { processId: null, capabilities: {}, initializationOptions });
    this.notify("initialized", {});
    return result;
  }

  /** @param {string} body */
  send(body) {
    this.child.stdin.write(`Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
  }

  /** @type {(method: string, params?: unknown) => void} */
  notify = (method, params) => this.send(JSON.stringify({ jsonrpc: "2.0", method, params }));

  /** @type {(method: unknown, params?: unknown) => Promise<Message>} */
  request = (method, params) => {
    const id = ++this.#lastId;
    this.send(JSON.stringify({ jsonrpc: "2.0", id, method, params }));
    return this.#until(() => this.#responses.get(id));
  };

  /**
   * The result of a `textDocument/…` request. An error is thrown.
   * @type {(what: string, file: string, params?: object) => Promise<any>}
   */
  ask = async (what, file, params) => {
    const textDocument = { uri: this.uri(file) };
    const { result, error } = await this.request(`textDocument/${what}`, { textDocument, ...params });
    if (error) throw new Error(`${what}: ${JSON.stringify(error)}\n${this.log}`);
    return result;
  };

  /**
   * Opens the file with this text, or changes it to that.
   * @param {string} file
   * @param {string} text
   */
  type(file, text) {
    const uri = this.uri(file);
    const version = (this.#versions.get(uri) ?? 0) + 1;
    this.#versions.set(uri, version);
    if (version === 1) {
      this.notify("textDocument/didOpen", { textDocument: { uri, version, languageId: "markdown", text } });
    } else {
      this.notify("textDocument/didChange", { textDocument: { uri, version }, contentChanges: [{ text }] });
    }
    return this;
  }

  /** @param {string} file */
  close(file) {
    this.#versions.delete(this.uri(file));
    this.notify("textDocument/didClose", { textDocument: { uri: this.uri(file) } });
    return this;
  }

  /**
   * Those of the file's latest text, once they are as `isAwaited` wants.
   * @param {string} file
   * @param {(found: Finding[]) => boolean} [isAwaited]
   */
  findings(file, isAwaited = () => true) {
    return this.#until(() => {
      const last = this.published.get(this.uri(file));
      const isCurrent = last && last.version === this.#versions.get(this.uri(file));
      return isCurrent && isAwaited(last.diagnostics) ? last.diagnostics : undefined;
    });
  }

  /** Gives the exit status. */
  async end() {
    await this.request("shutdown");
    this.notify("exit");
    return this.status;
  }

  /**
   * @template T
   * @param {() => T | undefined} look
   * @returns {Promise<T>}
   */
  async #until(look) {
    const signal = AbortSignal.timeout(PATIENCE_MS);
    for (;;) {
      const found = look();
      if (found !== undefined) return found;
      if (this.#hasEnded || signal.aborted) {
        throw new Error(`no answer; last published: ${JSON.stringify([...this.published])}\n${this.log}`);
      }
      await once(this.#events, "news", { signal }).catch(() => {});
    }
  }

  /** @param {Buffer} bytes */
  #read(bytes) {
    this.#unread = Buffer.concat([this.#unread, bytes]);
    for (let gap; (gap = this.#unread.indexOf("\r\n\r\n")) >= 0;) {
      const header = /^Content-Length: (\d+)$/.exec(this.#unread.toString("latin1", 0, gap));
      if (!header) throw new Error(`standard output holds more than messages: ${this.#unread}`);
      const end = gap + 4 + Number(header[1]);
      if (this.#unread.length < end) return;
      /** @type {Message} */
      const message = JSON.parse(this.#unread.toString("utf8", gap + 4, end));
      this.#unread = this.#unread.subarray(end);
      if (message.id !== undefined) this.#responses.set(message.id, message);
      if (message.method === "textDocument/publishDiagnostics") this.published.set(message.params.uri, message.params);
      this.#events.emit("news");
    }
  }
}
