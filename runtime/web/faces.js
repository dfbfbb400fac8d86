// From the C interface's FreckleFaceDetails to the fields of a JSON line.
/** @import { Face, KeypointName, Point } from "./freckle.js" */
/** @import { CInterface } from "./runtime-wasm.js" */

const LANDMARK_COUNT = 68;

/**
 * @param {CInterface} c
 * @param {(index: number) => number} nameAt Gives null past the last name.
 */
function readNames(c, nameAt) {
  /** @type {string[]} */
  const names = [];
  while (nameAt(names.length) !== 0) names.push(c.UTF8ToString(nameAt(names.length)));
  return names;
}

export class FaceReader {
  #c;
  #keypoints;
  #blendshapes;

  /** @param {CInterface} c */
  constructor(c) {
    this.#c = c;
    this.#keypoints = /** @type {KeypointName[]} */ (readNames(c, c._freckle_keypoint_name));
    this.#blendshapes = readNames(c, c._freckle_blendshape_name);
  }

  /**
   * @param {number} details The struct's address.
   * @returns {Face}
   */
  read(details) {
    const floats = this.#c.HEAPF32;
    let at = details / 4;
    const number = () => floats[at++];
    /** @returns {Point} */
    const point = () => [number(), number()];
    /** @type {<T>(read: () => T) => Record<KeypointName, T>} */
    const perKeypoint = (read) => {
      const values = /** @type {Record<KeypointName, ReturnType<typeof read>>} */ ({});
      for (const name of this.#keypoints) values[name] = read();
      return values;
    };

    // In the struct's order.
    const id = this.#c.HEAP32[at++];
    const score = number();
    const keypoints = perKeypoint(point);
    const errors = perKeypoint(number);
    const pose = {
      yaw: number(),
      pitch: number(),
      roll: number(),
      x: number(),
      y: number(),
      z: number(),
    };
    /** @type {Face} */
    const face = { id, box: [number(), number(), number(), number()], keypoints };
    const landmarks = [];
    while (landmarks.length < LANDMARK_COUNT) landmarks.push(point());
    const pupils = { left: point(), right: point() };
    const gaze = { yaw: number(), pitch: number() };

    // What the model cannot give is NaN.
    if (!Number.isNaN(score)) face.score = score;
    if (!Number.isNaN(errors.nose_tip)) face.expected_error = errors;
    if (!Number.isNaN(landmarks[0][0])) face.landmarks = landmarks;
    if (!Number.isNaN(pupils.left[0])) face.pupils = pupils;
    if (!Number.isNaN(gaze.yaw)) face.gaze = gaze;
    for (const name of this.#blendshapes) {
      const value = number();
      if (!Number.isNaN(value)) (face.expression ??= {})[name] = value;
    }
    if (!Number.isNaN(pose.yaw)) face.pose = pose;
    return face;
  }
}
