// Times the tracker on frames that are already in memory. A page's clock is too coarse for one
// frame, so it times whole rounds.
import { createTracker } from "./freckle.js";
import { Portrait } from "./portrait.js";

const FRAMES = 16;
const FRAME_RATE = 30;
const WARM_UP_SECONDS = 0.5; // The browser compiles better code for what it finds to be hot.
const TIMED_SECONDS = 1.5;

/** The mean seconds for a frame, the copy of its pixels and the search for new faces included. */
export async function benchmark() {
  const [tracker, portrait] = await Promise.all([createTracker(), Portrait.load()]);
  const forwards = Array.from({ length: FRAMES }, (_, i) => portrait.draw(i / FRAME_RATE));
  const round = [...forwards, ...forwards.slice(1, -1).reverse()];
  let frames = 0;

  /** @param {number} seconds */
  const meanOver = async (seconds) => {
    const first = frames;
    let spent = 0;
    while (spent < seconds) {
      await new Promise((resolve) => setTimeout(resolve)); // Keeps the page alive.
      const start = performance.now();
      for (const frame of round) tracker.track(frame, frames++ / FRAME_RATE);
      spent += (performance.now() - start) / 1000;
    }
    return spent / (frames - first);
  };

  await meanOver(WARM_UP_SECONDS);
  const seconds = await meanOver(TIMED_SECONDS);
  tracker.close();
  return { seconds, kernel: tracker.kernel };
}
