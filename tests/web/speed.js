// node tests/web/speed.js [VIDEO]: a frame's mean time in Chromium, beside the command's AVX2 path
// on the same frames. It needs scripts/build-web, the command, and a quiet machine.
/** @import { Pixels } from "../../runtime/web/freckle.js" */
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { COMMAND, ffmpeg, launchBrowser, makeClip, SCRATCH, serveSite } from "./support.js";

const FRAMES = 150;

const clip = join(SCRATCH, "clip.y4m");
const video = process.argv[2] ?? makeClip("drift.y4m", { frames: FRAMES, drift: 1 });
ffmpeg("-i", video, "-frames:v", `${FRAMES}`, "-r", "30", "-pix_fmt", "yuv420p", clip);
ffmpeg("-i", clip, "-vf", "extractplanes=y", "-f", "rawvideo", join(SCRATCH, "clip.grey"));
writeFileSync(join(SCRATCH, "blank.html"), "");

const bench = execFileSync(COMMAND, [
  "bench",
  clip,
  "--json",
  "--kernel=avx2",
  `--frames=${FRAMES}`,
]);
const { width, height, tracked_frame_us: native, paced } = JSON.parse(bench.toString());

/**
 * In the page. Microseconds back to back, forwards and backwards as `freckle bench` goes.
 * @param {{width: number, height: number, url: string}} clip
 */
async function timeFromMemory({ width, height, url }) {
  /** @type {typeof import("../../runtime/web/freckle.js")} */
  const { createTracker } = await import(url);
  const luma = new Uint8Array(await (await fetch("clip.grey")).arrayBuffer());
  const size = width * height;
  /** @type {Pixels[]} */
  const grey = Array.from({ length: luma.length / size }, (_, i) => ({
    data: luma.subarray(i * size, (i + 1) * size),
    width,
    height,
    format: "grey",
  }));
  const imageData = grey.map(({ data }) => {
    const words = new Uint32Array(data).map((level) => 0xff000000 + 0x010101 * level);
    return new ImageData(new Uint8ClampedArray(words.buffer), width, height);
  });

  // Written just before it is tracked, as getImageData() leaves it. A cold one is out of the cache.
  const fresh = new ImageData(width, height);

  /** @type {Record<string, number>} */
  const times = {};
  for (const kernel of /** @type {const} */ (["wasm-dot", "wasm"])) {
    for (const [name, frames] of Object.entries({ grey, cold: imageData, fresh: imageData })) {
      const tracker = await createTracker({ kernel });
      const round = [...frames, ...frames.slice(1, -1).reverse()];
      let count = 0;
      const means = Array.from({ length: 15 }, () => {
        let sum = 0;
        for (const frame of round) {
          if (name === "fresh") fresh.data.set(frame.data);
          const start = performance.now();
          tracker.track(name === "fresh" ? fresh : frame, count++ / 30);
          sum += performance.now() - start;
        }
        return (1000 * sum) / round.length;
      });
      times[`${kernel}, ${name}`] = means.sort((a, b) => a - b)[7];
    }
  }
  return times;
}

/**
 * In the page. Microseconds from a playing video element to the faces.
 * @param {string} url
 */
async function timeFromCamera(url) {
  /** @type {typeof import("../../runtime/web/freckle.js")} */
  const { createTracker } = await import(url);
  const video = document.createElement("video");
  video.srcObject = await navigator.mediaDevices.getUserMedia({ video: true });
  await video.play();
  /** @type {Record<string, number>} */
  const times = {};
  for (const method of /** @type {const} */ (["trackVideo", "track"])) {
    const tracker = await createTracker();
    let sum = 0;
    for (let i = -30; i < 150; ++i) {
      await new Promise((resolve) => video.requestVideoFrameCallback(resolve));
      const start = performance.now();
      await tracker[method](video);
      if (i >= 0) sum += performance.now() - start;
    }
    times[`${method}(video)`] = (1000 * sum) / 150;
  }
  return times;
}

/** @type {(title: string, avx2: number, times: Record<string, number>) => void} */
function report(title, avx2, times) {
  console.log(title);
  for (const [name, time] of Object.entries({ "native avx2": avx2, ...times })) {
    console.log(
      `  ${name.padEnd(22)}${time.toFixed(0).padStart(6)} us  ${(time / avx2).toFixed(1)}x`,
    );
  }
}

const [site, browser] = await Promise.all([serveSite(), launchBrowser(clip)]);
const page = await browser.newPage({ permissions: ["camera"] });
await page.goto(`${site}blank.html`);
const url = `${site}freckle.js`;
report("Back to back", native.mean, await page.evaluate(timeFromMemory, { width, height, url }));
report(
  "At 30 frames a second",
  paced.tracked_frame_us.mean,
  await page.evaluate(timeFromCamera, url),
);
await browser.close();
