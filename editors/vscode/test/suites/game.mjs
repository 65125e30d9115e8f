import assert from "node:assert/strict";
import { it } from "node:test";
import { becomes, eventually } from "../support/editor.mjs";
import { BLINKER, LYING, SOURCE, STANDING, startBlinker } from "../support/texts.mjs";

const ALWAYS = ["Help", "Open Canvas", "Open Workbench", "Recover Text…", "Restart Server"];

export default function game(editor) {
  it("offers no game's commands, and starts no daemon, on ordinary code", async () => {
    await editor.open("plain.c", SOURCE);
    assert.deepEqual(await editor.offered(), [...ALWAYS, "Start"].sort());
    await editor.keyboard.type("ynq ");
    await editor.shows(`ynq ${SOURCE}`);
    assert.deepEqual(editor.server.daemons(), []);
  });

  it("steps a selection, and gives back a clean file", async () => {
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
    await editor.press("1", "0", "1", "Space");
    await becomes(() => editor.generation(), 101);
    await editor.command("Life: Step N…");
    await editor.answer("How many", "1,000");
    await becomes(() => editor.generation(), 1101);
    await editor.press("q");
    await editor.shows(BLINKER);
    await becomes(() => editor.isDirty(), false);
    await becomes(() => editor.counts(), "");
    await editor.press("y");
    await editor.shows("above\nybelow\n");
  });

  it("plays what is visible, and a held key leaves no backlog", async () => {
    await editor.open("held.c", SOURCE);
    await editor.start();
    await editor.shows(/^\*\* \*\*\* \*{8} [* \n]+$/);
    const frames = await editor.page
      .locator(".editor-instance .view-lines")
      .evaluateHandle((lines) => {
        const seen = new Set();
        const picture = () =>
          [...lines.children]
            .map((line) => line.style.top + line.textContent)
            .sort()
            .join();
        new MutationObserver(() => seen.add(picture())).observe(lines, {
          childList: true,
          subtree: true,
        });
        return seen;
      });
    // The keys outrun a daemon that is stopped. The digit shows when all of them have arrived.
    editor.server.signalDaemons("SIGSTOP");
    for (let repeat = 0; repeat < 20; repeat++) await editor.keyboard.down("y");
    await editor.keyboard.up("y");
    await editor.press("7");
    await becomes(() => editor.prompt(), /^Step 7/).finally(() =>
      editor.server.signalDaemons("SIGCONT"),
    );
    await becomes(() => editor.generation(), 20);
    await eventually(async () =>
      assert.ok([1, 2, 3].includes(await frames.evaluate(({ size }) => size))),
    );
    await editor.screenshot("a game on source code");
    await editor.press("Escape");
    await editor.shows(SOURCE);
    assert.equal(await editor.notices(), "");
  });

  it("keeps the picture as one undo step", async () => {
    await editor.open("keep.c", SOURCE);
    await editor.start();
    await editor.press("p");
    await eventually(async () => assert.ok((await editor.generation()) > 10));
    await editor.press("p", "Shift+K");
    await becomes(() => editor.counts(), "");
    await editor.shows(/^[* \n]+$/);
    await editor.press("Control+z");
    await editor.shows(SOURCE);
  });

  it("takes edits in a pause: cells inside the window, text outside it", async () => {
    await startBlinker(editor, "pause.txt");
    await editor.press("n");
    await becomes(() => editor.prompt(), /paused/);
    await editor.press("Control+Home", "y", "Enter", "ArrowDown", "ArrowDown", "End", "q");
    await becomes(() => editor.counts(), /population 4/);
    await editor.start();
    await editor.press("y");
    await editor.shows("y\nabove\n  **\n  **\n  **\nbelow\n");
    await editor.press("r");
    await editor.answer("Which rule", "no such rule");
    await becomes(() => editor.notices(), /no such rule/);
    await editor.press("r");
    await editor.answer("Which rule", "B/S");
    await editor.page.getByLabel("Rule B/S,").first().waitFor();
    await editor.press("y");
    await becomes(() => editor.counts(), "Generation 2: population 0, births 0, deaths 6");
    await editor.press("q");
    await editor.shows(`y\n${BLINKER}`);
  });

  it("plays a column selection, in an untitled buffer", async () => {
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
  });

  it("keeps two games apart, and halts one whose tab is left", async () => {
    await startBlinker(editor, "one.txt");
    await editor.press("p");
    await becomes(() => editor.prompt(), /halt/);
    await startBlinker(editor, "two.txt");
    await editor.press("y");
    await editor.shows(STANDING);
    await editor.open("one.txt");
    await becomes(() => editor.prompt(), /^Continue\?/);
    await editor.press("q");
    await editor.shows(BLINKER);
    await editor.open("two.txt");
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

  it("refuses a blank region, and leaves the keys alone", async () => {
    await editor.open("blank.txt", "\n\n");
    await editor.command("Life: Start");
    await becomes(() => editor.notices(), /region is blank/);
    await editor.press("y");
    await editor.shows("y\n\n");
  });
}
