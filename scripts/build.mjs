// `npm run build`, and `prepare`: builds the addon.
import { buildAddon } from "./lib/cargo.mjs";

buildAddon();
