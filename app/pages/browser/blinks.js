/** @import { Face } from "./freckle.js" */

const SHUT = 0.5;
const OPEN = 0.35; // Lower, so that lids which hover about half shut count once.

/** Counts one face's blinks. */
export class BlinkCounter {
  count = 0;
  #id = 0;
  #isShut = false;

  /** @param {Face | undefined} face */
  add(face) {
    const { eyeBlinkLeft, eyeBlinkRight } = face?.expression ?? {};
    if (!face || eyeBlinkLeft === undefined) return;
    const closure = (eyeBlinkLeft + eyeBlinkRight) / 2;
    if (face.id !== this.#id) [this.#id, this.count, this.#isShut] = [face.id, 0, true];
    if (!this.#isShut && closure > SHUT) ++this.count;
    this.#isShut = closure > (this.#isShut ? OPEN : SHUT);
  }
}
