// The demo: NASA's portrait of Eileen Collins, which is in the public domain, on the move.
import { penOf } from "./dom.js";

const [WIDTH, HEIGHT] = [640, 480];
const FACE = { x: 224, y: 114 }; // In the photograph.

export class Portrait {
  canvas = Object.assign(document.createElement("canvas"), { width: WIDTH, height: HEIGHT });
  #pen = penOf(this.canvas, { willReadFrequently: true });

  static async load() {
    const response = await fetch("eileen_collins.jpg");
    return new Portrait(await createImageBitmap(await response.blob()));
  }

  /** @param {ImageBitmap} photograph */
  constructor(photograph) {
    this.photograph = photograph;
  }

  /**
   * Paints the canvas, and returns its pixels.
   * @param {number} seconds
   */
  draw(seconds) {
    /** @param {number} period */
    const wave = (period) => Math.sin((2 * Math.PI * seconds) / period);
    const pen = this.#pen;
    const zoom = 2.15 + 0.15 * wave(10);
    pen.resetTransform();
    pen.translate(320 + 45 * wave(5), 175 + 8 * wave(2));
    pen.rotate(0.11 * wave(7));
    pen.scale(zoom, zoom);
    pen.drawImage(this.photograph, -FACE.x, -FACE.y);
    return pen.getImageData(0, 0, WIDTH, HEIGHT);
  }
}
