/** The tree that keeps the hits of the latest searches open. */
import * as vscode from "vscode";
import type { Answer } from "./protocol";
import { detailOf, locationOf } from "./rows";
import { oneLine } from "./text";

const VIEW = "whereat.results";
const MOST_KEPT = 10;
const TITLE_LENGTH = 80;

/** A search in the tree. The children of one are plain tree items. */
export class Kept extends vscode.TreeItem {
  children: vscode.TreeItem[] = [];

  constructor(
    readonly title: string,
    readonly ask: () => Promise<Answer>,
  ) {
    super(oneLine(title).slice(0, TITLE_LENGTH), vscode.TreeItemCollapsibleState.Expanded);
    this.contextValue = "search";
  }
}

export class Results {
  private kept: Kept[] = [];
  private readonly changes = new vscode.EventEmitter<undefined>();
  private readonly view = vscode.window.createTreeView<vscode.TreeItem>(VIEW, {
    showCollapseAll: true,
    treeDataProvider: {
      onDidChangeTreeData: this.changes.event,
      getTreeItem: (item) => item,
      getChildren: (item) => (item instanceof Kept ? item.children : item ? [] : this.kept),
      getParent: () => undefined,
    },
  });

  /** Ask, and put the answer at the top of the tree. */
  async keep(title: string, ask: () => Promise<Answer>): Promise<void> {
    const search = new Kept(title, ask);
    await this.refresh(search);
    this.kept = [search, ...this.kept].slice(0, MOST_KEPT);
    this.changes.fire(undefined);
    await this.view.reveal(search, { focus: true });
  }

  async refresh(search: Kept): Promise<void> {
    const { results, gaps, truncated } = await vscode.window.withProgress(
      { location: vscode.ProgressLocation.Window, title: "Searching" },
      () => search.ask(),
    );
    search.description = results.length > 0 ? `${results.length}${truncated ? "+" : ""}` : "nothing found";
    search.children = [
      ...gaps.map((gap) => ({ label: oneLine(gap), iconPath: new vscode.ThemeIcon("warning") })),
      ...results.map((hit) => {
        const { uri, range } = locationOf(hit);
        const selection = new vscode.Range(range.start, range.start);
        return {
          label: oneLine(hit.title),
          description: oneLine(hit.note ? `${hit.note} · ${hit.where}` : hit.where),
          tooltip: `${hit.where}\n${detailOf(hit)}`,
          resourceUri: uri,
          iconPath: vscode.ThemeIcon.File,
          command: { command: "vscode.open", title: "Open", arguments: [uri, { selection }] },
        };
      }),
    ];
    this.changes.fire(undefined);
  }

  /** With no search, all of them. */
  dismiss(search?: Kept): void {
    this.kept = this.kept.filter((other) => search && other !== search);
    this.changes.fire(undefined);
  }

  dispose(): void {
    this.view.dispose();
  }
}
