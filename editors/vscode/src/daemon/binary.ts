/** Finds and starts the `life-ls` program. */
import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { homedir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { type OutputChannel, workspace } from "vscode";
import { describe } from "../messages";

/** VS Code hides an untrusted workspace's value: the manifest lists the setting as restricted. */
async function locate(extensionPath: string, output: OutputChannel): Promise<string> {
  const configured = workspace.getConfiguration("life-ls").get("path", "").trim();
  if (configured) return configured.replace(/^~(?=[/\\])/, homedir);
  const name = process.platform === "win32" ? "life-ls.exe" : "life-ls";
  const bundled = join(extensionPath, "bin", name);
  try {
    // A program whose C library is too old is spawned without an error, and only then fails.
    await promisify(execFile)(bundled, ["--version"], { windowsHide: true });
    return bundled;
  } catch (error) {
    output.appendLine(`Trying ${name} on PATH, since the bundled one fails: ${describe(error)}`);
    return name;
  }
}

export async function launch(extensionPath: string, output: OutputChannel): Promise<ChildProcess> {
  const program = await locate(extensionPath, output);
  try {
    // Windows searches the working folder before PATH, so it must not be the workspace.
    const child = spawn(program, ["serve"], { cwd: extensionPath, windowsHide: true });
    await once(child, "spawn");
    return child;
  } catch (error) {
    throw new Error(
      `Cannot run ${program} (${describe(error)}). Install life-ls, or set life-ls.path.`,
      { cause: error },
    );
  }
}
