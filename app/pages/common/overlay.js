// Draws faces in the page's own pixels, so that dots and ids stay sharp and legible however large
// the video is, and however small the screen.
/** @import { Face, KeypointName, Point } from "./freckle.js" */

const style = getComputedStyle(document.documentElement);
const [LEFT, RIGHT, MIDDLE, ACCENT] = ["left", "right", "middle", "accent"].map((name) =>
  style.getPropertyValue(`--${name}`),
);
const SHADE = "#000a";
const USUAL_ERROR = 0.045; // Of the face's size.

/** @type {KeypointName[][]} */
const KEYPOINT_LINES = [
  ["left_eyebrow_inner_end", "left_eyebrow_outer_end"],
  ["right_eyebrow_inner_end", "right_eyebrow_outer_end"],
  ["mouth_left_corner", "mouth_center_top_lip", "mouth_right_corner"],
  ["mouth_left_corner", "mouth_center_bottom_lip", "mouth_right_corner"],
];

// The first and last landmark of the jaw, brows and nose; then of the eyes and lips, which close.
// prettier-ignore
const CONTOURS = {
  open: [[0, 16], [17, 21], [22, 26], [27, 30], [31, 35]],
  closed: [[36, 41], [42, 47], [48, 59], [60, 67]],
};

/** @type {(a: Point, b: Point, share: number) => Point} */
const between = (a, b, share) => [a[0] + share * (b[0] - a[0]), a[1] + share * (b[1] - a[1])];
/** @type {(a: Point, b: Point) => number} */
const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
/** @type {(value: number, low: number, high: number) => number} */
const clamp = (value, low, high) => Math.max(low, Math.min(value, high));

/**
 * Where the picture is on the page.
 * @typedef {object} Placement
 * @property {number} width In CSS pixels.
 * @property {number} height
 * @property {number} zoom CSS pixels for each of the picture's.
 * @property {boolean} mirrored
 */

export class FaceSketch {
  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Placement} placement
   * @param {Face} face
   */
  constructor(pen, placement, face) {
    this.pen = pen;
    this.placement = placement;
    this.face = face;
    const points = face.keypoints;
    const eyes = between(points.left_eye_center, points.right_eye_center, 0.5);
    const mouth = between(points.mouth_left_corner, points.mouth_right_corner, 0.5);
    /** The outer eye distance, or what it would be if the head were not turned. */
    this.size = Math.max(
      distance(points.left_eye_outer_corner, points.right_eye_outer_corner),
      1.2 * distance(eyes, mouth),
    );
    this.forehead = between(mouth, eyes, 1.7);
    this.radius = clamp(0.024 * this.size * placement.zoom, 1.5, 5);
  }

  drawKeypoints() {
    const { keypoints, expected_error: errors } = this.face;
    for (const name of /** @type {KeypointName[]} */ (Object.keys(keypoints))) {
      const ratio = errors ? (USUAL_ERROR * this.size) / errors[name] : 1;
      const colour = name.includes("left") ? LEFT : name.includes("right") ? RIGHT : MIDDLE;
      this.pen.globalAlpha = clamp(ratio * ratio, 0.2, 1);
      this.#dot(keypoints[name], 1.35, SHADE);
      this.#dot(keypoints[name], 1, colour);
    }
    this.pen.globalAlpha = 1;
  }

  drawKeypointLines() {
    for (const names of KEYPOINT_LINES) {
      this.#line(
        names.map((name) => this.face.keypoints[name]),
        0.33,
        "#fff8",
      );
    }
  }

  drawLandmarks() {
    const { landmarks } = this.face;
    if (!landmarks) return;
    for (const [first, last] of CONTOURS.open) {
      this.#line(landmarks.slice(first, last + 1), 0.33, "#fffb");
    }
    for (const [first, last] of CONTOURS.closed) {
      this.#line([...landmarks.slice(first, last + 1), landmarks[first]], 0.33, "#fffb");
    }
    for (const point of landmarks) this.#dot(point, 0.5, "#fff");
  }

  drawBox() {
    const [x, y, width, height] = this.face.box;
    const [right, bottom] = [x + width, y + height];
    // prettier-ignore
    this.#line([[x, y], [right, y], [right, bottom], [x, bottom], [x, y]], 0.25, "#fff6");
  }

  /** A line from each pupil shows where the eyes look. */
  drawPupils() {
    const { pupils, gaze } = this.face;
    const eyes = gaze && this.#head().rotate(-gaze.pitch, -gaze.yaw, 0);
    for (const pupil of pupils ? [pupils.left, pupils.right] : []) {
      if (eyes) this.#ray(pupil, eyes, [0, 0, -0.6], 0.4, ACCENT);
      this.#dot(pupil, 0.7, ACCENT);
    }
  }

  /** They stand on the forehead, where they hide no keypoint. */
  drawPoseAxes() {
    if (!this.face.pose) return;
    const head = this.#head();
    this.#ray(this.forehead, head, [0.35, 0, 0], 0.8, LEFT);
    this.#ray(this.forehead, head, [0, -0.35, 0], 0.8, MIDDLE);
    this.#ray(this.forehead, head, [0, 0, -0.8], 0.8, ACCENT);
  }

  /** Below the chin, or as near to there as stays inside the picture. */
  drawId() {
    const { pen, placement, face } = this;
    const [left, top, boxWidth, boxHeight] = face.box;
    const [centre, chin] = this.#onPage([left + boxWidth / 2, top + boxHeight]);
    pen.font = "600 14px system-ui, sans-serif";
    pen.textAlign = "center";
    const [width, height] = [pen.measureText(`${face.id}`).width + 12, 20];
    const x = clamp(centre - width / 2, 0, placement.width - width);
    const y = clamp(chin + 6, 0, placement.height - height);
    pen.fillStyle = SHADE;
    pen.beginPath();
    pen.roundRect(x, y, width, height, 6);
    pen.fill();
    pen.fillStyle = "#fff";
    pen.fillText(`${face.id}`, x + width / 2, y + 15);
  }

  /** From the head's axes to the camera's: x to the image's right, y down and z away. */
  #head() {
    const { yaw = 0, pitch = 0, roll = 0 } = this.face.pose ?? {};
    return new DOMMatrix().rotate(-pitch, -yaw, roll);
  }

  /** @type {(point: Point) => Point} */
  #onPage([x, y]) {
    const { width, zoom, mirrored } = this.placement;
    const across = (x + 0.5) * zoom; // (0, 0) is a pixel's centre.
    return [mirrored ? width - across : across, (y + 0.5) * zoom];
  }

  /** @type {(centre: Point, radii: number, colour: string) => void} */
  #dot(centre, radii, colour) {
    this.pen.fillStyle = colour;
    this.pen.beginPath();
    this.pen.arc(...this.#onPage(centre), radii * this.radius, 0, 2 * Math.PI);
    this.pen.fill();
  }

  /** @type {(points: Point[], radii: number, colour: string) => void} */
  #line(points, radii, colour) {
    this.pen.strokeStyle = colour;
    this.pen.lineWidth = radii * this.radius;
    this.pen.lineCap = this.pen.lineJoin = "round";
    this.pen.beginPath();
    for (const point of points) this.pen.lineTo(...this.#onPage(point));
    this.pen.stroke();
  }

  /** @type {(from: Point, turn: DOMMatrix, way: number[], radii: number, colour: string) => void} */
  #ray(from, turn, [x, y, z], radii, colour) {
    const tip = turn.transformPoint({ x, y, z });
    this.#line([from, [from[0] + this.size * tip.x, from[1] + this.size * tip.y]], radii, colour);
  }
}
