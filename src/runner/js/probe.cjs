// Tells whether anything listens at the app's address. It sends no request.
// It knows nothing of the system's proxy, so it only explains why a browser did not get through.
"use strict";

const net = require("node:net");

const TIMEOUT = 5000;

/**
 * Why the app cannot be reached; nothing if it can, or if only the browser can tell.
 * @param {import("@playwright/test/reporter").FullProject["use"]} use
 * @returns {Promise<string | undefined>}
 */
exports.probe = async (use) => {
  if (!use.baseURL || !URL.canParse(use.baseURL)) return undefined;
  const { protocol, hostname, port } = new URL(use.baseURL);
  // Browsers resolve every `*.localhost` themselves.
  const host = hostname.replace(/^\[|\]$/g, "").replace(/^.*\.localhost$/, "localhost");
  if (!protocol.startsWith("http") || takesAnotherRoute(use, host)) return undefined;
  return new Promise((resolve) => {
    const socket = net.connect({
      host,
      port: Number(port || (protocol === "https:" ? 443 : 80)),
      timeout: TIMEOUT,
      // By default each address of a host with several gets 250 ms, which a distant one exceeds.
      autoSelectFamilyAttemptTimeout: TIMEOUT / 2,
    });
    /** @param {string} [reason] */
    const settle = (reason) => {
      socket.destroy();
      resolve(reason);
    };
    socket.on("connect", () => settle());
    socket.on("timeout", () => settle("ETIMEDOUT"));
    socket.on("error", (/** @type {NodeJS.ErrnoException} */ error) => settle(error.code ?? error.message));
  });
};

/**
 * @param {import("@playwright/test/reporter").FullProject["use"]} use
 * @param {string} host
 */
function takesAnotherRoute({ proxy, connectOptions, launchOptions }, host) {
  const isLocal = ["localhost", "127.0.0.1", "::1"].includes(host);
  const hasProxyVariable = Object.entries(process.env).some(([name, set]) => set && /^(https?|all)_proxy$/i.test(name));
  const isRemote = connectOptions || process.env.PW_TEST_CONNECT_WS_ENDPOINT;
  const isRerouted = launchOptions?.args?.some((/** @type {string} */ arg) => /^--(host-|proxy-)/.test(arg));
  return Boolean(proxy || launchOptions?.proxy || isRemote || isRerouted || (hasProxyVariable && !isLocal));
}
