// Runs in the page during `verify`. Whenever the test acts, it reports which controls the page has,
// so that one that a later release adds beside a target is never taken for that target's replacement.
/* global nameOf */

const CONTROLS = "a[href], button, input:not([type=hidden]), select, textarea, [role], [contenteditable]";

let hasChanged = true;
new MutationObserver(() => (hasChanged = true)).observe(document, {
  childList: true,
  subtree: true,
  characterData: true,
});

function reportControls() {
  if (!hasChanged) return;
  hasChanged = false;
  const controls = Array.from(document.querySelectorAll(CONTROLS)).slice(0, 1000);
  const names = controls.map((control) => nameOf(control).slice(0, 200));
  console.debug(`artk-seen:${JSON.stringify({ url: location.href, names: [...new Set(names)] })}`);
}

for (const event of ["pointerdown", "input"]) addEventListener(event, reportControls, true);
