// Starts `sprague serve` on a free loopback port, and fails any test in which the page throws,
// breaks its content security policy or asks another host for anything.
//
// SPRAGUE names the binary. With FROM_DISK=1 the page's files come from this folder instead of the
// binary, which saves a build after each change to them.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";

import { test as base, expect } from "@playwright/test";

const beside = (path) => fileURLToPath(new URL(path, import.meta.url));
export const BINARY = process.env.SPRAGUE ?? beside("../../../../target/debug/sprague");

/** The standard output of the command line. */
export function sprague(...words) {
  return execFileSync(BINARY, words, { encoding: "utf8" });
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

export const test = base.extend({
  server: [
    // Playwright reads the fixtures that are needed from this pattern.
    // eslint-disable-next-line no-empty-pattern
    async ({}, use) => {
      const server = await startServer("--timeout", "100");
      await use(server.url);
      server.stop();
    },
    { scope: "worker" },
  ],

  baseURL: ({ server }, use) => use(server),

  context: async ({ context, server }, use) => {
    const faults = [];
    context.on("weberror", (error) => faults.push(error.error().stack));
    context.on(
      "console",
      (message) => /Security Policy/.test(message.text()) && faults.push(message.text()),
    );
    context.on(
      "request",
      (request) => !request.url().includes(server) && faults.push(request.url()),
    );
    if (process.env.FROM_DISK) {
      await context.route(/\/$|\.(js|css)$/, async (route) => {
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
