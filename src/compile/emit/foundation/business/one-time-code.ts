// The code that an actor's authenticator app would show (RFC 6238).
import { createHmac } from "node:crypto";
import { mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir, userInfo } from "node:os";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { test } from "@playwright/test";
import type { Actor } from "../auth.js";

const BASE_32 = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567";
/** A code with less time than this left may expire on its way. */
const MARGIN_MS = 3_000;

interface Authenticator {
  key: Buffer;
  algorithm: string;
  digits: number;
  periodMs: number;
}

/** From the secret in base 32, or from the `otpauth:` address in a QR code. */
export function authenticator(secret: string): Authenticator {
  const options = new URLSearchParams(
    /^otpauth:.*\?(.*)/i.exec(secret)?.[1] ?? { secret },
  );
  const letters = (options.get("secret") ?? "")
    .toUpperCase()
    .replace(/[\s=-]/g, "");
  if (!/^[A-Z2-7]{8,}$/.test(letters))
    throw new Error(
      "The actor's TOTP_SECRET is neither in base 32 nor an otpauth: address",
    );
  const bits = [...letters]
    .map((letter) => BASE_32.indexOf(letter).toString(2).padStart(5, "0"))
    .join("");
  return {
    key: Buffer.from(bits.match(/.{8}/g)!.map((byte) => parseInt(byte, 2))),
    algorithm: options.get("algorithm") ?? "sha1",
    digits: Number(options.get("digits") ?? 6),
    periodMs: Number(options.get("period") ?? 30) * 1000,
  };
}

export function codeFor(
  { key, algorithm, digits }: Authenticator,
  period: number,
): string {
  const counter = Buffer.alloc(8);
  counter.writeBigUInt64BE(BigInt(period));
  const hash = createHmac(algorithm, key).update(counter).digest();
  const number = hash.readUInt32BE(hash[hash.length - 1]! & 15) & 0x7fffffff;
  return String(number % 10 ** digits).padStart(digits, "0");
}

/** An app accepts each code once, so workers and runs note the periods that they have used. */
function claim({ key }: Authenticator, period: number): boolean {
  const name = createHmac("sha256", key)
    .update(userInfo().username)
    .digest("hex")
    .slice(0, 12);
  const folder = join(tmpdir(), `artk-codes-${name}`);
  mkdirSync(folder, { recursive: true });
  for (const used of readdirSync(folder)) {
    if (Number(used) < period) rmSync(join(folder, used), { force: true });
  }
  try {
    writeFileSync(join(folder, String(period)), "", { flag: "wx" });
    return true;
  } catch {
    return false;
  }
}

/** From `ARTK_ACTOR_<ACTOR>_TOTP_SECRET`. It waits for the next code if this one has been used. */
export async function oneTimeCode(actor: Actor): Promise<string> {
  const app = authenticator(actor.field("totp_secret"));
  for (;;) {
    const period = Math.floor(Date.now() / app.periodMs);
    const left = (period + 1) * app.periodMs - Date.now();
    const isFresh = left > Math.min(MARGIN_MS, app.periodMs / 2);
    if (isFresh && claim(app, period)) return codeFor(app, period);
    allow(left);
    await delay(left + 50);
  }
}

/** The wait is none of the test's own time. */
function allow(ms: number): void {
  try {
    const { timeout } = test.info();
    if (timeout > 0) test.info().setTimeout(timeout + ms);
  } catch {
    // Under cucumber-js no Playwright test is running.
  }
}
