// Runs one source at a time through the tracker, and shows what comes of it.
/** @import { Tracker } from "./freckle.js" */
/** @import { Source } from "./sources.js" */
/** @import { View } from "./view.js" */
import { BlinkCounter } from "./blinks.js";
import { durationText, setText } from "./dom.js";
import { createPredictor, createTracker } from "./freckle.js";

const TIMED_FRAMES = 60;

export class Player {
  /** @type {Source | undefined} */
  source;
  /** @type {Tracker | undefined} Each source has its own, so ids start from 1. */
  tracker;
  #view;

  /** @param {View} view */
  constructor(view) {
    this.#view = view;
  }

  stop() {
    this.source?.close?.();
    this.source = undefined;
  }

  /**
   * Rejects if the source fails while it is the one in use.
   * @param {Source} source
   */
  async play(source) {
    this.stop();
    this.source = source;
    setText("source", source.name);
    try {
      await (source.isStill ? this.#showStill(source) : this.#follow(source));
    } catch (error) {
      if (this.source !== source) return;
      this.stop();
      throw error;
    }
  }

  /** @param {Source} source */
  async #showStill(source) {
    const [predictor, frame] = await Promise.all([createPredictor(), source.next()]);
    const start = performance.now();
    const faces = predictor.find(frame.picture);
    const seconds = (performance.now() - start) / 1000;
    predictor.close();
    if (this.source !== source) return;
    this.#view.show({ ...frame, mirrored: false, faces });
    setText("live-speed", `${durationText(seconds)} to search ${frame.width}×${frame.height}`);
    setText("blinks", "");
  }

  /** @param {Source} source */
  async #follow(source) {
    const tracker = await createTracker();
    if (this.source !== source) return;
    this.tracker = tracker;
    setText("credits", tracker.credits);
    const blinks = new BlinkCounter();
    /** @type {number[]} */
    const times = [];
    for (let last = 0; ;) {
      const frame = await source.next();
      if (this.source !== source) return;
      if (frame.seconds < last) tracker.reset(); // A video starts again.
      last = frame.seconds;

      const start = performance.now();
      const faces =
        frame.picture instanceof HTMLVideoElement
          ? await tracker.trackVideo(frame.picture, frame.seconds)
          : tracker.track(frame.pixels ?? frame.picture, frame.seconds);
      if (times.push((performance.now() - start) / 1000) > TIMED_FRAMES) times.shift();
      if (this.source !== source) return;

      this.#view.show({ ...frame, mirrored: source.mirrored ?? false, faces });
      blinks.add(faces.at(0));
      setText("blinks", blinks.count === 1 ? "1 blink" : `${blinks.count} blinks`);
      const mean = times.reduce((sum, time) => sum + time) / times.length;
      setText("live-speed", `${durationText(mean)} from picture to faces`);
    }
  }
}
