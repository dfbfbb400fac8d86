// What the tests share: the built site, the command to compare it with, clips and a browser.
/** @import { Face } from "../../runtime/web/freckle.js" */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { basename, extname, join, resolve } from "node:path";
import { chromium } from "playwright-core";

export const ROOT = resolve(import.meta.dirname, "../..");
export const SITE = join(ROOT, "dist/web");
export const COMMAND = process.env.FRECKLE ?? join(ROOT, "build/bin/freckle");
export const PORTRAIT = join(SITE, "eileen_collins.jpg");
export const [WIDTH, HEIGHT] = [640, 480];

const PATIENCE_MS = 90_000; // For a loaded machine.

export const SCRATCH = mkdtempSync(join(tmpdir(), "freckle-web-"));
process.on("exit", () => rmSync(SCRATCH, { recursive: true }));

/** @param {string[]} options */
export const ffmpeg = (...options) =>
  execFileSync("ffmpeg", ["-v", "error", "-nostdin", ...options], { maxBuffer: 2 ** 30 });

/**
 * The portrait as a video.
 * @param {string} name
 * @param {{frames?: number, drift?: number, filter?: string}} options `drift` is pixels a frame.
 */
export function makeClip(name, { frames = 30, drift = 0, filter = "null" } = {}) {
  const file = join(SCRATCH, name);
  const filters = `scale=800:800,crop=${WIDTH}:${HEIGHT}:${drift}*n:0,${filter}`;
  ffmpeg(
    "-framerate",
    "30",
    "-loop",
    "1",
    "-i",
    PORTRAIT,
    "-frames:v",
    `${frames}`,
    "-vf",
    filters,
    "-pix_fmt",
    "yuv420p",
    file,
  );
  return file;
}

/**
 * Each line that the command prints.
 * @type {(...options: string[]) => {time: number, faces: Face[]}[]}
 */
export const runCommand = (...options) =>
  execFileSync(COMMAND, [...options, "--out", "-"], { encoding: "utf8", stdio: "pipe" })
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

/**
 * The same fields, and numbers within `tolerance`.
 * @type {(actual: unknown, expected: unknown, tolerance: number, path?: string) => void}
 */
export function assertAlike(actual, expected, tolerance, path = "") {
  if (typeof expected === "number") {
    assert(Math.abs(Number(actual) - expected) <= tolerance, `${path}: ${actual}, not ${expected}`);
    return;
  }
  const [ours, theirs] = [Object(actual), Object(expected)];
  assert.deepEqual(Object.keys(ours).sort(), Object.keys(theirs).sort(), path);
  for (const key in theirs) assertAlike(ours[key], theirs[key], tolerance, `${path}/${key}`);
}

/** @type {Record<string, string>} */
const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".wasm": "application/wasm",
};

/** @param {import("node:net").Server} server */
export async function listen(server) {
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}/`;
}

/** The site, and the scratch folder's files beside it. Returns its address. */
export const serveSite = () =>
  listen(
    createServer(async (request, response) => {
      const name = basename(request.url ?? "") || "index.html";
      const body = await Promise.any(
        [SITE, SCRATCH].map((folder) => readFile(join(folder, name))),
      ).catch(() => undefined);
      response
        .writeHead(body ? 200 : 404, { "Content-Type": TYPES[extname(name)] ?? "" })
        .end(body);
    }),
  );

/**
 * The Chromium on the PATH, or the one that CHROMIUM names. It can reach only this machine.
 * @param {string} [camera] A Y4M file to play as its camera.
 */
export function launchBrowser(camera) {
  return chromium.launch({
    executablePath:
      process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"]).toString().trim(),
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
      `--use-fake-device-for-media-stream${camera ? "" : "=device-count=0"}`,
      ...(camera ? [`--use-file-for-fake-video-capture=${camera}`] : []),
    ],
  });
}

/**
 * A page that is closed after the test, which fails if a script threw.
 * @param {import("node:test").TestContext} test
 * @param {import("playwright-core").Browser} browser
 * @param {import("playwright-core").BrowserContextOptions} options
 */
export async function newPage(test, browser, options = {}) {
  const page = await browser.newPage({ viewport: { width: 840, height: 600 }, ...options });
  page.setDefaultTimeout(PATIENCE_MS);
  /** @type {Error[]} */
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  test.after(async () => {
    await page.close();
    assert.deepEqual(errors, []);
  });
  return page;
}

/** @type {(page: import("playwright-core").Page, id: string, text: string | RegExp) => Promise<void>} */
export const waitForText = (page, id, text) => page.locator(`#${id}`, { hasText: text }).waitFor();

/**
 * Waits for the first face on the page to come to rest where it should.
 * @type {(page: import("playwright-core").Page, face: Face, pixels: number) => Promise<void>}
 */
export async function assertShows(page, face, pixels) {
  await page.locator("#data").evaluate((details) => details.setAttribute("open", ""));
  for (const end = Date.now() + PATIENCE_MS; ; await page.waitForTimeout(200)) {
    try {
      const [shown] = JSON.parse(await page.locator("#json").innerText());
      return assertAlike(shown.keypoints, face.keypoints, pixels);
    } catch (error) {
      if (Date.now() > end) throw error;
    }
  }
}

/**
 * How far the overlay's green dots lie to the right of its red ones, as a share of the width.
 * @param {import("playwright-core").Page} page
 */
export const greenRightOfRed = (page) =>
  page.locator("#picture").evaluate((/** @type {HTMLCanvasElement} */ canvas) => {
    const { width, height } = canvas;
    const data = canvas.getContext("2d")?.getImageData(0, 0, width, height).data ?? [];
    /** @param {number[]} colour */
    const meanX = (...colour) => {
      const xs = [];
      for (let i = 0; i < width * height; ++i) {
        if (colour.every((level, k) => Math.abs(data[4 * i + k] - level) < 8)) xs.push(i % width);
      }
      return xs.reduce((sum, x) => sum + x, 0) / xs.length;
    };
    return (meanX(50, 230, 80) - meanX(255, 55, 55)) / width;
  });
