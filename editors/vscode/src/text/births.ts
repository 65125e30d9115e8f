/** Colours the cells that were just born. */
import {
  DecorationRangeBehavior,
  Range,
  type TextDocument,
  ThemeColor,
  window,
  workspace,
} from "vscode";

const BORN = window.createTextEditorDecorationType({
  color: new ThemeColor("life.bornCell"),
  rangeBehavior: DecorationRangeBehavior.ClosedClosed,
});
/** Colouring more runs than this would cost more than drawing the frame. */
const MAX_RUNS = 500;
/** A window of more characters than this plays without colours, which take a third of a frame. */
const MAX_COLORED_IN_PLAY = 6000;

export function wantsBirths(playing: boolean, characters: number): boolean {
  const isHurried = playing && characters > MAX_COLORED_IN_PLAY;
  return !isHurried && workspace.getConfiguration("life-ls").get("colorBirths", true);
}

export function colorBirths(document: TextDocument, runs: number[] = []): void {
  const ranges: Range[] = [];
  for (let i = 0; runs.length <= 3 * MAX_RUNS && i < runs.length; i += 3) {
    const [line = 0, start = 0, end = 0] = runs.slice(i, i + 3);
    ranges.push(new Range(line, start, line, end));
  }
  for (const editor of window.visibleTextEditors) {
    if (editor.document === document) editor.setDecorations(BORN, ranges);
  }
}
