// What both pages show: the picture with its overlay, a status, and one face's pose and expression.
/** @import { Face } from "./freckle.js" */
import { byId, penOf, setText } from "./dom.js";
import { FaceSketch } from "./overlay.js";

/**
 * @typedef {object} Shot
 * @property {CanvasImageSource} picture
 * @property {number} width
 * @property {number} height
 * @property {boolean} mirrored
 * @property {Face[]} faces
 */

const BELOW_PICTURE = `
  <div class="row">
    <label class="switch"><input type="checkbox" id="everything" role="switch">68 points and pupils</label>
    <ul class="legend row">
      <li style="--colour: var(--left)">their left
      <li style="--colour: var(--right)">their right
      <li style="--colour: var(--middle)">middle
      <li style="--colour: var(--accent); --mark: '━'">where they face or look
      <li style="--colour: #fff4">faint: unsure
    </ul>
  </div>`;

const FIGURES = ["yaw", "pitch", "roll", "distance", "gaze yaw", "gaze pitch"];

const READOUTS = `
  <section id="pose">
    <h2><div id="whose">Pose</div></h2>
    <dl class="figures readout">
      ${FIGURES.map((name, i) => `<div><dt>${name}<dd id="figure-${i}">–</div>`).join("")}
    </dl>
  </section>
  <section id="expression" hidden><h2>Expression</h2><div class="bars readout" id="bars"></div></section>
  <details id="data"><summary>These faces as JSON</summary><pre id="json"></pre></details>`;

/** @type {(value: number | undefined, unit: string) => string} */
const figureText = (value, unit) => (value === undefined ? "–" : `${Math.round(value)}${unit}`);

/** @type {(key: string, value: unknown) => unknown} */
const rounded = (_, value) => (typeof value === "number" ? Number(value.toFixed(3)) : value);

export class View {
  #canvas = byId("picture", HTMLCanvasElement);
  #everything;
  /** @type {Map<string, HTMLProgressElement>} */
  #bars = new Map();
  /** @type {Shot | undefined} */
  #shot;

  constructor() {
    this.#canvas.insertAdjacentHTML("afterend", BELOW_PICTURE);
    byId("readouts", HTMLElement).outerHTML = READOUTS;
    this.#everything = byId("everything", HTMLInputElement);
    this.#everything.addEventListener("change", () => this.#paint());
    byId("data", HTMLElement).addEventListener("toggle", () => this.#showJson());
    new ResizeObserver(() => this.#paint()).observe(this.#canvas);
  }

  /**
   * It keeps the picture, to paint it again. The readouts are of the first face.
   * @param {Shot} shot
   */
  show(shot) {
    this.#shot = shot;
    const count = shot.faces.length;
    setText("status", count === 1 ? "1 face" : `${count || "no"} faces`);
    document.body.classList.add("live");
    this.#canvas.style.setProperty("--aspect", `${shot.width} / ${shot.height}`);
    this.#paint();
    this.#showPose(shot.faces.at(0), count);
    this.#showExpression(shot.faces.at(0));
    this.#showJson();
  }

  /**
   * Says why no picture comes, and dims the last.
   * @param {string} status
   */
  showStatus(status) {
    setText("status", status);
    document.body.classList.remove("live");
  }

  /** @param {string} text Empty for none. */
  showNotice(text) {
    setText("notice", text);
    byId("notice", HTMLElement).hidden = text === "";
  }

  #paint() {
    if (!this.#shot) return;
    const { picture, width, height, mirrored, faces } = this.#shot;
    const canvas = this.#canvas;
    const zoom = Math.min(canvas.clientWidth / width, canvas.clientHeight / height);
    const placement = { width: zoom * width, height: zoom * height, zoom, mirrored };
    const [across, down] = [width, height].map((side) =>
      Math.round(side * zoom * devicePixelRatio),
    );
    if (canvas.width !== across) canvas.width = across;
    if (canvas.height !== down) canvas.height = down;

    const pen = penOf(canvas);
    pen.setTransform(mirrored ? -1 : 1, 0, 0, 1, mirrored ? across : 0, 0);
    pen.clearRect(0, 0, across, down);
    pen.drawImage(picture, 0, 0, across, down);
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    for (const face of faces) {
      const sketch = new FaceSketch(pen, placement, face);
      if (this.#everything.checked) {
        sketch.drawBox();
        sketch.drawLandmarks();
        sketch.drawKeypoints();
        sketch.drawPupils();
      } else {
        sketch.drawKeypointLines();
        sketch.drawKeypoints();
      }
      sketch.drawPoseAxes();
      sketch.drawId();
    }
  }

  /** @type {(face: Face | undefined, count: number) => void} */
  #showPose(face, count) {
    const { pose, gaze } = face ?? {};
    setText("whose", face && count > 1 ? `Pose of face ${face.id}` : "Pose");
    [pose?.yaw, pose?.pitch, pose?.roll, pose?.z, gaze?.yaw, gaze?.pitch].forEach((value, i) => {
      setText(`figure-${i}`, figureText(value, FIGURES[i] === "distance" ? " cm" : "°"));
    });
  }

  /** @param {Face | undefined} face */
  #showExpression(face) {
    for (const name of Object.keys(face?.expression ?? {})) {
      if (this.#bars.has(name)) continue;
      const [label, bar] = [document.createElement("label"), document.createElement("progress")];
      label.append(name, bar);
      label.classList.toggle("left", name.endsWith("Left"));
      byId("bars", HTMLElement).append(label);
      this.#bars.set(name, bar);
    }
    for (const [name, bar] of this.#bars) bar.value = face?.expression?.[name] ?? 0;
    byId("expression", HTMLElement).hidden = this.#bars.size === 0;
  }

  #showJson() {
    if (!byId("data", HTMLDetailsElement).open) return;
    setText("json", JSON.stringify(this.#shot?.faces ?? [], rounded));
  }
}
