// The page of `freckle track --serve`, in headless Chromium.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after, test } from "node:test";
import { readFileSync } from "node:fs";
import {
  COMMAND,
  greenRightOfRed,
  launchBrowser,
  listen,
  makeClip,
  newPage,
  SCRATCH,
  waitForText,
} from "./support.js";

const browser = await launchBrowser();
after(() => browser.close());

/**
 * Starts the command, which lasts no longer than the test.
 * @param {import("node:test").TestContext} t
 * @param {string[]} options
 */
async function serve(t, ...options) {
  const child = spawn(COMMAND, ["track", "--no-window", ...options]);
  t.after(() => child.kill("SIGKILL"));
  for await (const line of createInterface(child.stderr)) {
    const [url] = line.match(/http:\S+/) ?? [];
    if (url) return { child, url: new URL(url) };
  }
  throw new Error("it printed no address");
}

test("it is up while a camera is awaited, and keeps the camera's name as text", async (t) => {
  const { url } = await serve(t, "/dev/video-<i>none</i>", "--wait", "--serve=0");
  const page = await newPage(t, browser);
  await page.goto(url.href);
  await waitForText(page, "status", "waiting");
  await waitForText(page, "notice", "/dev/video-<i>none</i>");
});

test("it counts faces, gives the latency as text, and says that the video ended", async (t) => {
  const [face, empty] = ["null", "drawbox=t=fill"].map((filter, i) =>
    readFileSync(makeClip(`${i}.y4m`, { frames: 1, filter })),
  );
  const start = face.indexOf("FRAME");
  const starting = serve(t, "-", "--serve=0");
  const [{ child, url }, page] = await Promise.all([starting, newPage(t, browser)]);
  await page.goto(url.href);

  /** @type {(clip: Buffer, status: string) => Promise<void>} */
  const playUntil = async (clip, status) => {
    const write = () => child.stdin.writableNeedDrain || child.stdin.write(clip.subarray(start));
    const timer = setInterval(write, 40);
    await waitForText(page, "status", status).finally(() => clearInterval(timer));
  };
  child.stdin.write(face.subarray(0, start));
  await playUntil(face, "1 face");
  assert((await greenRightOfRed(page)) > 0.02);
  await waitForText(page, "mean", /\d [µm]s/);
  await playUntil(empty, "no faces");
  await waitForText(page, "status", "waiting");
  child.stdin.end();
  await waitForText(page, "notice", "The video has ended.");
});

test("it recovers from a link that dies silently, and from a restart with a kept token", async (t) => {
  const options = ["demo", "--fps=5", "--size=320x240", "--token-file", join(SCRATCH, "token")];
  let server = await serve(t, ...options, "--serve=0");

  /** @type {import("node:net").Socket[]} */
  const sockets = [];
  let isDead = false;
  const link = await listen(
    createServer((near) => {
      const far = connect(Number(server.url.port), "127.0.0.1");
      for (const socket of [near, far]) sockets.push(socket.on("error", () => near.destroy()));
      if (!isDead) near.pipe(far).pipe(near);
    }),
  );
  t.after(() => sockets.forEach((socket) => socket.destroy()));
  const page = await newPage(t, browser);
  await page.goto(link + server.url.search);
  await waitForText(page, "status", "1 face");

  isDead = true;
  for (const socket of sockets) socket.unpipe().pause();
  await waitForText(page, "status", "not connected");
  isDead = false;
  await waitForText(page, "status", "1 face");

  server.child.kill("SIGTERM");
  await Promise.all([
    once(server.child, "exit"),
    waitForText(page, "status", /stopped|not connected/),
  ]);
  server = await serve(t, ...options, "--serve=0");
  await waitForText(page, "status", "1 face");
});
