import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { describe, it } from "node:test";
import { becomes, eventually } from "../support/editor.mjs";
import {
  BLINKER,
  CONFIGURATIONS,
  LYING,
  SOURCE,
  STANDING,
  startBlinker,
} from "../support/texts.mjs";

const ALWAYS = ["Help", "Open Canvas", "Open Workbench", "Recover Text…", "Restart Server"];

/** What every configuration must do alike. */
function mainGame(editor, extension) {
  it("steps, overwrites and quits unseen by the file, and then keeps as one undo step", async () => {
    const name = `main.${extension}`;
    await startBlinker(editor, name);
    const written = statSync(editor.path(name)).mtimeMs;
    assert.equal(await editor.tab(), `Life on ${name}`);
    await editor.press("t", "y");
    await editor.shows(STANDING);
    await becomes(() => editor.counts(), "Generation 1: population 3, births 2, deaths 2");
    await editor.press("b", "n");
    await becomes(() => editor.prompt(), /paused.*Escape.*q quits/);
    const trimmed = async () => (await editor.text()).replace(/ +$/gm, "");
    await editor.shows(/^above\n {20,}\n.*\n +\nbelow\n$/);
    await editor.press("Control+Home", "x", "Enter");
    await becomes(trimmed, LYING);
    await editor.press("Control+Home", "ArrowDown", "ArrowDown", "y", "Space", "ArrowRight");
    await becomes(trimmed, "above\n\n* **\n\nbelow\n");
    await editor.press("Backspace");
    await becomes(trimmed, "above\n\n*  *\n\nbelow\n");
    await becomes(() => editor.counts(), /population 2/);
    await editor.screenshot(`a pause in ${name}`);
    await editor.press("Escape");
    await editor.shows("above\n\n*  *\n\nbelow\n");
    await editor.press("q");
    await editor.isBackIn(name);
    assert.equal(await editor.text(), BLINKER);
    assert.equal(await editor.isDirty(), false);
    assert.equal(statSync(editor.path(name)).mtimeMs, written);

    await editor.start();
    await editor.press("3", "y");
    await editor.shows(STANDING);
    await editor.press("Shift+K");
    await editor.isBackIn(name);
    await editor.shows(STANDING);
    await becomes(() => editor.notices(), /Undo brings your text back. So does Life: Recover Text/);
    assert.equal(editor.server.recover(editor.path(name)), BLINKER);
    await editor.press("Control+z");
    await editor.shows(BLINKER);
  });
}

export default function game(editor) {
  it("offers no game's commands, and starts no daemon, on ordinary code", async () => {
    await editor.open("plain.c", SOURCE);
    assert.deepEqual(
      await editor.offered(),
      [...ALWAYS, "Start", "Start and Play", "Start Screensaver"].sort(),
    );
    await editor.keyboard.type("ynq ");
    await editor.shows(`ynq ${SOURCE}`);
    assert.deepEqual(editor.server.daemons(), []);
  });

  for (const [extension, configuration] of Object.entries(CONFIGURATIONS))
    describe(`with ${configuration}`, () => mainGame(editor, extension));

  it("takes counts, and shows the diagnostic", async () => {
    await startBlinker(editor, "step.txt");
    await editor.press("y");
    await editor.shows(STANDING);
    await becomes(() => editor.counts(), "Generation 1: population 3, births 2, deaths 2");
    const offered = await editor.offered();
    assert.ok(offered.includes("Keep Picture") && !offered.includes("Start"), String(offered));
    await editor.press("Control+Shift+m");
    await becomes(
      () => editor.read(".markers-panel .marker-message"),
      /Generation 1: population 3, births 2, deaths 2/,
    );
    await editor.press("Control+j", "Control+1", "b");
    await editor.shows(LYING);
    await editor.press("1", "0", "1", "2", "Backspace", "Space");
    await becomes(() => editor.generation(), 101);
    await editor.command("Life: Step N…");
    await editor.answer("How many", "1,000");
    await becomes(() => editor.generation(), 1101);
    await editor.press("q");
    await editor.shows(BLINKER);
    await becomes(() => editor.isDirty(), false);
    await becomes(() => editor.counts(), "");
    await editor.press("ArrowRight");
    await editor.typesAgain("y", "above\n\n abc\n\nybelow\n");
  });

  it("plays what is visible, and a held key leaves no backlog", async () => {
    await editor.open("held.c", SOURCE);
    await editor.start();
    await editor.shows(/^\*\* \*\*\* \*{8} [* \n]+$/);
    const frames = await editor.watch();
    // The keys outrun a daemon that is stopped. Those that have waited make one frame.
    editor.server.signalDaemons("SIGSTOP");
    for (let repeat = 0; repeat < 20; repeat++) await editor.keyboard.down("y");
    await editor.keyboard.up("y");
    await editor.press("7");
    editor.server.signalDaemons("SIGCONT");
    await becomes(() => editor.prompt(), /^Step 7/);
    assert.ok((await editor.generation()) <= 20);
    await eventually(async () => assert.ok([1, 2, 3, 4].includes(new Set(await frames()).size)));
    await editor.screenshot("a game on source code");
    await editor.press("Escape");
    await editor.shows(SOURCE);
    assert.equal(await editor.notices(), "");
  });

  it("pauses with the cursor in the picture, and resumes from the status bar", async () => {
    await startBlinker(editor, "pause.txt");
    await editor.press("Control+End", "n");
    await editor.shows(/^above\n {80}\n/);
    await editor.press("*");
    await becomes(() => editor.counts(), /population 4/);
    await editor.press("Enter", "*");
    await becomes(() => editor.counts(), /population 5/);
    await editor.page.locator('[id="life-ls.life-ls.prompt"]').click();
    await editor.shows("above\n*\n****\n\nbelow\n");
    await editor.page.locator(".monaco-editor.focused").waitFor();
    await editor.press("r");
    await editor.answer("Which rule", "no such rule");
    await becomes(() => editor.notices(), /no such rule/);
    await editor.press("Escape");
    await becomes(() => editor.notices(), "");
    await editor.press("r");
    await editor.answer("Which rule", "B/S");
    await editor.page.getByLabel("Rule B/S,").first().waitFor();
    await editor.press("y");
    await becomes(() => editor.counts(), "Generation 1: population 0, births 0, deaths 5");
  });

  it("plays and keeps a column selection, in an untitled buffer", async () => {
    const text = "ab|   |c\nde|xyz|f\ngh|   |i";
    await editor.command("File: New Untitled Text File");
    await becomes(() => editor.tab(), /Untitled/);
    await editor.keyboard.type(text);
    await editor.press("Control+Home", "ArrowRight", "ArrowRight", "ArrowRight");
    await editor.press("Shift+Alt+ArrowDown", "Shift+Alt+ArrowDown");
    await editor.press("Shift+ArrowRight", "Shift+ArrowRight", "Shift+ArrowRight");
    await editor.start();
    await editor.press("y");
    await editor.shows("ab| * |c\nde| * |f\ngh| * |i");
    await editor.press("e");
    await editor.shows("ab|   |c\nde|   |f\ngh|   |i");
    await editor.press("q");
    await editor.shows(text);
    await editor.start();
    await editor.press("y", "Shift+K");
    await becomes(() => editor.notices(), /picture is in Untitled-1/);
    await becomes(async () => (await editor.read(".tab")).includes("Life on"), false);
    await editor.shows("ab| * |c\nde| * |f\ngh| * |i");
    await editor.press("Control+z");
    await editor.shows(text);
  });

  it("keeps two games apart, and halts one whose tab is left", async () => {
    await startBlinker(editor, "one.txt");
    await editor.press("p");
    await becomes(() => editor.prompt(), /halt/);
    await startBlinker(editor, "two.txt");
    await editor.press("y");
    await editor.shows(STANDING);
    await editor.page.locator(".tab", { hasText: "Life on one.txt" }).click();
    await becomes(() => editor.prompt(), /^Continue\?/);
    await editor.press("q");
    await editor.shows(BLINKER);
    await editor.page.locator(".tab", { hasText: "Life on two.txt" }).click();
    await editor.shows(STANDING);
    await editor.command("Life: Restart Server");
    await editor.shows(BLINKER);
  });

  it("cancels a long step, and opens the manual", async () => {
    await startBlinker(editor, "long.txt");
    await editor.press("r");
    await editor.answer("Which rule", "B234/S");
    await editor.page.getByLabel("Rule B234/S,").first().waitFor();
    await editor.press(..."999999999y");
    await editor.command("Life: Halt");
    await editor.press("y");
    await becomes(() => editor.generation(), 1);
    await editor.press("Shift+Slash");
    await becomes(() => editor.tab(), /manual/);
  });

  it("refuses a blank region, and gives the keys back", async () => {
    await editor.open("blank.txt", "\n\n");
    await editor.command("Life: Start");
    await becomes(() => editor.notices(), /region is blank/);
    await editor.isBackIn("blank.txt");
    await editor.press("ArrowDown");
    await editor.typesAgain("y", "\ny\n");
  });
}
