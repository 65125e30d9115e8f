/** The canvas's page: binds buttons and keys, and paints the pictures that come. */
import {
  COMMANDS,
  PICTURES_IN_FLIGHT,
  type Picture,
  type Pixel,
  type ToPage,
} from "../src/canvas/messages";
import type { Action } from "../src/protocol.generated";
import { element, input, send } from "./host";
import { showPace, showReadouts } from "./readouts";
import { Stage } from "./stage";

/** Counts that change faster than this cannot be read, and laying them out takes time from pictures. */
const READOUT_INTERVAL_MS = 100;

const stage = new Stage();
const openDialog = (): HTMLDialogElement | null =>
  document.querySelector<HTMLDialogElement>("dialog[open]");

/** The server's table of keys. */
let keymap = new Map<string, Action>();

const ARROWS: Record<string, Pixel> = { Left: [-1, 0], Right: [1, 0], Up: [0, -1], Down: [0, 1] };

/** The actions that the page carries out itself. The rest are the server's or the editor's. */
const LOCAL: Partial<Record<Action, (key: string) => void>> = {
  stamp: () => send({ type: "choosePattern" }),
  quit: () => send({ type: "quit" }),
  zoomIn: () => stage.zoom(1),
  zoomOut: () => stage.zoom(-1),
  moveCursor: (key) => stage.moveCursor(ARROWS[key] ?? [0, 0]),
  drawAtCursor: () => stage.touchCursor(true),
  eraseAtCursor: () => stage.touchCursor(false),
  dropStamp: () => stage.holdStamp(),
  help: () => element("help", HTMLDialogElement).showModal(),
  about: () => element("about", HTMLDialogElement).showModal(),
};

function perform(action: Action, key = ""): void {
  const local = LOCAL[action];
  if (local) local(key);
  else if (action in COMMANDS) send({ type: "command", action });
  // Only its key tells the server which size a digit means.
  else input(action === "cellSize" ? { type: "key", key } : { type: "action", action });
}

/** The key's name in the server's table. */
function nameOf({ key, shiftKey }: KeyboardEvent): string {
  if (key.startsWith("Arrow")) return key.replace("Arrow", shiftKey ? "Shift+" : "");
  return key === " " ? "Space" : key;
}

document.addEventListener("click", (event) => {
  const button = (event.target as Element).closest<HTMLElement>("[data-action]");
  if (!button) return;
  // After a click of the mouse, Space must step rather than press the button again.
  if (event.detail > 0) stage.element.focus();
  if (button.dataset.action === "closeDialog") openDialog()?.close();
  else perform(button.dataset.action as Action);
});

document.addEventListener("keydown", (event) => {
  const key = nameOf(event);
  const action = keymap.get(key);
  const isForControl =
    (event.target as Element).closest("nav") && /^(Arrow| |Enter)/.test(event.key);
  if (!action || event.ctrlKey || event.metaKey || event.altKey || openDialog() || isForControl)
    return;
  perform(action, key);
  event.preventDefault();
});

const sizes = element("cell-size", HTMLSelectElement);
sizes.addEventListener("change", () => {
  if (sizes.value) input({ type: "action", action: "cellSize", count: Number(sizes.value) });
});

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
  if (data.type === "keys")
    keymap = new Map(data.bindings.flatMap(({ action, keys }) => keys.map((key) => [key, action])));
  if (data.type === "pattern") stage.holdStamp(data.name);
});

stage.element.focus();
