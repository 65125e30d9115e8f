/** Installs the VSIX in DIST into an empty profile with code-server's own defaults, and plays. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { test } from "node:test";
import { becomes, Editor, eventually } from "./support/editor.mjs";
import { requireTools } from "./support/server.mjs";
import { BLINKER, STANDING, startBlinker } from "./support/texts.mjs";

const { version } = JSON.parse(readFileSync(new URL("../package.json", import.meta.url)));
const vsix = resolve(
  process.env.DIST,
  `life-ls-${version}-${process.platform}-${process.arch}.vsix`,
);
const editor = new Editor(requireTools("the test of the VSIX"));

test("the VSIX installs, and plays with its own daemon whatever an untrusted folder says", async (context) => {
  context.after(() => editor.dispose());
  editor.configure({ "life-ls.path": editor.path("absent") });
  const defaults = { "files.autoSave": undefined, "security.workspace.trust.enabled": true };
  await editor.launch({ vsix, settings: defaults });
  await becomes(() => editor.read(".statusbar"), /Restricted Mode/);
  await startBlinker(editor, "first.txt");
  await editor.press("y");
  await editor.shows(STANDING);
  assert.equal(editor.server.daemons().length, 1);
  await editor.press("q");
  await becomes(() => editor.tab(), "first.txt");
  await editor.shows(BLINKER);
  assert.equal(editor.disk("first.txt"), BLINKER);

  editor.server.configureMachine({ "life-ls.path": editor.path("missing") });
  await eventually(async () => {
    await editor.command("Life: Restart Server");
    await eventually(
      async () => assert.match(await editor.notices(), /Cannot run .*missing.*set life-ls.path/),
      2000,
    );
  });
});
