/** What the canvas's page and the extension say to each other. */
import type { Action, Binding, Count, Input, Status } from "../protocol.generated";

/** With this many on their way, the server, the extension and the page all work at once. */
export const PICTURES_IN_FLIGHT = 3;

export type Pixel = [x: number, y: number];

/** The parameters of `life/canvas` that hold until the page changes them. */
export interface Surface {
  width: number;
  height: number;
  colors: Record<"background" | "live" | "born" | "grid", string>;
}

/** The actions that need the editor, each with the `life-ls.*` command that carries it out. */
export const COMMANDS: Partial<Record<Action, string>> = {
  setRule: "setRule",
  save: "saveAs",
  workbench: "openWorkbench",
};

export type FromPage =
  | { type: "surface"; surface: Surface }
  | { type: "inputs"; inputs: Input[] }
  | { type: "stamp"; pattern: string; at: Pixel }
  | { type: "command"; action: Action }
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
  | Picture
  | { type: "pace"; playing: boolean; speed: string }
  | { type: "pattern"; name: string }
  | { type: "keys"; bindings: Binding[] };
