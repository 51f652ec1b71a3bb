import { execSync } from "node:child_process";

// The tests run on the built page, in the Chromium that is installed.
export default {
  testDir: "playground/test",
  workers: 1,
  timeout: 90_000,
  expect: { timeout: 30_000 },
  use: {
    baseURL: "http://127.0.0.1:4173",
    permissions: ["clipboard-read", "clipboard-write"],
    launchOptions: { executablePath: process.env.CHROMIUM ?? execSync("command -v chromium").toString().trim() },
  },
  webServer: { command: "npm run build-page && vite preview playground --host 127.0.0.1 --strictPort", port: 4173 },
};
