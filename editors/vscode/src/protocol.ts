/** The parts of docs/protocol.md that this client uses. */
import { type Range, ResponseError, type TextEdit } from "vscode-languageclient";
import type { Count, Status } from "./status";

export interface Edits {
  edits: TextEdit[];
  version: number;
}

/** A command's result. A game with no document has only the status. */
export interface Frame extends Partial<Edits> {
  status: Status;
  window?: Range;
  born?: number[];
}

export interface WorkbenchState {
  cursor: { row: number; column: number };
  statusLine: string;
  output: string[];
  error: string | null;
  busy: boolean;
  unsaved: string[];
  quit: boolean;
}

export interface JournalEntry {
  id: string;
  uri: string;
  time: number;
  kept: boolean;
}

export interface NamedPattern {
  name: string;
  description: string;
}

export interface CanvasPicture {
  image: string;
  status: Status;
  cellSize: number;
  scale: string;
  populations: Count[];
}

/** The scheme of games that are on no document of the editor's. */
export const NO_DOCUMENT = "life";

export const Failure = { cancelled: -32800, windowChanged: -32801, noGame: 1 } as const;

export function failedWith(error: unknown, code: number): boolean {
  return error instanceof ResponseError && error.code === code;
}
