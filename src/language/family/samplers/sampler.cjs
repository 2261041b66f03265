// Loaded before a program to sample its stack. src/language/sampling.rs describes what it writes.
// A busy program lets no timer run, so a second thread stops it through the inspector.
"use strict";

const fs = require("node:fs");
const { Session } = require("node:inspector");
const { fileURLToPath } = require("node:url");
const { Worker: Thread, isMainThread, workerData } = require("node:worker_threads");

const CPU_MS = 1000;
const CPU_MS_APART = 10;
const DEEPEST = 64;

function cpuMs() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

function sampleMainThread() {
  const out = fs.openSync("gradekit_samples", "a");
  const session = new Session();
  /** @type {Map<string, string>} */
  const paths = new Map();
  const end = cpuMs() + CPU_MS;
  let next = 0;

  session.connectToMainThread();
  session.on("Debugger.scriptParsed", ({ params: { scriptId, url } }) => {
    paths.set(scriptId, url.startsWith("file:") ? fileURLToPath(url) : url);
  });
  session.on("Debugger.paused", ({ params }) => {
    const lines = params.callFrames
      .slice(0, DEEPEST)
      .map(({ location }) => `  File "${paths.get(location.scriptId)}", line ${location.lineNumber + 1}\n`);
    fs.writeSync(out, `Safepoint\n${lines.join("")}`);
    session.post("Debugger.resume", () => {
      next = cpuMs() + CPU_MS_APART;
    });
  });
  session.post("Debugger.enable");
  setInterval(() => {
    if (cpuMs() >= end) {
      process.kill(process.pid, "SIGKILL");
    } else if (cpuMs() >= next) {
      next = Infinity;
      session.post("Debugger.pause");
    }
  }, CPU_MS_APART / 2);
}

if (isMainThread) {
  new Thread(__filename, { workerData: __filename, execArgv: [] }).unref();
} else if (workerData === __filename) {
  sampleMainThread();
}
