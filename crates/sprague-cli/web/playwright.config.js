import { existsSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];
const onPath = process.env.PATH.split(delimiter).flatMap((folder) =>
  NAMES.map((name) => join(folder, name)),
);

export default {
  outputDir: join(tmpdir(), "sprague-web-tests"),
  reporter: "list",
  forbidOnly: true,
  workers: 1,
  // Generous, so that a busy machine fails nothing. No test measures speed.
  timeout: 120_000,
  expect: { timeout: 20_000 },
  use: {
    viewport: { width: 1200, height: 900 },
    launchOptions: {
      executablePath: process.env.CHROMIUM ?? onPath.find(existsSync),
      args: ["--disable-gpu", "--disable-quic"],
    },
  },
  projects: [
    { name: "tests", testMatch: "tests/*.spec.js" },
    { name: "speed", testMatch: "tests/speed.js" },
  ],
};
