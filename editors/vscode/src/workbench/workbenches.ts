/** The workbenches of this window. */
import { homedir } from "node:os";
import { Disposable, TabInputTerminal, window } from "vscode";
import type { Daemon } from "../daemon/daemon";
import { workingFolder } from "../documents";
import { warn } from "../messages";
import { Workbench } from "./workbench";

export class Workbenches {
  private readonly all = new Set<Workbench>();
  private readonly output = window.createOutputChannel("Life Workbench");
  private readonly listener: Disposable;

  constructor(private readonly daemon: Daemon) {
    this.listener = daemon.onStopped(() => {
      if (this.all.size > 0) void warn("The server stopped, and the workbench with it.");
      for (const workbench of this.all) workbench.end();
    });
  }

  get active(): Workbench | undefined {
    if (!(window.tabGroups.activeTabGroup.activeTab?.input instanceof TabInputTerminal))
      return undefined;
    return [...this.all].find(({ terminal }) => terminal && terminal === window.activeTerminal);
  }

  /** `from` is a game whose universe is carried in. */
  async open(from?: string): Promise<void> {
    const directory = workingFolder()?.fsPath ?? homedir();
    await this.daemon.start();
    const workbench: Workbench = new Workbench(
      this.daemon,
      this.output,
      { from, directory },
      () => {
        this.all.delete(workbench);
      },
    );
    this.all.add(workbench);
  }

  dispose(): void {
    Disposable.from(this.listener, this.output).dispose();
  }
}
