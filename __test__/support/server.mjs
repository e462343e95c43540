// An app under test, on loopback.
import { once } from "node:events";
import http from "node:http";

/**
 * Serves until the test `t` ends, or `close()` is called. `app` is a request handler, or a map from path to HTML or
 * to a handler. The map is read at each request, so a test can change a page between two runs.
 */
export async function serve(t, app) {
  const server = http.createServer(typeof app === "function" ? app : (...exchange) => servePage(app, ...exchange));
  // A set-up that throws never closes it, and must not keep the process alive.
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const close = () => new Promise((closed) => server.close(() => closed()).closeAllConnections());
  t?.after(close);
  return { url: `http://127.0.0.1:${server.address().port}`, close };
}

/** An address at which nothing listens: an app that is down. */
export async function unusedUrl() {
  const { url, close } = await serve(null, {});
  await close();
  return url;
}

function servePage(pages, request, response) {
  const page = pages[request.url.split("?")[0]];
  if (typeof page === "function") return page(request, response);
  response.writeHead(page === undefined ? 404 : 200, { "content-type": "text/html; charset=utf-8" });
  const html = page ?? "<h1>Not found</h1>";
  response.end(/^\s*<!doctype/i.test(html) ? html : `<!doctype html>${html}`);
}
