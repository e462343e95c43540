// Runs in the page while `record` does. It reports what a person does, and adds nothing to the document.
// `page/recording/event.rs` describes the events.
{
  const view = /** @type {any} */ (window);
  /** @type {(element: Element) => import("../../../widget/parts/dom.js").Dom} */
  const tools = view[Symbol.for("artk.dom")];
  const UNTYPED =
    "[type=hidden], [type=checkbox], [type=radio], [type=file], [type=button], [type=submit], [type=reset], [type=image]";
  const FIELD = `input:not(${UNTYPED}), select, textarea, [role=combobox], [role=slider], [role=spinbutton], [contenteditable]:not([contenteditable=false])`;
  const PRESSED =
    "a[href], button, summary, input:is([type=button], [type=submit], [type=reset], [type=image], [type=file]), [role=button], [role=link], [role=tab], [role^=menuitem], [role=option], [role=treeitem]";
  const TOGGLE = "input:is([type=checkbox], [type=radio]), [role=checkbox], [role=radio], [role=switch]";
  const ON = ":checked, [aria-checked=true], [role=tab][aria-selected=true], details[open] > summary";
  const SHORTCUTS = ["KeyC", "KeyK", "KeyN", "KeyZ", "KeyF"];
  /** The page is looked at again so many milliseconds after a gesture. */
  const RESTS = [300, 1500];
  /** In pixels. A hand is never quite still. */
  const SHORTEST_DRAG = 12;
  const LARGEST_FILE = 20_000_000;

  const own = { document: Math.random().toString(36), wish: "", testIdAttribute: view[Symbol.for("artk.testId")] };
  view[Symbol.for("artk.recording")] = own;
  /** @type {(event: object) => Promise<any>} */
  const send = (event) => view.artkRecord(event).catch(() => {});

  /** @type {WeakMap<Element, number>} */
  const numbers = new WeakMap();
  let lastNumber = 0;
  const idOf = (/** @type {Element} */ element) =>
    numbers.get(element) ?? numbers.set(element, ++lastNumber).get(element);
  const targetOf = (/** @type {Event} */ event) =>
    event.composedPath().find((one) => one instanceof Element) ?? document.body;
  /** The fields that were worked last, whose values go with each look. @type {Element[]} */
  let watched = [];
  /** A button may show a password as plain text. @type {WeakSet<Element>} */
  const passwords = new WeakSet();

  const isSecret = (/** @type {Element} */ element) => element.matches("[type=password]") || passwords.has(element);

  /** A date that is entered part by part is one field. @param {Element} part */
  const wholeOf = (part) => {
    const group = part.closest("[role=group]");
    return group && group.querySelectorAll("[role=spinbutton]:not(input)").length > 1 ? group : part;
  };

  /** The field that a person takes the element to be a part of, and the box around it. @param {Element} target */
  const fieldOf = (target) => {
    const it = tools(target);
    const around = it.around(target);
    const labelled = around
      .map((one) => /** @type {HTMLLabelElement} */ (one).control)
      .find((one) => one?.matches(FIELD));
    const holder = labelled ?? around.find((one) => one.matches(FIELD));
    const near = holder
      ? [holder]
      : around
          .slice(0, 6)
          .map((box) => it.find(box, FIELD))
          .find((all) => all.length > 0);
    const seen = near?.find((one) => it.isDrawn(one) && !one.matches("[aria-hidden=true]")) ?? near?.[0];
    if (!seen) return undefined;
    const boxes = tools(wholeOf(seen)).boxes();
    const box = boxes.at(-1) ?? seen;
    return holder || around.includes(box) ? { field: wholeOf(seen), box } : undefined;
  };

  /** @param {Element} field */
  const shownBy = (field) => {
    const it = tools(field);
    const slid = field.matches("[role=slider]") && field.getAttribute("aria-valuenow");
    if (isSecret(field)) return { typed: "", drawn: [] };
    if (slid) return { typed: slid, drawn: [] };
    if (!field.matches("[role=group]")) return it.shown();
    const parts = it.segments();
    const whole = it.around(parts[0] ?? null).find((box) => box.contains(parts.at(-1) ?? null));
    return { typed: whole ? it.lines(whole).join("") : "", drawn: [] };
  };

  /** @returns {string[]} */
  const frames = () => {
    const titles = [];
    for (let inner = /** @type {Window} */ (window); inner !== inner.parent; inner = inner.parent) {
      // A frame of another origin tells only its own name.
      if (!inner.frameElement) return [...titles, inner.name];
      titles.push(inner.frameElement.getAttribute("title") || inner.name);
      if (!Object.getPrototypeOf(inner.parent)) break;
    }
    return titles;
  };

  /**
   * The page, and where an element stands in it.
   * @param {Element} [target]
   * @param {boolean} [withAllFields]
   */
  const look = (target, withAllFields) => {
    const found = target && fieldOf(target);
    if (found) watched = [found.field, ...watched.filter((one) => one !== found.field)].slice(0, 6);
    const listing = view[Symbol.for("artk.observe")](own.testIdAttribute);
    /** @type {Element[]} */
    const elements = view[Symbol.for("artk.elements")];
    elements.filter(isSecret).forEach((one) => passwords.add(one));
    const where = (/** @type {(element: Element) => boolean} */ fits) =>
      elements.flatMap((one, at) => (fits(one) ? at : []));
    const fields = withAllFields ? elements.filter((one) => one.matches(FIELD)).slice(0, 100) : [];
    const sight = {
      listing,
      document: own.document,
      frames: frames(),
      ids: elements.map(idOf),
      on: where((one) => one.matches(ON)),
      floats: where((one) => ["absolute", "fixed"].includes(getComputedStyle(one).position)),
      sorted: Object.fromEntries(elements.filter((one) => one.ariaSort).map((one) => [idOf(one), one.ariaSort])),
      shown: Object.fromEntries(
        [...watched, ...fields].filter((one) => one.isConnected).map((one) => [idOf(one), shownBy(one)]),
      ),
    };
    const placeOf = (/** @type {Element} */ element) =>
      tools(element)
        .around(element)
        .map((one) => elements.indexOf(one))
        .find((at) => at >= 0) ?? 0;
    const field = found && { at: placeOf(found.field), around: placeOf(found.box) };
    return { sight, spot: target && { at: placeOf(target), field } };
  };

  /** @type {number[]} */
  let timers = [];
  // The app's own timers are watched, to tell when it is at rest, so these go past that.
  const later = (/** @type {number} */ delay, /** @type {() => void} */ work) => {
    const signal = AbortSignal.timeout(delay);
    const number = ++lastNumber;
    timers.push(number);
    signal.addEventListener("abort", () => timers.includes(number) && work());
  };
  const restSoon = () => {
    timers = [];
    for (const delay of RESTS) later(delay, () => document.body && send({ kind: "rest", ...look() }));
  };

  /** The field that the last gesture typed in. @type {Element | undefined} */
  let typing;
  let lastGesture = 0;
  /**
   * @param {string | object} act
   * @param {Element} target
   */
  const report = (act, target) => {
    [typing, lastGesture] = [undefined, Date.now()];
    void send({ kind: "gesture", act, ...look(target) });
    restSoon();
  };

  /** A click on a label is one on its checkbox. @param {Element} target */
  const worked = (target) => {
    const around = tools(target).around(target);
    const label = around.find((one) => one.matches("label, a[href], button"));
    const control = label instanceof HTMLLabelElement ? label.control : null;
    return control?.matches(TOGGLE) ? control : target;
  };

  /**
   * Only a person's own events count, and none while they point.
   * @template {keyof WindowEventMap} Type
   * @param {Type} type
   * @param {(event: WindowEventMap[Type]) => unknown} listener
   */
  const listen = (type, listener) =>
    addEventListener(type, (event) => event.isTrusted && !own.wish && listener(event), true);

  // Pointing. An animation outlines the element, which the page's scripts do not notice.

  /** @type {Animation | undefined} */
  let outline;
  /** The rest of the click that pointed must not reach the app either. */
  let isSwallowing = false;
  const swallow = (/** @type {Event} */ event) => (event.preventDefault(), event.stopImmediatePropagation());
  addEventListener(
    "pointermove",
    (event) => {
      outline?.cancel();
      const style = { outline: "2px solid #2563eb", outlineOffset: "-1px", cursor: "crosshair" };
      if (own.wish) outline = targetOf(event).animate([style, style], 3_600_000);
    },
    true,
  );
  addEventListener(
    "pointerdown",
    (event) => {
      isSwallowing = Boolean(own.wish);
      if (!own.wish) return;
      swallow(event);
      outline?.cancel();
      void send({ kind: "asked", wish: own.wish, ...look(worked(targetOf(event))) });
      own.wish = "";
    },
    true,
  );
  for (const type of ["mousedown", "pointerup", "mouseup", "click", "auxclick", "contextmenu"]) {
    addEventListener(type, (event) => isSwallowing && swallow(event), true);
  }
  Object.assign(own, {
    /** @param {string} wish */
    point(wish) {
      own.wish = wish;
      outline?.cancel();
      return wish && document.body ? look(undefined, true) : undefined;
    },
  });

  // The pointer

  /** @type {{ x: number, y: number } | undefined} */
  let pressed;
  listen("pointerdown", (event) => {
    const target = targetOf(event);
    const scrolls = target.scrollHeight > target.clientHeight || target.scrollWidth > target.clientWidth;
    const isOnScrollbar =
      scrolls && target.clientWidth > 0 && (event.offsetX > target.clientWidth || event.offsetY > target.clientHeight);
    pressed = undefined;
    if (isOnScrollbar || event.button > 2) return;
    pressed = { x: event.clientX, y: event.clientY };
    report(event.button === 2 ? "rightPress" : "press", worked(target));
  });
  /** @param {MouseEvent} event */
  const release = (event) => {
    const [from, { clientX: x, clientY: y }] = [pressed, event];
    pressed = undefined;
    if (!from) return;
    restSoon();
    const under = document.elementsFromPoint(x, y).find((one) => numbers.has(one));
    const isDrag =
      Math.hypot(x - from.x, y - from.y) > SHORTEST_DRAG && !targetOf(event).closest(PRESSED)?.matches(":active");
    if (isDrag && under) void send({ kind: "dragged", to: idOf(under) });
  };
  listen("pointerup", release);
  listen("dblclick", () => send({ kind: "doubled" }));

  // Files

  /**
   * @param {Element} target
   * @param {FileList} list
   */
  const upload = (target, list) => {
    const files = Array.from(list);
    if (files.length === 0) return;
    // The reading takes a while, and the page may leave meanwhile, so the gesture goes first.
    void send({
      kind: "gesture",
      act: { upload: files.map(({ name }) => ({ name })) },
      ...look(target),
      isToBeRead: true,
    });
    const read = (/** @type {File} */ file) =>
      new Promise((done) => {
        const reader = new FileReader();
        reader.onloadend = () => done(reader.result && String(reader.result).replace(/^.*?base64,?/, ""));
        if (file.size > LARGEST_FILE) done(null);
        else reader.readAsDataURL(file);
      });
    void Promise.all(files.map(read)).then((contents) => send({ kind: "read", contents }));
  };
  let lastDrop = 0;
  listen("drop", (event) => {
    if (!event.dataTransfer?.files.length) return release(event);
    lastDrop = Date.now();
    upload(targetOf(event), event.dataTransfer.files);
  });
  // A tool that stands in for the file dialog sends no trusted event. Nor does a drop zone that hands its files on.
  addEventListener(
    "input",
    (event) => {
      const target = targetOf(event);
      if (target instanceof HTMLInputElement && target.files && Date.now() - lastDrop > 1_000)
        upload(target, target.files);
    },
    true,
  );
  // An input that is in no document sends its events nowhere.
  for (const name of /** @type {const} */ (["click", "showPicker"])) {
    const method = HTMLInputElement.prototype[name];
    HTMLInputElement.prototype[name] = function () {
      const chosen = () => this.files && upload(document.body, this.files);
      if (this.type === "file" && !this.isConnected)
        EventTarget.prototype.addEventListener.call(this, "input", chosen, { once: true });
      method.call(this);
    };
  }

  // The keyboard

  /** @param {Element} element */
  const takesText = (element) =>
    /** @type {HTMLElement} */ (element).isContentEditable ||
    (element.matches(`textarea, input:not(${UNTYPED}, [type=range])`) && !element.matches("[readonly]"));

  /** @param {Element} field */
  const tellText = (field) => {
    const options =
      field instanceof HTMLSelectElement && Array.from(field.selectedOptions, ({ label }) => label.trim());
    const text = options
      ? options.join("\n")
      : (/** @type {HTMLInputElement} */ (field).value ?? /** @type {HTMLElement} */ (field).innerText.trim());
    void send({ kind: "typed", text: String(text), isSecret: isSecret(field) });
  };

  /** @param {Element} field */
  const type = (field) => {
    if (typing !== field) report("type", field);
    else restSoon();
    typing = field;
  };

  /**
   * A mask or an editor may take the event and set the text itself, and then no other follows.
   * @param {Element} field
   * @param {Event} event
   */
  const mayType = (field, event) => {
    type(field);
    later(0, () => event.defaultPrevented && tellText(field));
  };

  listen("paste", (event) => {
    const field = tools(targetOf(event)).focused();
    if (field && takesText(field)) mayType(field, event);
  });
  listen("beforeinput", (event) => {
    const target = targetOf(event);
    const sends = event.inputType === "insertLineBreak" && target.matches("input");
    if (takesText(target) && !sends) mayType(target, event);
  });
  listen("input", (event) => {
    const target = targetOf(event);
    if (!target.matches(FIELD) || target.matches("[type=range]")) return;
    type(target);
    tellText(target);
  });

  /** The name of a key that does more than edit a text or work the browser. @param {KeyboardEvent} event */
  const chordOf = (event) => {
    const [target, { key, ctrlKey, metaKey, altKey, shiftKey }] = [targetOf(event), event];
    const isChord = (ctrlKey || metaKey || altKey) && !event.getModifierState("AltGraph");
    const isEditing = takesText(target);
    if (
      /^(Shift|Control|Alt|AltGraph|Meta|CapsLock|Dead|Process|Unidentified|F5|F11|F12)$/.test(key) ||
      event.isComposing
    )
      return "";
    if (isChord && (isEditing ? /^([acvxzy]|Arrow\w+|Backspace|Delete|Home|End)$/i : /^c$/i).test(key)) return "";
    if ((ctrlKey || metaKey) && /^[rltw+=0-]$/i.test(key)) return "";
    if (altKey && (isEditing ? key.length === 1 : /^Arrow(Left|Right)$/.test(key))) return "";
    const steers = target.matches("input") ? /^(Enter|Escape|Tab|Arrow(Up|Down)|F\d+)$/ : /^(Escape|Tab|F\d+)$/;
    if (isEditing && !isChord && !steers.test(key)) return "";
    const held = [
      ctrlKey && "Control",
      metaKey && "Meta",
      altKey && "Alt",
      shiftKey && (isChord || key.length > 1) && "Shift",
    ];
    return [...held.filter(Boolean), key === " " ? "Space" : key].join("+");
  };

  addEventListener(
    "keydown",
    (event) => {
      if (!event.isTrusted) return;
      isSwallowing = false;
      const isShortcut = event.altKey && event.shiftKey && SHORTCUTS.includes(event.code);
      if (isShortcut || (own.wish && event.key === "Escape")) void send({ kind: "shortcut", code: event.code });
      if (isShortcut || own.wish) return swallow(event);
      const [target, key] = [targetOf(event), chordOf(event)];
      const active = tools(target).referred(target, "aria-activedescendant")[0] ?? target;
      const presses =
        !takesText(target) &&
        !target.matches(FIELD) &&
        ((key === "Enter" && active.matches(PRESSED)) || (key === "Space" && active.matches(`${PRESSED}, ${TOGGLE}`)));
      if (presses) return report("press", active);
      if (key) return event.repeat ? restSoon() : report({ key }, target);
      const edits = event.key.length === 1 ? !event.ctrlKey && !event.metaKey : /^(Backspace|Delete)$/.test(event.key);
      if (takesText(target) && edits) mayType(target, event);
    },
    true,
  );

  // The browser's own dialogs and controls

  for (const name of ["alert", "confirm", "prompt"]) {
    const ask = view[name].bind(window);
    view[name] = (/** @type {unknown[]} */ ...words) => {
      const answer = ask(...words);
      void send({
        kind: "dialog",
        accepted: answer !== false && answer !== null,
        text: name === "prompt" ? answer : null,
      });
      restSoon();
      return answer;
    };
  }

  if (window === top) {
    const placeInHistory = () => view.navigation?.currentEntry?.index;
    view.navigation?.addEventListener(
      "navigate",
      (/** @type {any} */ { navigationType, userInitiated, destination }) => {
        const isOfBrowser = userInitiated && (navigationType === "traverse" || Date.now() - lastGesture > 1_000);
        const how =
          navigationType !== "traverse" ? "address" : destination.index < placeInHistory() ? "back" : "forward";
        if (isOfBrowser && destination.sameDocument) void send({ kind: "arrived", how, url: destination.url });
        else if (!destination.sameDocument)
          void send({ kind: "leaving", isOwnDoing: !isOfBrowser, place: placeInHistory() });
      },
    );
    const [entry] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
    void send({ kind: "loaded", type: entry?.type, isLinked: Boolean(document.referrer), place: placeInHistory() });
  }
  addEventListener("DOMContentLoaded", restSoon);
}
