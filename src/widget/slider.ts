// A slider, native or drawn by a script.
import type { Locator } from "@playwright/test";
import type { Dom } from "./parts/dom.js";
import {
  bare,
  BRIEF_MS,
  type Held,
  noEffect,
  type Options,
  work,
} from "./parts/held.js";
import { thumbOf } from "./parts/thumb.js";

const MOST_PRESSES = 600;

/** The number in "30", "30%" or "$1,200". */
function numberIn(value: string): number {
  if (!/^\D*[\d.,]+\D*$/.test(value)) return NaN;
  return parseFloat(
    value.replace(/^[^\d.-]+|,(?=\d{3})/g, "").replace(",", "."),
  );
}

async function isAt(slider: Held, value: string): Promise<boolean> {
  const { now, said } = await slider.dom.evaluate(thumbOf);
  return (
    Math.abs(now - numberIn(value)) < 1e-9 ||
    (said !== "" && bare(said) === bare(value))
  );
}

async function prove(slider: Held, value: string) {
  if (await slider.proves(() => isAt(slider, value))) return;
  const { now, said } = await slider.dom.evaluate(thumbOf);
  throw noEffect(`the slider to be at ${value}`, `it at ${said || now}`);
}

/** Returns how far the key has moved it. */
async function press(slider: Held, key: string): Promise<number> {
  const now = async () => (await slider.dom.evaluate(thumbOf)).now;
  const before = await now();
  await slider.page.keyboard.press(key);
  await slider.soon(async () => (await now()) !== before);
  // A key that comes before the page has taken the last value in may be undone by it.
  await slider.frame();
  return (await now()) - before;
}

/** What each key does is learnt by pressing it, since a slider may stand upright or run from the right. */
async function stepTo(slider: Held, value: string) {
  const wanted = numberIn(value);
  if (Number.isNaN(wanted)) {
    await press(slider, "Home");
    for (let presses = 0; presses < MOST_PRESSES; presses++) {
      if ((await isAt(slider, value)) || !(await press(slider, "ArrowRight")))
        return;
    }
    return;
  }
  const pairs = [
    ["ArrowRight", "ArrowLeft"],
    ["ArrowUp", "ArrowDown"],
  ] as const;
  const distance = async () =>
    wanted - (await slider.dom.evaluate(thumbOf)).now;
  const move = async ([up, down]: readonly [string, string], stride: number) =>
    press(slider, (await distance()) * stride > 0 ? up : down);
  for (const keys of pairs) {
    if (await isAt(slider, value)) return;
    const sign = Math.sign(await distance());
    const stride = ((await move(keys, 1)) || -(await move(keys, -1))) * sign;
    if (!stride) continue;
    for (
      let leap = Math.abs(stride) * 20;
      Math.abs(await distance()) >= leap && leap > 0;
    ) {
      const far = Math.abs(await distance());
      leap = Math.abs(await move(["PageUp", "PageDown"], 1));
      if (Math.abs(await distance()) >= far) break;
    }
    for (let presses = 0; presses < MOST_PRESSES; presses++) {
      const isNear = Math.abs(await distance()) <= Math.abs(stride) / 2;
      if (isNear || !(await move(keys, stride))) return;
    }
  }
}

export const sliderField = {
  /** Sets a native slider at once, and moves any other with the arrow keys. */
  async set(control: Locator, value: string, options: Options = {}) {
    await work("fill", control, options, async (slider) => {
      const { isNative } = await slider.dom.evaluate(thumbOf);
      const isValid = (it: Dom, number: number) =>
        Object.assign(it.element.cloneNode(), {
          value: number,
        }).value.toString() === String(number);
      const wanted = numberIn(value);
      if (isNative && (await slider.dom.evaluate(isValid, wanted))) {
        await control.fill(String(wanted), slider.timing);
        if (await slider.soon(() => isAt(slider, value)))
          return prove(slider, value);
      }
      // The keys would work behind a dialog too, where a person could not get at the slider.
      const surface = await slider.dom.evaluateHandle(
        (it) => it.surface().target,
      );
      await surface.hover(slider.timing);
      await slider.dom.evaluate((it) => {
        const [inner] = it.find(it.element, "[type=range], [tabindex]");
        ((inner ?? it.element) as HTMLElement).focus();
      });
      await stepTo(slider, value);
      await prove(slider, value);
    });
  },

  /** Drags the thumb, and halves the distance until it stands at the value. */
  async drag(control: Locator, value: string, options: Options = {}) {
    await work("fill", control, options, async (slider) => {
      const { mouse } = slider.page;
      const thumb = await slider.dom.evaluateHandle(
        (it) => it.surface().target,
      );
      const track = await slider.dom.evaluateHandle((it) => {
        const isLong = (box: Element) =>
          Math.max(box.clientWidth, box.clientHeight) > 60;
        return it.around(it.element).find(isLong) ?? it.element;
      });
      await thumb.hover(slider.timing);
      const { x, y, width, height } = (await track.boundingBox())!;
      await mouse.down();
      let [low, high] = [-0.02, 1.02];
      for (let moves = 0; moves < 14 && !(await isAt(slider, value)); moves++) {
        const share = (low + high) / 2;
        const [across, up] = width >= height ? [share, 0.5] : [0.5, share];
        await mouse.move(x + width * across, y + height * (1 - up), {
          steps: 2,
        });
        await slider.soon(undefined, BRIEF_MS);
        const isShort =
          (await slider.dom.evaluate(thumbOf)).now < numberIn(value);
        [low, high] = isShort ? [share, high] : [low, share];
      }
      await mouse.up();
      await prove(slider, value);
    });
  },
};
