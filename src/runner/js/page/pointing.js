// Runs in the page, before any other script. While a question is open, the mouse only points and the app hears nothing.

/** @type {any} */ (window)[Symbol.for("artk.pointing")] ??= (() => {
  const PHASES = ["down", "up", "move", "over", "out", "enter", "leave"];
  const CLICKS = ["click", "dblclick", "auxclick", "contextmenu", "touchstart", "touchend"];
  const OUTLINE = { outline: "3px solid #1a73e8", outlineOffset: "-1px" };

  let isOn = false;
  /** @type {Element | undefined} */
  let clicked;
  /** By an animation, which the page's scripts do not notice. @type {Animation | undefined} */
  let outline;

  /** @param {Event} event */
  function hear(event) {
    if (!isOn) return;
    event.stopImmediatePropagation();
    // A pointer event that is cancelled has no mouse event, which is the one that can keep a list shut.
    if (!event.type.startsWith("pointer")) event.preventDefault();
    const [target] = event.composedPath();
    if (!(target instanceof Element) || !["pointerover", "pointerup"].includes(event.type)) return;
    // A listing has no part of a drawing.
    const meant = target.closest("label")?.control ?? target.closest("svg") ?? target;
    outline?.cancel();
    outline = meant.animate([OUTLINE, OUTLINE], { duration: Infinity });
    if (event.type === "pointerup") clicked = meant;
  }

  for (const type of [...PHASES.flatMap((phase) => [`pointer${phase}`, `mouse${phase}`]), ...CLICKS]) {
    addEventListener(type, hear, { capture: true, passive: false });
  }

  /**
   * Returns the place in the last listing of what was clicked since the last call, -1 if it has none, or else null.
   * @param {boolean} points
   */
  return (points) => {
    const element = clicked;
    [isOn, clicked] = [points, undefined];
    if (!points) outline?.cancel();
    return element ? (/** @type {any} */ (window)[Symbol.for("artk.elements")]?.indexOf(element) ?? -1) : null;
  };
})();
