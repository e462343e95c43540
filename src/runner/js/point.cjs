// Lets a person point at an element. The browser's own inspector takes the click, so no event reaches the app.
"use strict";

/** @typedef {import("@playwright/test").Page} Page */
/** @typedef {import("@playwright/test").CDPSession} CDPSession */

const POINTED = "artk.pointed";
const highlightConfig = { contentColor: { r: 111, g: 168, b: 220, a: 0.5 } };

class Pointer {
  /** @type {CDPSession[]} */
  inspectors = [];
  hasClick = false;

  /**
   * Returns whether this browser can.
   * @param {Page} page
   */
  async begin(page) {
    // Only a frame with a process of its own has an inspector of its own.
    const open = (/** @type {import("@playwright/test").Frame} */ frame) =>
      page
        .context()
        .newCDPSession(frame)
        .catch(() => []);
    this.inspectors = (await Promise.all(page.frames().map(open))).flat();
    for (const inspector of this.inspectors) {
      inspector.on("Overlay.inspectNodeRequested", ({ backendNodeId }) => {
        void this.note(inspector, backendNodeId).catch(() => {});
      });
      await inspector.send("DOM.enable");
      await inspector.send("Overlay.enable");
      await inspector.send("Overlay.setInspectMode", { mode: "searchForNode", highlightConfig });
    }
    return this.inspectors.length > 0;
  }

  /** @type {(inspector: CDPSession, backendNodeId: number) => Promise<void>} */
  async note(inspector, backendNodeId) {
    const { object } = await inspector.send("DOM.resolveNode", { backendNodeId });
    const functionDeclaration = `function () { window[Symbol.for("${POINTED}")] = this; }`;
    await inspector.send("Runtime.callFunctionOn", { objectId: object.objectId, functionDeclaration });
    this.hasClick = true;
  }

  /**
   * The place in the frame's last listing of what was clicked, -1 if it has none, and null if there was no click.
   * @param {() => Promise<import("@playwright/test").Frame | null | undefined>} frame
   */
  async take(frame) {
    if (!this.hasClick) return null;
    this.hasClick = false;
    return (await (await frame())?.evaluate(listedPlace, POINTED)) ?? -1;
  }

  async end() {
    const release = async (/** @type {CDPSession} */ inspector) => {
      await inspector.send("Overlay.setInspectMode", { mode: "none", highlightConfig });
      await inspector.detach();
    };
    await Promise.allSettled(this.inspectors.splice(0).map(release));
    this.hasClick = false;
  }
}

/** Runs in the page. @param {string} name */
function listedPlace(name) {
  const view = /** @type {any} */ (window);
  const clicked = view[Symbol.for(name)];
  delete view[Symbol.for(name)];
  // A pseudo-element has only its `element`, and a listing has no part of a drawing.
  const element = clicked instanceof Element ? clicked : (clicked?.element ?? clicked?.parentElement);
  const meant = element?.closest("label")?.control ?? element?.closest("svg") ?? element;
  return view[Symbol.for("artk.elements")]?.indexOf(meant) ?? -1;
}

exports.Pointer = Pointer;
