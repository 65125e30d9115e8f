import assert from "node:assert/strict";
import { it } from "node:test";
import { becomes } from "../support/editor.mjs";
import { BLINKER, SOURCE, STANDING, startBlinker } from "../support/texts.mjs";

const stars = (text) => text.replace(/\S/g, "*").replace(/ +$/gm, "");

export default function copies(editor) {
  /** Where the line with this text is on screen, and in which colours. */
  const look = (text) =>
    editor.page.locator(".editor-instance .view-line", { hasText: text }).evaluate((line) => {
      const { x, y, height } = line.getBoundingClientRect();
      const spans = [...line.querySelectorAll("span > span")];
      return {
        x,
        y,
        height,
        colors: [...new Set(spans.map((span) => getComputedStyle(span).color))],
      };
    });

  it("keeps the text around the picture in its place and its colours", async () => {
    const padding = "int a;\n".repeat(100);
    await editor.open("place.c", padding + SOURCE + padding);
    await editor.press("Control+g");
    await editor.input.fill(":105");
    await editor.page.locator(".quick-input-list", { hasText: "105" }).waitFor();
    await editor.press("Enter");
    await editor.press("Shift+ArrowDown", "Shift+ArrowDown");
    await becomes(async () => (await look("puts")).colors.length > 2, true);
    const before = await look("puts");
    await editor.start();
    await editor.shows(/\n {4}\*{5} \*\* \*\* \*\* \*\n/);
    await becomes(async () => (await look("puts")).colors, before.colors);
    const after = await look("puts");
    assert.equal(after.x, before.x);
    // An extension can scroll only by whole rows.
    assert.ok(Math.abs(after.y - before.y) < before.height, `from ${before.y} to ${after.y}`);
  });

  it("plays wrapped rows as the screen shows them, and keeps them as lines", async () => {
    const words = "Any live cell with two or three live neighbours survives; all others die. ";
    await editor.open("wrapped.less", `${words.repeat(5).trim()}\n\n  ${words.repeat(3).trim()}\n`);
    await editor.shows(/^(.+\n){3,}\n/);
    const picture = stars(await editor.text());
    await editor.start();
    await editor.shows(picture);
    await editor.press("Shift+K");
    await editor.isBackIn("wrapped.less");
    await editor.shows(picture);
  });

  it("leaves folded text out, and asks before a picture replaces it", async () => {
    await editor.open("folded.c", SOURCE);
    await editor.page.locator(".codicon-folding-expanded").first().waitFor({ state: "attached" });
    await editor.command("Fold All");
    await editor.shows(/gcd\(unsigned a, unsigned b\) \{\n\}/);
    const folded = await editor.text();
    await editor.start();
    await editor.shows(stars(folded));
    await editor.press("Shift+K");
    await becomes(() => editor.read(".monaco-dialog-box"), /covers folded text/);
    await editor.clickButton("Cancel");
    await editor.command("Life: Restore Text");
    await editor.isBackIn("folded.c");
    assert.equal(await editor.text(), folded);
  });

  it("asks before it keeps a picture in a file that has changed", async () => {
    await startBlinker(editor, "changed.txt");
    await editor.open("changed.txt");
    await editor.press("Control+Home", "x");
    await editor.page.locator(".tab", { hasText: "Life on" }).click();
    await editor.page.locator(".monaco-editor.focused", { hasText: "***" }).waitFor();
    await editor.press("y");
    await editor.shows(STANDING);
    await editor.press("Shift+K");
    await becomes(() => editor.read(".monaco-dialog-box"), /has changed since/);
    await editor.clickButton("Replace");
    await editor.isBackIn("changed.txt");
    await editor.shows(STANDING);
    assert.equal(editor.server.recover(editor.path("changed.txt")), `x${BLINKER}`);
  });

  it("saves nothing for Save, and the text with no byte order mark for Save As", async () => {
    await startBlinker(editor, "saved.txt");
    await editor.press("Control+s");
    await becomes(() => editor.notices(), /Nothing was saved/);
    await editor.command("File: Save As...");
    await editor.saveAs("named.txt");
    await becomes(() => editor.disk("named.txt"), BLINKER);
    assert.equal(editor.disk("saved.txt"), BLINKER);
  });

  it("replaces a proportional font", async () => {
    const font = () =>
      editor.page
        .locator(".editor-instance .view-lines")
        .evaluate((lines) => getComputedStyle(lines).fontFamily);
    editor.configure({ "editor.fontFamily": "'DejaVu Serif', monospace" });
    await editor.open("font.c", BLINKER);
    await becomes(font, /Serif/);
    await editor.start();
    await becomes(font, /^Menlo, Consolas, monospace/);
  });

  it("keeps a decrypted file out of the journal", async () => {
    await startBlinker(editor, "secret.gpg");
    await editor.press("y");
    await editor.shows(STANDING);
    await editor.press("Shift+K");
    await editor.isBackIn("secret.gpg");
    await editor.shows(STANDING);
    await becomes(() => editor.notices(), /not in the journal/);
    assert.doesNotMatch(editor.server.recover(), /secret/);
  });

  it("recovers the text from under a picture that auto save has written", async () => {
    await startBlinker(editor, "kept.css");
    await editor.press("y");
    await editor.shows(STANDING);
    await editor.press("Shift+K");
    await becomes(() => editor.disk("kept.css"), STANDING);
    await editor.isBackIn("kept.css");
    await editor.command("Life: Recover Text…");
    await editor.pick("kept.css");
    await becomes(() => editor.disk("kept.css"), BLINKER);
  });
}
