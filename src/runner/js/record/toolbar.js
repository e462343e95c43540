// Runs in the toolbar's window. It shows what `page/recording/` has made of the events, and passes commands on.
{
  /**
   * @typedef {{ title: string, steps: string[], hasCheck: boolean }} Criterion
   * @typedef {{ id: string, first: number, title: string, criteria: Criterion[], offers: string[], note: string }} Shown
   */

  const part = (/** @type {string} */ id) => /** @type {HTMLInputElement} */ (document.getElementById(id));
  /** @type {(event: object) => Promise<void>} */
  const tell = /** @type {any} */ (window).artkTell;
  const make = (/** @type {string} */ tag, /** @type {string} */ textContent) =>
    Object.assign(document.createElement(tag), { textContent });

  /** @type {Shown} */
  let shown = { id: "", first: 1, title: "", criteria: [], offers: [], note: "" };
  let wish = "";
  let isWarned = false;

  const drawOffers = () => {
    const words = wish ? part("filter").value.toLowerCase().split(/\s+/) : [];
    const fitting = shown.offers.filter((offer) => words.every((word) => offer.toLowerCase().includes(word)));
    const buttons = fitting
      .slice(wish ? 0 : 1, 100)
      .map((sentence) => Object.assign(make("button", sentence), { type: "button", onclick: () => choose(sentence) }));
    const isSame = buttons.map((one) => one.textContent).join("") === part("offers").textContent;
    // Drawing them again would take the focus from one.
    if (!isSame) part("offers").replaceChildren(...buttons);
    part("choice").hidden = !wish && buttons.length === 0;
    part("finding").hidden = !wish;
    for (const id of ["check", "keep"]) part(id).ariaPressed = String(wish === id);
    const pointing = `Click what to ${wish} in the app, or choose below. Escape cancels.`;
    const hint = wish ? pointing : buttons.length > 0 ? "Added. To say it another way, choose below." : "";
    if (!isWarned) part("note").textContent = shown.note || hint || "Work in the app as a user would.";
  };

  const draw = () => {
    part("id").textContent = shown.id;
    if (!part("title").value && document.activeElement !== part("title")) part("title").value = shown.title;
    const sections = shown.criteria.flatMap(({ title, steps }, at) => {
      const list = make("ul", "");
      list.append(...steps.map((step) => make("li", step)));
      return [make("h2", `AC-${shown.first + at}${title && `: ${title}`}`), list];
    });
    part("steps").replaceChildren(...sections);
    drawOffers();
    part("steps").scrollTop = part("steps").scrollHeight;
  };

  /**
   * Any command ends pointing.
   * @param {object} event
   * @param {string} [next]
   */
  const command = async (event, next = "") => {
    const hadFocus = part("choice").contains(document.activeElement);
    if (hadFocus) part(wish || "check").focus();
    [isWarned, part("filter").value] = [false, ""];
    if (next) shown.offers = [];
    await tell(event);
    wish = next;
    drawOffers();
    if (next) part("filter").focus();
  };
  const choose = (/** @type {string} */ sentence) => command({ kind: "chose", sentence });

  for (const id of ["check", "keep"]) {
    part(id).onclick = () => (wish === id ? command({ kind: "cancelled" }) : command({ kind: "wished", wish: id }, id));
  }
  part("next").onclick = () => command({ kind: "nextCriterion" });
  part("undo").onclick = () => command({ kind: "undone" });
  part("finish").onclick = () => {
    const last = shown.criteria.at(-1);
    if (isWarned || !last || last.hasCheck || last.steps.length === 0) return command({ kind: "finished" });
    part("note").textContent =
      "The last criterion has no check, so it cannot become a test. Add one, or press Finish again to keep a draft.";
    isWarned = true;
  };
  for (const id of ["title", "criterion"]) {
    part(id).oninput = () => tell({ kind: "titled", journey: part("title").value, criterion: part("criterion").value });
  }
  part("filter").oninput = drawOffers;
  part("choice").onsubmit = (event) => {
    event.preventDefault();
    const sentence = part("offers").firstElementChild?.textContent ?? part("filter").value.trim();
    if (sentence) void choose(sentence);
  };

  const runShortcut = (/** @type {string} */ code) => {
    if (code === "Escape") return command({ kind: "cancelled" });
    document
      .querySelector(`[aria-keyshortcuts$="+${code.replace("Key", "")}"]`)
      ?.dispatchEvent(new MouseEvent("click"));
  };
  for (const button of document.querySelectorAll("[aria-keyshortcuts]")) {
    button.append(Object.assign(make("kbd", button.ariaKeyShortcuts ?? ""), { ariaHidden: "true" }));
  }
  addEventListener("keydown", (event) => {
    const stops = [part("filter"), ...part("offers").children];
    const at = stops.indexOf(/** @type {Element} */ (document.activeElement));
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && at >= 0) /** @type {HTMLElement | undefined} */ (stops[at + step])?.focus();
    else if (event.key === "Escape" || (event.altKey && event.shiftKey)) void runShortcut(event.code);
    else return;
    event.preventDefault();
  });

  /**
   * @param {string} type
   * @param {(detail: any) => unknown} listener
   */
  const hear = (type, listener) =>
    addEventListener(type, (event) => listener(/** @type {CustomEvent} */ (event).detail));
  hear("shortcut", runShortcut);
  hear("pointed", () => ((wish = ""), (shown.offers = []), drawOffers()));
  hear("recorded", (/** @type {Shown} */ next) => {
    if (next.criteria.length !== shown.criteria.length) part("criterion").value = next.criteria.at(-1)?.title ?? "";
    [shown, isWarned] = [next, false];
    draw();
  });
}
