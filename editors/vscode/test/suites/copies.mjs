import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { it } from "node:test";
import { becomes } from "../support/editor.mjs";
import { BLINKER, STANDING, startBlinker } from "../support/texts.mjs";

/** The tests' settings turn auto save on for YAML. */
export default function copies(editor) {
  it("plays on a copy when auto save is on", async () => {
    await startBlinker(editor, "auto.yaml");
    assert.equal(await editor.tab(), "Life on auto.yaml");
    await editor.press("y");
    await editor.shows(STANDING);
    await editor.press("Control+s", "q");
    await becomes(() => editor.tab(), "auto.yaml");
    await editor.shows(BLINKER);
    assert.equal(editor.disk("auto.yaml"), BLINKER);
  });

  it("plays on a copy of a decrypted file, and keeps it out of the journal", async () => {
    await startBlinker(editor, "secret.gpg");
    assert.equal(await editor.tab(), "Life on secret.gpg");
    await editor.press("y", "Shift+K");
    await becomes(() => editor.tab(), "secret.gpg");
    await editor.shows(STANDING);
    const journal = execFileSync(process.env.LIFE_LS, ["recover"], { env: editor.server.env });
    assert.doesNotMatch(String(journal), /secret/);
  });

  it("applies a kept picture to the file, with the text in the journal", async () => {
    await startBlinker(editor, "kept.yaml");
    await editor.press("y", "Shift+K");
    await becomes(() => editor.disk("kept.yaml"), STANDING);
    await becomes(() => editor.tab(), "kept.yaml");
    await editor.command("Life: Recover Text…");
    await editor.pick("kept.yaml");
    await becomes(() => editor.disk("kept.yaml"), BLINKER);
  });

  it("gives the file what was typed outside the window, when the copy's tab is closed", async () => {
    await startBlinker(editor, "typed.yaml");
    await editor.press("Control+Home", "x");
    await becomes(() => editor.prompt(), /paused/);
    await editor.command("View: Close Editor");
    await becomes(() => editor.disk("typed.yaml"), `x${BLINKER}`);
  });

  it("plays on a copy of a read-only file", async () => {
    await startBlinker(editor, "locked.txt");
    assert.equal(await editor.tab(), "Life on locked.txt");
    await editor.press("q");
    await becomes(() => editor.tab(), "locked.txt");
    await editor.shows(BLINKER);
  });
}
