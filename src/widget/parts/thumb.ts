// Runs in the page.
import type { Dom } from "./dom.js";

/** Where a slider stands. */
export function thumbOf(it: Dom) {
  const [found] = it.find(it.element, "[type=range], [role=slider]");
  const thumb = (found ?? it.element) as HTMLElement;
  const input = thumb instanceof HTMLInputElement ? thumb : undefined;
  const stated = Number(input?.value ?? thumb.ariaValueNow);
  const min = Number(thumb.ariaValueMin ?? 0);
  const max = Number(thumb.ariaValueMax ?? 100);
  // Some state how far along the track the thumb is, and not the value there.
  const isShare = [thumb.style.left, thumb.style.bottom].some(
    (side) => side.endsWith("%") && Math.abs(parseFloat(side) - stated) < 1e-3,
  );
  const atShare = Number((min + (stated * (max - min)) / 100).toFixed(6));
  return {
    isSlider: found !== undefined,
    isNative:
      input === it.element && it.isDrawn(input) && input.type === "range",
    now: isShare && !input ? atShare : stated,
    said: thumb.ariaValueText ?? "",
  };
}
