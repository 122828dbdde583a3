// Serves the page on a free loopback port, by `sprague serve` or as static files, and fails any test
// in which the page throws, breaks its content security policy or asks another host for anything.
//
// SPRAGUE names the binary, and SITE the folder that scripts/site has filled. With FROM_DISK=1 the
// server's page comes from this folder instead of the binary, which saves a build after each change.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";

import { test as base, expect } from "@playwright/test";

import { startHost } from "./host.js";

const beside = (path) => fileURLToPath(new URL(path, import.meta.url));
export const BINARY = process.env.SPRAGUE ?? beside("../../../../target/debug/sprague");
export const SITE = process.env.SITE ?? beside("../../../../target/site");

/** The standard output of the command line. */
export function sprague(...words) {
  return execFileSync(BINARY, words, { encoding: "utf8", maxBuffer: 1 << 26 });
}

export async function startServer(...flags) {
  const child = spawn(BINARY, ["serve", "--port", "0", ...flags], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  await once(child, "spawn");
  const [line] = await once(child.stdout, "data");
  return { url: /http:\S+/.exec(line)[0], stop: () => child.kill() };
}

/** The address of a view, where a list gives a setting several times. */
export function link(view, settings = {}) {
  const pairs = Object.entries(settings).flatMap(([name, value]) =>
    [value].flat().map((item) => [name, item]),
  );
  return `/#${view}?${new URLSearchParams(pairs)}`;
}

/** Runs in the page. Skips the computer's pause before its reply, the only wait of about that length. */
function hurry() {
  const wait = setTimeout;
  window.setTimeout = (work, delay) => wait(work, delay > 300 && delay < 1000 ? 0 : delay);
}

export const test = base.extend({
  isStatic: [false, { option: true, scope: "worker" }],

  server: [
    async ({ isStatic }, use) => {
      const server = await (isStatic ? startHost(SITE) : startServer("--timeout", "100"));
      await use(server.url);
      server.stop();
    },
    { scope: "worker" },
  ],

  baseURL: ({ server }, use) => use(server),

  context: async ({ context, server, baseURL, isStatic }, use) => {
    const faults = [];
    context.on("weberror", (error) => faults.push(error.error().stack));
    context.on(
      "console",
      (message) => /Security Policy/.test(message.text()) && faults.push(message.text()),
    );
    context.on(
      "request",
      (request) => !request.url().includes(baseURL) && faults.push(request.url()),
    );
    await context.addInitScript(hurry);
    if (process.env.FROM_DISK && !isStatic) {
      await context.route(/\/$|\.(js|css|game)$/, async (route) => {
        const path = new URL(route.request().url()).pathname.replace(/\/$/, "/index.html");
        const policy = (await fetch(server)).headers.get("content-security-policy");
        await route.fulfill({
          path: beside(`../page${path}`),
          headers: { "content-security-policy": policy },
        });
      });
    }
    await use(context);
    expect(faults).toEqual([]);
  },
});

export { expect };
