// The page in headless Chromium, with a Y4M file as its camera.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";
import { BlinkCounter } from "../../app/pages/browser/blinks.js";
import {
  assertAlike,
  assertShows,
  ffmpeg,
  greenRightOfRed,
  launchBrowser,
  makeClip,
  newPage,
  PORTRAIT,
  runCommand,
  SCRATCH,
  serveSite,
  SITE,
  waitForText,
} from "./support.js";

// A still face, since a loaded browser drops frames as it pleases.
const clip = makeClip("camera.y4m");
const [expected] = runCommand("track", clip, "--no-window")[29].faces;
const [site, browser] = await Promise.all([serveSite(), launchBrowser(clip)]);
after(() => browser.close());

const PIXELS = 1; // Its frames come at other times, which moves where the tracker comes to rest.
const WITH_CAMERA = { permissions: ["camera"] };

test("it tracks the camera as the command does, mirrored, from 800 kB of its own files", async (t) => {
  const page = await newPage(t, browser, WITH_CAMERA);
  const urls = new Set();
  page.on("request", (request) => urls.add(request.url()));
  await page.goto(site);
  await waitForText(page, "source", "camera.y4m");
  await assertShows(page, expected, PIXELS);
  assert((await greenRightOfRed(page)) < -0.02);

  let bytes = 0;
  for (const url of urls) {
    assert(url.startsWith(site), url);
    bytes += gzipSync(readFileSync(join(SITE, url.slice(site.length) || "index.html"))).length;
  }
  t.diagnostic(`${bytes} bytes to download, gzipped`);
  assert(bytes <= 800_000);
});

test("a refused camera gets its cure, the demo plays, and the benchmark runs", async (t) => {
  const page = await newPage(t, browser, {
    permissions: [],
    viewport: { width: 360, height: 700 },
  });
  await page.goto(site);
  await waitForText(page, "notice", "The camera was refused. Allow it");
  await waitForText(page, "source", "demo");
  await waitForText(page, "status", "1 face");
  await page.getByText("Benchmark this device").click();
  await waitForText(page, "benchmark-result", /\d frames a second/);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
});

test("a missing camera gets its cure", async (t) => {
  const bare = await launchBrowser();
  const page = await newPage(t, bare, WITH_CAMERA);
  t.after(() => bare.close());
  await page.goto(site);
  await waitForText(page, "notice", "No camera was found. Plug one in");
  await waitForText(page, "status", "1 face");
});

test("it takes a dropped photograph, a video that is stored on its side, and no other file", async (t) => {
  const page = await newPage(t, browser, { permissions: [] });
  await page.goto(site);
  await waitForText(page, "notice", "refused");
  const dataTransfer = await page.evaluateHandle(async (url) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([await (await fetch(url)).blob()], "<i>photo</i>.jpg"));
    return transfer;
  }, basename(PORTRAIT));
  await page.dispatchEvent("#picture", "drop", { dataTransfer });
  await waitForText(page, "source", "<i>photo</i>.jpg");
  await waitForText(page, "live-speed", "512×512");
  await assertShows(page, runCommand("predict", PORTRAIT)[0].faces[0], 1);
  assert((await greenRightOfRed(page)) > 0.02);

  const turned = join(SCRATCH, "turned.mp4");
  ffmpeg(
    "-i",
    makeClip("side.mp4", { filter: "transpose=clock" }),
    "-c",
    "copy",
    "-metadata:s:v",
    "rotate=90",
    turned,
  );
  await page.setInputFiles("#file", turned);
  await waitForText(page, "live-speed", "from picture to faces");
  await waitForText(page, "status", "1 face");
  await assertShows(page, expected, 3 * PIXELS);

  await page.setInputFiles("#file", {
    name: "notes.txt",
    mimeType: "text/plain",
    buffer: Buffer.from("no"),
  });
  await waitForText(page, "notice", "cannot read notes.txt");
  await waitForText(page, "source", "turned.mp4");
});

test("in a worker, a video's frames give exactly what the command gives", async (t) => {
  const moving = makeClip("moving.y4m", { frames: 10, drift: 3 });
  ffmpeg("-i", moving, "-f", "rawvideo", join(SCRATCH, "moving.yuv"));
  writeFileSync(
    join(SCRATCH, "worker.js"),
    `
    import { createTracker } from "./freckle.js";
    const [tracker, all] = [await createTracker(), []];
    const yuv = await (await fetch("moving.yuv")).arrayBuffer();
    for (let i = 0; i < 10; ++i) {
      const frame = new VideoFrame(new Uint8Array(yuv, i * 640 * 720),
        { format: "I420", codedWidth: 640, codedHeight: 480, timestamp: 0 });
      all.push(await tracker.trackVideo(frame, i / 30));
      frame.close();
    }
    postMessage(all);`,
  );
  writeFileSync(join(SCRATCH, "blank.html"), "");
  const page = await newPage(t, browser);
  await page.goto(`${site}blank.html`);
  const faces = await page.evaluate(
    () =>
      new Promise((resolve, reject) => {
        const worker = new Worker("worker.js", { type: "module" });
        worker.onmessage = ({ data }) => resolve(data);
        worker.onerror = ({ message }) => reject(new Error(message));
      }),
  );
  assertAlike(
    faces,
    runCommand("track", moving, "--no-window").map((line) => line.faces),
    0.02,
  );
});

test("a blink counts once, and a new face starts from none", () => {
  const counter = new BlinkCounter();
  /** @type {(id: number, ...closures: number[]) => number} */
  const countAfter = (id, ...closures) => {
    for (const shut of closures) {
      counter.add({ ...expected, id, expression: { eyeBlinkLeft: shut, eyeBlinkRight: shut } });
    }
    return counter.count;
  };
  assert.equal(countAfter(1, 0, 0.6, 0.45, 0.9, 0.1, 0.4, 0, 0.8, 0), 2);
  assert.equal(countAfter(2, 0.9, 0), 0);
});
