/** The status bar item: the branch of the active editor's repository, and the indexing progress. */
import * as vscode from "vscode";
import type { Status } from "./protocol";
import { asLabel } from "./text";

export class StatusBar {
  private readonly item = vscode.window.createStatusBarItem("whereat.status", vscode.StatusBarAlignment.Left);
  private readonly statuses = new Map<string, Status>();
  private problem: string | undefined;
  private readonly listeners = [
    vscode.window.onDidChangeActiveTextEditor(() => this.render()),
    vscode.workspace.onDidChangeWorkspaceFolders(() => this.render()),
  ];

  constructor() {
    this.item.name = "Whereat";
  }

  update(status: Status): void {
    this.statuses.set(vscode.Uri.parse(status.uri).path, status);
    this.render();
  }

  /** Why no server runs. It hides every status until one does. */
  setProblem(problem: string | undefined): void {
    this.problem = problem;
    this.render();
  }

  dispose(): void {
    vscode.Disposable.from(this.item, ...this.listeners).dispose();
  }

  private current(): Status | undefined {
    const active = vscode.window.activeTextEditor?.document.uri;
    const folder = (active && vscode.workspace.getWorkspaceFolder(active)) ?? vscode.workspace.workspaceFolders?.[0];
    const around = [...this.statuses.keys()].filter((top) => `${folder?.uri.path ?? ""}/`.startsWith(`${top}/`));
    return this.statuses.get(around.sort().at(-1) ?? "");
  }

  private render(): void {
    const status = this.current();
    const problem = this.problem ?? status?.error;
    if (problem) this.show("$(warning) whereat", problem, "whereat.restart");
    else if (status) this.showStatus(status);
    else this.item.hide();
  }

  private showStatus({ activity, branch, commit, files, root }: Status): void {
    const where = asLabel(branch ?? commit?.slice(0, 8) ?? "no branch");
    const text = activity
      ? `$(sync~spin) whereat: ${where}, ${activity.title.toLowerCase()} ${activity.percentage}%`
      : `$(search) whereat: ${where}`;
    this.show(text, `${(files ?? 0).toLocaleString()} files in ${root}`, "whereat.findCode");
  }

  private show(text: string, tooltip: string, command: string): void {
    Object.assign(this.item, { text, tooltip, command }).show();
  }
}
