/** Colours a picture's cells by the styles that the server gives them. */
import {
  DecorationRangeBehavior,
  type Range,
  type TextDocument,
  type TextEditorDecorationType,
  ThemeColor,
  window,
  workspace,
} from "vscode";
import { nameOf } from "../documents";
import type { Look, Paint, StyledRow } from "../protocol.generated";
import { onThemeChange, syntaxColors } from "./theme";

/** By style: text, a plain cell, a cell just born, and then the classes of syntax. */
let types: (TextEditorDecorationType | undefined)[] | undefined;

onThemeChange(() => {
  for (const type of types ?? []) type?.dispose();
  types = undefined;
});

function createTypes(): (TextEditorDecorationType | undefined)[] {
  const [text, born] = [new ThemeColor("editor.foreground"), new ThemeColor("life.bornCell")];
  const rangeBehavior = DecorationRangeBehavior.ClosedClosed;
  return [text, undefined, born, ...syntaxColors().map((color) => color ?? text)].map(
    (color) => color && window.createTextEditorDecorationType({ color, rangeBehavior }),
  );
}

export function wantsBirths(): boolean {
  return workspace.getConfiguration("life-ls").get("colorBirths", true);
}

/** How the user wants a game on this document painted. A pattern has none. */
export function paintFor(document?: TextDocument): Paint {
  const settings = workspace.getConfiguration("life-ls", document);
  const look = settings.get<Look>("look");
  if (!document || !settings.get("colorAncestry")) return { look };
  return { look, language: document.languageId, fileName: nameOf(document.uri) };
}

/** With no rows, takes the colours off. */
export function color(document: TextDocument, rows: StyledRow[] = []): void {
  const ranges = (types ??= createTypes()).map((): Range[] => []);
  for (const { line, start, runs } of rows) {
    for (let index = 0, from = start; index < runs.length; index += 2) {
      const to = from + (runs[index] ?? 0);
      // Only the ends are read, and constructing a thousand real ranges would take much of a frame.
      // eslint-disable-next-line @typescript-eslint/no-unsafe-class-instance-assignment
      const range = { start: { line, character: from }, end: { line, character: to } } as Range;
      ranges[runs[index + 1] ?? 0]?.push(range);
      from = to;
    }
  }
  for (const editor of window.visibleTextEditors) {
    if (editor.document !== document) continue;
    types.forEach((type, style) => type && editor.setDecorations(type, ranges[style] ?? []));
  }
}
