/** Finds and starts the `life-ls` program. */
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { workspace } from "vscode";
import { describe } from "../messages";

/** VS Code hides an untrusted workspace's value: the manifest lists the setting as restricted. */
function locate(extensionPath: string): string {
  const configured = workspace.getConfiguration("life-ls").get("path", "").trim();
  if (configured) return configured.replace(/^~(?=[/\\])/, homedir);
  const name = process.platform === "win32" ? "life-ls.exe" : "life-ls";
  const bundled = join(extensionPath, "bin", name);
  return existsSync(bundled) ? bundled : name;
}

export async function launch(extensionPath: string): Promise<ChildProcess> {
  const program = locate(extensionPath);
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
