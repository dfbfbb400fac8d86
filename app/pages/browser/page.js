// The page's controls. The demo plays until there is something better, and whenever that fails.
/** @import { Source } from "./sources.js" */
import { benchmark } from "./benchmark.js";
import { byId, durationText, setText } from "./dom.js";
import { Player } from "./player.js";
import { listCameras, openCamera, openDemo, openFile } from "./sources.js";
import { View } from "./view.js";

const DEMO = "demo";
const FILE = "file";

const view = new View();
view.showNotice("");
document.querySelector("#pose h2")?.append(byId("recentre", HTMLElement));
document.querySelector("#expression h2")?.append(byId("blinks", HTMLElement));

const player = new Player(view);
const menu = byId("sources", HTMLSelectElement);
let chosen = DEMO;
let requests = 0; // A camera can take long to open, and must not displace a later choice.

async function fillMenu() {
  const cameras = (await listCameras()).map(({ label, deviceId }) => new Option(label, deviceId));
  menu.replaceChildren(
    ...(cameras.length > 0 ? cameras : [new Option("Camera", "")]),
    new Option("Demo portrait", DEMO),
    ...(chosen === FILE
      ? [Object.assign(new Option(player.source?.name, FILE), { hidden: true })]
      : []),
  );
  menu.value = chosen;
}

/**
 * @param {() => Promise<Source>} open
 * @param {string} kind Its value in the menu, unless it is a camera.
 * @param {string} notice
 */
async function start(open, kind, notice = "") {
  const request = ++requests;
  try {
    const source = await open();
    if (request !== requests) return source.close?.();
    view.showNotice(notice);
    chosen = source.cameraId ?? kind;
    await Promise.all([player.play(source), fillMenu()]);
  } catch (error) {
    if (request !== requests) return;
    const { message } = /** @type {Error} */ (error);
    view.showNotice(message);
    await (player.source || kind === DEMO ? fillMenu() : start(openDemo, DEMO, message));
  }
}

/** @param {string} id */
function startCamera(id) {
  if (player.source?.cameraId) player.stop(); // A phone opens one camera at a time.
  view.showNotice("Allow the camera to see your own face tracked. Nothing leaves this device.");
  return start(() => openCamera(id), "");
}

/** @param {FileList | null | undefined} files */
function startFile(files) {
  const file = files?.item(0);
  if (file) start(() => openFile(file), FILE);
}

menu.addEventListener("change", () =>
  menu.value === DEMO ? start(openDemo, DEMO) : startCamera(menu.value),
);
navigator.mediaDevices?.addEventListener("devicechange", fillMenu);

const fileInput = byId("file", HTMLInputElement);
fileInput.addEventListener("change", () => {
  startFile(fileInput.files);
  fileInput.value = ""; // So that the same file can be chosen again.
});
for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
  addEventListener(type, (event) => {
    event.preventDefault();
    document.body.classList.toggle("dropping", type === "dragover");
    if (type === "drop") startFile(event.dataTransfer?.files);
  });
}

byId("recentre", HTMLElement).addEventListener("click", () => player.tracker?.recentre());

const benchmarkButton = byId("benchmark", HTMLButtonElement);
benchmarkButton.addEventListener("click", async () => {
  benchmarkButton.disabled = true;
  byId("benchmark-result", HTMLElement).hidden = false;
  setText("benchmark-result", "Measuring…");
  const result = await benchmark().then(
    ({ seconds, kernel }) =>
      `${durationText(seconds)} a frame: ${Math.round(1 / seconds).toLocaleString("en")} frames a ` +
      `second on one core, with one face in 640×480, on the ${kernel} kernels.`,
    (/** @type {Error} */ error) => `The benchmark failed: ${error.message}`,
  );
  setText("benchmark-result", result);
  benchmarkButton.disabled = false;
});

player.play(await openDemo()).catch((/** @type {Error} */ error) => {
  view.showStatus("failed");
  view.showNotice(`The tracker would not load. Reload, or update this browser. (${error.message})`);
});
await fillMenu();
startCamera("");
