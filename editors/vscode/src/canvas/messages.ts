/** What the canvas's page and the extension say to each other. */
import type { Count, Status } from "../status";

/** With this many on their way, the server, the extension and the page all work at once. */
export const PICTURES_IN_FLIGHT = 3;

export type Pixel = [x: number, y: number];

/** The parameters of `life/canvas` that hold until the page changes them. */
export interface Surface {
  width: number;
  height: number;
  colors: Record<"background" | "live" | "born" | "grid", string>;
}

/** The parameters of `life/canvas` that move the view once. */
export interface Move {
  fit?: boolean;
  cellSize?: number;
  zoom?: number;
  at?: Pixel;
  pan?: Pixel;
}

/** The `life-ls.*` commands that the page may run. */
export const COMMANDS = [
  "step",
  "stepBack",
  "playOrHalt",
  "faster",
  "slower",
  "erase",
  "setRule",
  "saveAs",
  "openWorkbench",
] as const;

export type FromPage =
  | { type: "surface"; surface: Surface }
  | { type: "move"; move: Move }
  | { type: "draw"; from: Pixel; to: Pixel; alive: boolean }
  | { type: "stamp"; pattern: string; at: Pixel }
  | { type: "command"; name: (typeof COMMANDS)[number] }
  | { type: "painted"; id: number }
  | { type: "choosePattern" }
  | { type: "quit" };

export interface Picture {
  type: "picture";
  id: number;
  png: Uint8Array<ArrayBuffer>;
  status: Status;
  cellSize: number;
  scale: string;
  populations: Count[];
}

export type ToPage =
  Picture | { type: "pace"; playing: boolean; speed: string } | { type: "pattern"; name: string };
