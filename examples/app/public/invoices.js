// Asks before an invoice is deleted, and takes the toast away.
document.addEventListener("click", ({ target }) => {
  const number = target instanceof HTMLElement && target.dataset.delete;
  const dialog = document.querySelector("dialog");
  if (!number || !dialog) return;
  dialog.querySelector("h2")?.replaceChildren(`Delete invoice ${number}?`);
  dialog.querySelector("input")?.setAttribute("value", number);
  dialog.showModal();
});

setTimeout(() => document.querySelector(".toast")?.remove(), 8000);
