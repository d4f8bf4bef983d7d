// The built site on each device, and the command line to hold it against.

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium, firefox } from "playwright-core";
import { preview } from "vite";
import { Visit } from "./visit.js";

const DESKTOP = { viewport: { width: 1280, height: 900 } };
export const DEVICES = {
  desktop: { program: "chromium", options: DESKTOP },
  phone: {
    program: "chromium",
    options: { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true },
  },
  firefox: { program: "firefox", options: DESKTOP },
};

export const inProject = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

/** The text of a command, which reads `input` as the file `-`. */
export function hedgewalk(input, ...words) {
  const command = process.env.HEDGEWALK ?? inProject("target/release/hedgewalk");
  return execFileSync(command, words, { input, encoding: "utf8", stdio: "pipe" });
}

/** An installed browser, from the variable of its name or else from the path. */
function start(program, downloadsPath) {
  const search = `command -v ${program} || command -v ${program}-esr`;
  const executablePath =
    process.env[program.toUpperCase()] ??
    execFileSync("sh", ["-c", search], { encoding: "utf8" }).trim();
  return program === "firefox"
    ? firefox.launch({ executablePath, downloadsPath, channel: "moz-firefox" })
    : chromium.launch({ executablePath, downloadsPath });
}

/** Serves the site from a folder, as GitHub Pages would. */
export async function launch(outDir = "dist") {
  const [browsers, downloads] = [{}, mkdtempSync(join(tmpdir(), "hedgewalk-"))];
  const withhold = (request, response, next) =>
    site.withheld?.test(request.url) ? response.writeHead(503).end() : next();
  const server = await preview({
    root: inProject("web"),
    base: "/any/folder/",
    logLevel: "silent",
    build: { outDir },
    preview: { host: "127.0.0.1", port: 0 },
    plugins: [{ configurePreviewServer: ({ middlewares }) => void middlewares.use(withhold) }],
  });
  const site = {
    address: server.resolvedUrls.local[0],
    downloads,
    /** A pattern for the files that the server fails to give. */
    withheld: undefined,
    /** A new tab, which is still blank. */
    async visit(device) {
      const { program, options } = DEVICES[device];
      browsers[program] ??= await start(program, downloads);
      return new Visit(site, device, await browsers[program].newPage(options));
    },
    async close() {
      await Promise.all([server, ...Object.values(browsers)].map((own) => own.close()));
      rmSync(downloads, { recursive: true, force: true });
    },
  };
  return site;
}
