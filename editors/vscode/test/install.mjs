/** Installs the VSIX in DIST into an empty profile with code-server's own defaults, and plays. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { test } from "node:test";
import { becomes, Editor } from "./support/editor.mjs";
import { requireTools } from "./support/server.mjs";
import { BLINKER, STANDING, startBlinker } from "./support/texts.mjs";

const { version } = JSON.parse(readFileSync(new URL("../package.json", import.meta.url)));
const vsix = resolve(
  process.env.DIST,
  `life-ls-${version}-${process.platform}-${process.arch}.vsix`,
);
const editor = new Editor(requireTools("the test of the VSIX"));

test("the VSIX installs, and plays with the daemon inside it", async (context) => {
  context.after(() => editor.dispose());
  await editor.launch({ vsix, settings: { "files.autoSave": undefined } });
  await startBlinker(editor, "first.txt");
  await editor.press("y");
  await editor.shows(STANDING);
  assert.equal(editor.server.daemons().length, 1);
  await editor.press("q");
  await becomes(() => editor.tab(), "first.txt");
  await editor.shows(BLINKER);
  assert.equal(editor.disk("first.txt"), BLINKER);
});
