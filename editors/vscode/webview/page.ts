/** The canvas's page: binds buttons and keys, and paints the pictures that come. */
import {
  COMMANDS,
  PICTURES_IN_FLIGHT,
  type Picture,
  type Pixel,
  type ToPage,
} from "../src/canvas/messages";
import { element, send } from "./host";
import { showPace, showReadouts } from "./readouts";
import { move, Stage } from "./stage";

/** Counts that change faster than this cannot be read, and laying them out takes time from pictures. */
const READOUT_INTERVAL_MS = 100;

const stage = new Stage();
const openDialog = (): HTMLDialogElement | null =>
  document.querySelector<HTMLDialogElement>("dialog[open]");

const ACTIONS: Record<string, () => void> = {
  ...Object.fromEntries(COMMANDS.map((name) => [name, () => send({ type: "command", name })])),
  ...Object.fromEntries(
    [1, 2, 4, 8, 16].map((cellSize) => [`size${cellSize}`, () => move({ cellSize })]),
  ),
  choosePattern: () => send({ type: "choosePattern" }),
  quit: () => send({ type: "quit" }),
  fit: () => move({ fit: true }),
  zoomIn: () => stage.zoom(1),
  zoomOut: () => stage.zoom(-1),
  makeLive: () => stage.touchCursor(true),
  kill: () => stage.touchCursor(false),
  dropStamp: () => stage.holdStamp(),
  help: () => element("help", HTMLDialogElement).showModal(),
  about: () => element("about", HTMLDialogElement).showModal(),
  closeDialog: () => openDialog()?.close(),
};

const KEYS: Record<string, string> = {
  y: "step",
  " ": "step",
  b: "stepBack",
  Backspace: "stepBack",
  p: "playOrHalt",
  "+": "faster",
  "=": "faster",
  "-": "slower",
  e: "erase",
  r: "setRule",
  v: "saveAs",
  w: "openWorkbench",
  s: "choosePattern",
  q: "quit",
  f: "fit",
  z: "zoomIn",
  x: "zoomOut",
  1: "size1",
  2: "size2",
  3: "size4",
  4: "size8",
  5: "size16",
  Enter: "makeLive",
  Delete: "kill",
  Escape: "dropStamp",
  "?": "help",
};

const ARROWS: Record<string, Pixel> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

document.addEventListener("click", (event) => {
  const button = (event.target as Element).closest<HTMLElement>("[data-action]");
  // After a click of the mouse, Space must step rather than press the button again.
  if (button && event.detail > 0) stage.element.focus();
  ACTIONS[button?.dataset.action ?? ""]?.();
});

document.addEventListener("keydown", (event) => {
  const { key, shiftKey } = event;
  const arrow = ARROWS[key];
  const action = ACTIONS[KEYS[key] ?? ""];
  const isForControl =
    (event.target as Element).closest("nav") && (arrow ?? [" ", "Enter"].includes(key));
  if (event.ctrlKey || event.metaKey || event.altKey || openDialog() || isForControl) return;
  if (arrow && shiftKey) stage.pan(arrow);
  else if (arrow) stage.moveCursor(arrow);
  else if (action) action();
  else return;
  event.preventDefault();
});

const sizes = element("cell-size", HTMLSelectElement);
sizes.addEventListener("change", () => ACTIONS[`size${sizes.value}`]?.());

/** Pictures come in bursts. Each waits for a frame of its own, or all but the last would go unseen. */
const waiting: { picture: Picture; image: ImageBitmap }[] = [];
let newestId = 0;
let shown: Picture | undefined;
let readoutTimer: number | undefined;

async function receive(picture: Picture): Promise<void> {
  const image = await createImageBitmap(new Blob([picture.png], { type: "image/png" }));
  if (picture.id < newestId) {
    image.close();
    return;
  }
  newestId = picture.id;
  if (waiting.push({ picture, image }) === 1) requestAnimationFrame(paint);
  // A minimised window has no frames.
  if (waiting.length > PICTURES_IN_FLIGHT) waiting.shift()?.image.close();
}

function paint(): void {
  const next = waiting.shift();
  if (!next) return;
  if (waiting.length > 0) requestAnimationFrame(paint);
  const { picture, image } = next;
  shown = picture;
  stage.paint(image, picture);
  send({ type: "painted", id: picture.id });
  readoutTimer ??= setTimeout(() => {
    readoutTimer = undefined;
    showReadouts(shown ?? picture);
  }, READOUT_INTERVAL_MS);
}

window.addEventListener("message", ({ data }: MessageEvent<ToPage>) => {
  if (data.type === "picture") void receive(data);
  if (data.type === "pace") showPace(data.playing, data.speed);
  if (data.type === "pattern") stage.holdStamp(data.name);
});

stage.element.focus();
