import { existsSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";

const onPath = (/** @type {string[]} */ ...names) =>
  names
    .flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)))
    .find(existsSync);

// The shell draws no window around each page, and takes half the time of the others.
const CHROMIUMS = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"];

// Each test has a new profile, for which a service worker would only fetch everything again.
const site = { isStatic: true, serviceWorkers: "block" };

export default {
  outputDir: join(tmpdir(), "sprague-web-tests"),
  metadata: { firefox: process.env.FIREFOX ?? onPath("firefox-esr", "firefox") },
  reporter: "list",
  forbidOnly: true,
  fullyParallel: true,
  workers: 2,
  // Generous, so that a busy machine fails nothing. No test measures speed.
  timeout: 120_000,
  expect: { timeout: 20_000 },
  use: {
    viewport: { width: 1200, height: 900 },
    launchOptions: {
      executablePath: process.env.CHROMIUM ?? onPath(...CHROMIUMS),
      args: ["--disable-gpu", "--disable-quic"],
    },
  },
  projects: [
    { name: "server", testMatch: "tests/*.spec.js", testIgnore: "site*.spec.js" },
    {
      name: "site",
      testMatch: "tests/*.spec.js",
      testIgnore: "server.spec.js",
      grepInvert: /@server|@once/,
      use: site,
    },
    { name: "server speed", testMatch: "tests/speed.js" },
    { name: "site speed", testMatch: "tests/speed.js", use: site },
  ],
};
