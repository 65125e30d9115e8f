// Generated from src/server/protocol by `UPDATE_EXPECT=1 cargo test --lib typescript`.
import type { Position, Range, TextEdit } from "vscode-languageclient";

export interface Commands {
  "life.start": { arguments: Target & Setup; result: GameResult };
  "life.step": { arguments: Target & Setup & Generations; result: GameResult };
  "life.play": { arguments: Target & Setup & Generations & Pace; result: GameResult };
  "life.input": { arguments: Target & Keymap & Inputs; result: GameResult };
  "life.halt": { arguments: Target; result: GameResult };
  "life.restore": { arguments: Target; result: GameResult };
  "life.keep": { arguments: Target; result: GameResult };
  "life.erase": { arguments: Target; result: GameResult };
  "life.setCell": { arguments: Target & Cell; result: GameResult };
  "life.setRule": { arguments: Target & NewRule; result: GameResult };
  "life.draw": { arguments: Target & Stroke; result: GameResult };
  "life.stamp": { arguments: Target & Stamp; result: GameResult };
  "life.keys": { arguments: Target & Setup & Keys; result: GameResult };
  "life.status": { arguments: Target; result: GameResult };
  "life.recover": { arguments: Target & Recover; result: EditsResult };
  "life.playOnCopy": { arguments: Target & Lines; result: EditsResult };
  "life.open": { arguments: Target & Place & OpenIn; result: EditsResult };
  "life.advance": { arguments: Target & Place & Generations; result: EditsResult };
}

export interface Requests {
  "life/original": { params: OriginalParams; result: EditsResult };
  "life/recoveries": { params: RecoveriesParams; result: Array<JournalEntry> };
  "life/recovery": { params: RecoveryParams; result: TextResult };
  "life/journal": { params: JournalParams; result: Journalled };
  "life/create": { params: CreateParams; result: GameResult };
  "life/canvas": { params: CanvasParams; result: CanvasPicture };
  "life/export": { params: ExportParams; result: TextResult };
  "life/save": { params: SaveParams; result: null };
  "life/saveGif": { params: GifParams; result: null };
  "life/rules": { params: null; result: Array<NamedRule> };
  "life/patterns": { params: null; result: Array<NamedPattern> };
  "life/actions": { params: Keymap; result: Array<Binding> };
}

export interface Notifications {
  "life/ended": Ended;
  "life/open": Opened;
}

/**
 * What a user can ask of a game.
 */
export type Action = "step" | "stepBack" | "digit" | "deleteDigit" | "playOrHalt" | "play" | "halt" | "faster" | "slower" | "pause" | "setRule" | "erase" | "canvas" | "zoomIn" | "zoomOut" | "cellSize" | "fit" | "panLeft" | "panRight" | "panUp" | "panDown" | "pageUp" | "pageDown" | "moveCursor" | "drawAtCursor" | "eraseAtCursor" | "stamp" | "dropStamp" | "colorBirths" | "look" | "saveGif" | "screensaver" | "save" | "copyPicture" | "copyRle" | "workbench" | "keep" | "quit" | "cancel" | "help" | "about";

/**
 * A row of the table as one keymap has it, for a client to bind keys and show help.
 */
export type Binding = { action: Action,
/**
 * The first is the one to show. An action may have none here.
 */
keys: Array<string>, help: string, };

export type Button = "left" | "middle" | "right";

export type CanvasFormat = "png" | "braille";

export type CanvasParams = { uri: string, width: number, height: number, format?: CanvasFormat, colors?: Partial<Record<"background" | "live" | "born" | "grid", string>>, fit?: boolean, cellSize?: number, zoom?: number, at?: [number, number], pan?: [number, number], };

export type CanvasPicture = { image: string, status: Status, cellSize: number, scale: string, populations: Array<Count>, };

/**
 * A cell, by its position in the text or by its column and row in the window.
 */
export type Cell = { position?: Position, x?: number, y?: number, alive?: boolean, };

/**
 * A count that stays exact in JSON: past what a double holds, it is a decimal string.
 */
export type Count = number | string;

export type CreateParams = { uri: string, pattern?: string, path?: string, rule?: RuleText, };

export type Cursor = { row: number, column: number, };

/**
 * Whose keys and habits apply. The front ends disagree in places, and each keeps its own.
 */
export type Dialect = "standard" | "emacs" | "vscode";

export type Edges = "infinite" | "dead" | "wrap";

/**
 * Edits for one version of a document. A command's result has them with `returnEdits`.
 */
export type EditsResult = { edits: TextEdit[], version: number, };

export type Ended = { uri: string, message: string, };

export type ExportParams = { uri: string, format: string, };

export type GameResult = { status: Status,
/**
 * The range that the window's text has before the edits.
 */
window?: Range,
/**
 * The line, start and end of each run of cells just born, as they lie after the edits.
 */
born?: Array<number>,
/**
 * Each row of the picture, as it lies after the edits.
 */
painted?: Array<StyledRow>, workbench?: WorkbenchState, report?: Report, };

export type Generations = { generations?: SignedCount, };

export type GifParams = { uri: string, path: string, background?: string,
/**
 * The colour of each style.
 */
palette?: Array<string | null>, };

export type Input = { "type": "key", key: string, } | { "type": "action", action: Action,
/**
 * It takes the place of any digits that were typed.
 */
count?: Count,
/**
 * The rule for `setRule`, or the look for `look`.
 */
argument?: string, } | { "type": "speed", speed: number, } | { "type": "press", at: [number, number], button?: Button, modifiers?: Array<Modifier>, } | { "type": "drag", at: [number, number], } | { "type": "release" } | { "type": "wheel", at: [number, number], notches: number, };

export type Inputs = { inputs?: Array<Input>,
/**
 * Quitting is to rewind the game first.
 */
rewind?: boolean, };

export type JournalEntry = { id: string, uri: string,
/**
 * Seconds since 1970.
 */
time: number,
/**
 * It is not to be offered.
 */
kept: boolean, };

/**
 * A text that the client is about to write over.
 */
export type JournalParams = { uri: string, text: string,
/**
 * The part of it that goes.
 */
range?: Range, };

export type Journalled = {
/**
 * `null` where the journal is off or the file is secret.
 */
id: string | null, };

export type Keymap = { dialect?: Dialect, surface?: Surface, };

export type Keys = { keys: string,
/**
 * A game whose universe a new workbench starts with.
 */
from?: string, directory?: string, };

export type Lines = { range?: Range, };

/**
 * This type is part of the protocol.
 */
export type Look = "asterisks" | "letters" | "blocks";

export type Modifier = "shift" | "ctrl" | "alt" | "meta";

export type NamedPattern = { name: string, description: string, };

/**
 * This type is part of the protocol.
 */
export type NamedRule = { name: string, rule: string,
/**
 * Only the few that look good on text have one.
 */
description?: string, };

export type NewRule = { rule: RuleText, };

export type OpenIn = { canvas?: boolean, };

export type Opened = { text: string, canvas: boolean, };

export type OriginalParams = { uri: string, };

export type Pace = { fps?: number, };

/**
 * Asks for frames in styles, and says where the text's own come from.
 */
export type Paint = { look?: Look, styles?: Array<StyledRow>,
/**
 * With no `styles`, these have the server classify the text.
 */
language?: string, fileName?: string,
/**
 * The source text that comes before the document.
 */
before?: string,
/**
 * Every row is to have its text, and the document gets no edits.
 */
overlay?: boolean, };

/**
 * Where in the document a pattern is.
 */
export type Place = { position?: Position, };

export type Recover = { id?: string, decline?: boolean, };

export type RecoveriesParams = { uri?: string, };

export type RecoveryParams = { id: string,
/**
 * Either makes the entry kept.
 */
discard?: boolean, decline?: boolean, };

export type Report = { playing: boolean,
/**
 * While playing, how long to wait before asking for the next frame.
 */
nextFrameMs?: number,
/**
 * Generations a second.
 */
speed: number, speedLabel: string,
/**
 * The digits typed so far.
 */
count?: Count, prompt: string, look: Look,
/**
 * The game is on its way back into the text, and then it asks to quit.
 */
rewinding?: boolean,
/**
 * How the text has ended. Only one report says so.
 */
ending?: string,
/**
 * Why an input of the batch did nothing.
 */
error?: string,
/**
 * An action that only the front end can carry out. The inputs after it were dropped.
 */
request?: Action, };

/**
 * A rule in any notation, or its name.
 */
export type RuleText = string;

export type SaveParams = { uri: string, path: string, };

/**
 * How a game starts, if none is on.
 */
export type Setup = { range?: Range, rectangle?: boolean, columns?: [number, number], width?: number, height?: number, tabWidth?: number, rule?: RuleText, edges?: Edges, journal?: boolean, paint?: Paint, };

/**
 * A whole number, which may be written as a decimal string.
 */
export type SignedCount = number | string;

export type Stamp = {
/**
 * A name, an apgcode or a text.
 */
pattern: string,
/**
 * A pixel of the canvas.
 */
at?: [number, number], };

export type Status = { generation: Count, population: Count, births: Count, deaths: Count, offscreen: Count, rule: string, message: string, };

/**
 * A line between two pixels of the canvas.
 */
export type Stroke = { from: [number, number], to?: [number, number], alive?: boolean, };

/**
 * Styles from a position on. A client sends the text's, and gets each frame's.
 */
export type StyledRow = { line: number, start: number,
/**
 * The length and the style of each run.
 */
runs: Array<number>,
/**
 * What to show in place of the document's characters.
 */
text?: string, };

/**
 * What the user is looking at. An editor may show one game on both at once.
 */
export type Surface = "text" | "canvas";

/**
 * What every command takes.
 */
export type Target = { uri: string,
/**
 * The edits are to be in the result, and not sent in `workspace/applyEdit`.
 */
returnEdits?: boolean,
/**
 * The result is to list the cells just born.
 */
born?: boolean, };

export type TextResult = { text: string, };

export type WorkbenchState = { cursor: Cursor, statusLine: string, output: Array<string>, error: string | null, busy: boolean, unsaved: Array<string>, quit: boolean, };
