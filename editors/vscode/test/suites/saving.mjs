import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { it } from "node:test";
import { becomes, eventually } from "../support/editor.mjs";
import { BLINKER, LYING, SOURCE, STANDING, startBlinker } from "../support/texts.mjs";

export default function saving(editor) {
  async function saved(name, how) {
    const written = () => statSync(editor.path(name)).mtimeMs;
    const before = written();
    await how();
    await eventually(() => assert.notEqual(written(), before));
    await becomes(() => editor.isDirty(), false);
  }

  it("writes the text, not the picture, while a game animates", async () => {
    const text = `\ufeff${SOURCE.replaceAll("\n", "\r\n").replaceAll("    ", "\t")}// 日本 🎉`;
    await editor.open("animating.c", text);
    await editor.start();
    await editor.press("+", "+");
    for (let round = 0; round < 5; round++) {
      const from = await editor.generation();
      await editor.press("p");
      await eventually(async () => assert.ok((await editor.generation()) > from + 1 + round));
      await saved("animating.c", () => editor.press("Control+s"));
      assert.equal(editor.disk("animating.c"), text);
      await becomes(() => editor.prompt(), /^Continue\?/);
    }
  });

  it("writes edits from outside the window, and goes on after the save", async () => {
    await startBlinker(editor, "idle.txt");
    await editor.press("Control+Home", "x");
    await saved("idle.txt", () => editor.press("Control+s"));
    assert.equal(editor.disk("idle.txt"), `x${BLINKER}`);
    await editor.command("Life: Step");
    await editor.shows(`x${STANDING}`);
    await saved("idle.txt", () => editor.command("File: Save without Formatting"));
    await becomes(() => editor.disk("idle.txt"), `x${BLINKER}`);
  });

  it("writes the text under a new name too", async () => {
    await startBlinker(editor, "old.txt");
    await editor.command("File: Save As...");
    await editor.saveAs("new.txt");
    await becomes(() => editor.tab(), "new.txt");
    await becomes(() => editor.disk("new.txt"), BLINKER);
    assert.equal(editor.disk("old.txt"), BLINKER);
  });

  it("ends the game with its tab, whose Save writes the text", async () => {
    await startBlinker(editor, "closed.txt");
    await editor.press("Control+Home", "x");
    await editor.command("View: Close Editor");
    await editor.clickButton("Save");
    await becomes(() => editor.disk("closed.txt"), `x${BLINKER}`);
    await becomes(() => editor.tab(), "");
    await editor.open("closed.txt");
    await editor.press("Control+Home", "y");
    await editor.shows(`yx${BLINKER}`);
  });

  it("gives the text back before a file is renamed", async () => {
    await startBlinker(editor, "before.txt");
    await editor.page.locator(".explorer-item", { hasText: "before.txt" }).click();
    await editor.press("F2");
    await editor.page.locator(".explorer-item input").fill("after.txt");
    await editor.press("Enter");
    await becomes(() => editor.tab(), "after.txt");
    await editor.shows(BLINKER);
  });

  it("lets auto save write only the text, when told to play in the file", async () => {
    await editor.open("forced.ini", BLINKER);
    await editor.select(1, 3);
    await saved("forced.ini", () => editor.start());
    assert.equal(editor.disk("forced.ini"), BLINKER);
  });

  it("brings the text back when the window reloads during a pause, in a file or on a copy", async () => {
    for (const name of ["reloaded.txt", "reloaded.yaml"]) {
      await startBlinker(editor, name);
      await editor.press("Control+Home", "x", "Enter");
      await editor.shows(`x\n${LYING}`);
      await becomes(() => editor.prompt(), /paused/);
    }
    await editor.reload();
    await becomes(() => editor.tab(), /^x$|Untitled/);
    await editor.shows(`x\n${BLINKER}`);
    await becomes(async () => (await editor.read(".tab")).includes("Life on"), false);
    await editor.open("reloaded.txt");
    await editor.shows(`x\n${BLINKER}`);
    assert.equal(editor.disk("reloaded.txt"), BLINKER);
    assert.equal(editor.disk("reloaded.yaml"), BLINKER);
  });
}
