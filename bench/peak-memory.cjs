// Preloaded into a process, leaves its peak resident memory in a file, in kilobytes.
"use strict";

const fs = require("node:fs");

process.on("exit", () => {
  // On Linux `maxRSS` is never less than what the parent held when it forked.
  const status = process.platform === "linux" ? fs.readFileSync("/proc/self/status", "utf8") : "";
  fs.writeFileSync(".peak-memory", status.match(/VmHWM:\s*(\d+)/)?.[1] ?? String(process.resourceUsage().maxRSS));
});
