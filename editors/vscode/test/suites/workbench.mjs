import assert from "node:assert/strict";
import { it } from "node:test";
import { becomes, eventually } from "../support/editor.mjs";
import { startBlinker } from "../support/texts.mjs";

export default function workbench(editor) {
  const rows = async () =>
    (await editor.page.locator(".terminal-editor .xterm-rows > div").allTextContents()).map((row) =>
      row.replaceAll("\u00a0", " ").trimEnd(),
    );
  const message = async () => (await rows()).at(-1);
  const picture = async () =>
    (await rows())
      .slice(0, -2)
      .filter((row) => row.includes("O"))
      .map((row) => row.replace(/[^O]/g, ""));
  async function opened() {
    await editor.page.locator(".terminal-editor .xterm.focus").waitFor();
    await becomes(message, /;help lists/);
  }
  async function prints(keys, expected) {
    await editor.keyboard.type(keys);
    await becomes(message, expected);
  }

  it("takes Bell's commands key by key", async () => {
    await editor.command("Life: Open Workbench");
    await opened();
    await editor.keyboard.type("3o");
    await becomes(picture, ["OOO"]);
    await prints("1g;wait\n;type born\n", "2");
    await becomes(picture, ["O", "O", "O"]);
    await editor.press("ArrowRight", "ArrowRight");
    await prints(";type cx\n", "5");
    await editor.keyboard.type(";zero\n<gththtuktntj>10l");
    await editor.press("Escape", "g");
    await prints(";type cells\n", "10");
    await editor.screenshot("the workbench");
    await prints(";type 1/0\n", /zero/);
    await editor.keyboard.type("1000000000<1000000000<lh>>");
    await editor.press("Control+c");
    // The news of the interruption may come with the answer, and then takes its line.
    await eventually(async () => {
      await editor.keyboard.type(";type 6*7\n");
      await eventually(async () => assert.equal(await message(), "42"), 2000);
    });
    await editor.keyboard.type(";write two.l\n");
    await becomes(() => editor.disk("two.l"), /cells 10/);
    await editor.keyboard.type(";quit\n");
    await becomes(() => editor.tab(), "");
  });

  it("carries a game in, yanks it out, and asks about unwritten objects", async () => {
    await startBlinker(editor, "carried.txt");
    await editor.press("y", "w");
    await opened();
    await becomes(picture, ["O", "O", "O"]);
    await editor.command("Life: Copy As…");
    await editor.pick("RLE");
    await becomes(() => editor.page.evaluate(() => navigator.clipboard.readText()), /o\$o\$o!/);
    await prints("10lo;type cells\n", "4");
    const close = () =>
      editor.page.locator(".tab", { hasText: "Life Workbench" }).click({ button: "middle" });
    await close();
    await editor.clickButton("Reopen");
    await eventually(async () => assert.equal((await picture()).join(""), "OOOO"));
    await close();
    await editor.clickButton("Discard");
  });
}
