// Where pictures come from: a camera, a file or the demo. Each throws an error that holds its cure.
import { penOf } from "./dom.js";
import { Portrait } from "./portrait.js";

const MOST_PHOTOGRAPH_SIDE = 4096; // A phone's browser allows no larger canvas.

/**
 * @typedef {object} Frame
 * @property {HTMLVideoElement | HTMLCanvasElement} picture
 * @property {ImageData} [pixels] The same, if they are at hand.
 * @property {number} width
 * @property {number} height
 * @property {number} seconds
 *
 * @typedef {object} Source
 * @property {string} name
 * @property {string} [cameraId]
 * @property {boolean} [mirrored]
 * @property {boolean} [isStill]
 * @property {() => Promise<Frame>} next
 * @property {() => void} [close]
 */

/** @type {Record<string, string>} */
const CAMERA_CURES = {
  NotAllowedError:
    "The camera was refused. Allow it under the icon beside the page's address, and for this " +
    "browser in the system's privacy settings. Then choose the camera again.",
  NotFoundError: "No camera was found. Plug one in and choose it, or open a video or photograph.",
  OverconstrainedError: "That camera is gone. Plug it in again, or choose another.",
  NotReadableError: "The camera is busy. Close the program that uses it, then choose it again.",
};

/** @type {(canvas: HTMLCanvasElement, seconds: number) => Frame} */
const frameOf = (canvas, seconds) => ({
  picture: canvas,
  width: canvas.width,
  height: canvas.height,
  seconds,
});

const newVideo = () =>
  Object.assign(document.createElement("video"), { muted: true, playsInline: true, loop: true });

/** @type {(video: HTMLVideoElement) => Promise<Frame>} */
function nextFrameOf(video) {
  return new Promise((resolve) => {
    video.requestVideoFrameCallback((_, { mediaTime, captureTime }) => {
      const seconds = captureTime === undefined ? mediaTime : captureTime / 1000;
      resolve({ picture: video, width: video.videoWidth, height: video.videoHeight, seconds });
    });
  });
}

/**
 * Rejects as soon as `target` has the event, and otherwise does as `next` does.
 * @type {(target: EventTarget, event: string, message: string, next: Source["next"]) => Source["next"]}
 */
function failingOn(target, event, message, next) {
  /** @type {(error: Error) => void} */
  let fail = () => {};
  let hasFailed = false;
  target.addEventListener(event, () => {
    hasFailed = true;
    fail(new Error(message));
  });
  return () =>
    new Promise((resolve, reject) => {
      fail = reject;
      if (hasFailed) reject(new Error(message));
      next().then(resolve, reject);
    });
}

/** The cameras that may be chosen. Until one is allowed, the browser names none. */
export async function listCameras() {
  const devices = (await navigator.mediaDevices?.enumerateDevices()) ?? [];
  return devices.filter(({ kind, deviceId }) => kind === "videoinput" && deviceId !== "");
}

/**
 * @param {string} id Empty for the one that faces the user.
 * @returns {Promise<Source>}
 */
export async function openCamera(id) {
  if (!isSecureContext) {
    throw new Error("Browsers give the camera only to pages on https or localhost. Open it there.");
  }
  const choice = id ? { deviceId: { exact: id } } : { facingMode: "user" };
  const stream = await navigator.mediaDevices
    .getUserMedia({ video: { ...choice, width: 640, height: 480 } })
    .catch((/** @type {Error} */ error) => {
      throw new Error(CAMERA_CURES[error.name] ?? `The camera would not start: ${error.message}`);
    });
  const [track] = stream.getVideoTracks();
  const video = Object.assign(newVideo(), { srcObject: stream });
  await video.play().catch((/** @type {Error} */ error) => {
    track.stop();
    throw error;
  });
  const { deviceId, facingMode } = track.getSettings();
  const lost = "The camera was unplugged or turned off. Choose it again when it is back.";
  return {
    name: track.label,
    cameraId: deviceId,
    mirrored: facingMode !== "environment",
    next: failingOn(track, "ended", lost, () => nextFrameOf(video)),
    close: () => track.stop(),
  };
}

/** @type {(file: File) => Promise<Source>} */
async function openVideo(file) {
  const video = Object.assign(newVideo(), { src: URL.createObjectURL(file) });
  const close = () => {
    video.pause();
    URL.revokeObjectURL(video.src);
  };
  await video.play().catch(close);
  if (video.videoWidth === 0) {
    close();
    throw new Error(`This browser cannot read ${file.name}. Save it as JPEG, PNG, MP4 or WebM.`);
  }
  const damaged = `The rest of ${file.name} is damaged.`;
  return {
    name: file.name,
    next: failingOn(video, "error", damaged, () => nextFrameOf(video)),
    close,
  };
}

/**
 * By its content, whatever its name. A photograph is turned as its EXIF says.
 * @param {File} file
 * @returns {Promise<Source>}
 */
export async function openFile(file) {
  const photograph = await createImageBitmap(file).catch(() => undefined);
  if (!photograph) return openVideo(file);
  const zoom = Math.min(1, MOST_PHOTOGRAPH_SIDE / Math.max(photograph.width, photograph.height));
  const [width, height] = [photograph.width, photograph.height].map((side) =>
    Math.ceil(zoom * side),
  );
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  penOf(canvas).drawImage(photograph, 0, 0, width, height);
  photograph.close();
  return { name: file.name, isStill: true, next: async () => frameOf(canvas, 0) };
}

/** @returns {Promise<Source>} */
export async function openDemo() {
  const portrait = await Portrait.load();
  return {
    name: "demo portrait",
    async next() {
      const seconds = (await new Promise(requestAnimationFrame)) / 1000;
      return { ...frameOf(portrait.canvas, seconds), pixels: portrait.draw(seconds) };
    },
  };
}
