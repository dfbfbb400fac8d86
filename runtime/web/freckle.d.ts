/** x and y in pixels. (0, 0) is the centre of the top left pixel. */
export type Point = [x: number, y: number];

/** Left is the subject's left. */
export type KeypointName =
  | `${"left" | "right"}_eye_${"center" | "inner_corner" | "outer_corner"}`
  | `${"left" | "right"}_eyebrow_${"inner" | "outer"}_end`
  | "nose_tip"
  | `mouth_${"left" | "right"}_corner`
  | `mouth_center_${"top" | "bottom"}_lip`;

export interface Pose {
  /** Degrees. Positive when the subject turns to their left. */
  yaw: number;
  /** Positive when they look up. */
  pitch: number;
  /** Positive when the head leans clockwise in the image. */
  roll: number;
  /** Centimetres from the camera: to the image's right, down and away. */
  x: number;
  y: number;
  z: number;
}

/** The fields of a face in the command's JSON Lines. What the model cannot give is left out. */
export interface Face {
  /** From 1. A tracker keeps it for as long as it follows the face. */
  id: number;
  /** The probability that this is a face. */
  score?: number;
  /** Upright, from forehead to chin. It can reach outside the image. */
  box: [x: number, y: number, width: number, height: number];
  keypoints: Record<KeypointName, Point>;
  /** Each keypoint's likely distance from the truth, in pixels. */
  expected_error?: Record<KeypointName, number>;
  /** iBUG's 68, in dlib's order. */
  landmarks?: Point[];
  pupils?: { left: Point; right: Point };
  /** Degrees from where the head faces, with the signs of the pose. */
  gaze?: { yaw: number; pitch: number };
  /** From 0 to 1, by ARKit's names, such as `eyeBlinkLeft`. An eye is shut above 0.5. */
  expression?: Record<string, number>;
  pose?: Pose;
}

/** An ImageData is one of these. */
export interface Pixels {
  data: Uint8Array | Uint8ClampedArray;
  width: number;
  height: number;
  /** "rgba" by default. For I420, NV12 and other planar YUV, say "grey". */
  format?: "rgba" | "bgra" | "rgb" | "bgr" | "grey" | "yuyv";
  /** Bytes from one row to the next, if rows are padded. */
  stride?: number;
}

export type Picture = Pixels | Exclude<CanvasImageSource, SVGImageElement>;

export interface CommonOptions {
  /** The bytes of a .frk file, in place of the built-in model. */
  model?: Uint8Array | ArrayBuffer;
  /** Degrees across the picture's longer side, for the pose. 60 by default. */
  fieldOfView?: number;
  /** The least score of a new face. The model's own by default. */
  minScore?: number;
  /** The fastest by default. Both give the same faces. */
  kernel?: "wasm" | "wasm-dot";
}

export interface TrackerOptions extends CommonOptions {
  /** From 1 to 256. 8 by default. */
  maxFaces?: number;
  /** The narrowest new face, as a share of the frame's shorter side. 0.1 by default. */
  minFaceSize?: number;
  /** False gives each frame's raw points. */
  smooth?: boolean;
  /** From 0 to 10, and 1 by default. More is steadier, and trails a moving face more. */
  smoothingStrength?: number;
}

export interface PredictorOptions extends CommonOptions {
  /** The narrowest face to look for, in pixels. 40 by default. */
  minFaceWidth?: number;
}

export interface Common {
  /** The kernel path in use. */
  readonly kernel: string;
  /** The data that the model learnt from, and its terms. */
  readonly credits: string;
  /** Lets go of all its memory, as dropping the last reference to it does. */
  close(): void;
}

export interface Tracker extends Common {
  /** The faces in a frame captured at `seconds`, or else now, by rising id. */
  track(frame: Picture, seconds?: number): Face[];
  /** As track(), but far quicker: it takes the video's own luma. Await each call. */
  trackVideo(video: HTMLVideoElement | VideoFrame, seconds?: number): Promise<Face[]>;
  /** Each face's pose from now on is relative to the one that it has when it is next seen. */
  recentre(): void;
  /** Forgets every face, as after a cut. */
  reset(): void;
}

export interface Predictor extends Common {
  /** Every face in a still image, largest first. */
  find(image: Picture): Face[];
}

export function createTracker(options?: TrackerOptions): Promise<Tracker>;
export function createPredictor(options?: PredictorOptions): Promise<Predictor>;
