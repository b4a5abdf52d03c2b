/**
 * Previews hits, and leaves no trace.
 *
 * Showing the file itself would move the cursor in its tab, or take the place of the user's own preview tab. So a
 * preview is a read-only copy in a tab of its own, and closing that tab brings back whatever was there.
 */
import * as vscode from "vscode";
import { REVISION_SCHEME } from "./protocol";
import { reveal } from "./rows";
import type { Server } from "./server";

const SCHEME = "whereat-preview";

export function providePreviews(server: Server): vscode.Disposable {
  return vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    async provideTextDocumentContent({ query }, token) {
      const uri = vscode.Uri.parse(query);
      if (uri.scheme !== REVISION_SCHEME) return (await vscode.workspace.openTextDocument(uri)).getText();
      return (await server.request("get", { textDocument: { uri: query } }, token)).results[0]?.text;
    },
  });
}

function previewTabs(but?: vscode.Uri): vscode.Tab[] {
  return vscode.window.tabGroups.all
    .flatMap((group) => group.tabs)
    .filter(
      ({ input }) =>
        input instanceof vscode.TabInputText && input.uri.scheme === SCHEME && input.uri.toString() !== but?.toString(),
    );
}

export class Preview {
  private readonly group = vscode.window.tabGroups.activeTabGroup;
  private readonly indexBefore = this.group.tabs.findIndex((tab) => tab.isActive);
  // Another extension may hold an earlier copy open, so each picker has URIs of its own.
  private readonly fragment = String(Date.now());

  async show({ uri, range }: vscode.Location): Promise<void> {
    const copy = vscode.Uri.from({ scheme: SCHEME, path: uri.path, query: uri.toString(), fragment: this.fragment });
    await reveal(new vscode.Location(copy, range), { preview: false, preserveFocus: true });
    await vscode.window.tabGroups.close(previewTabs(copy), true);
  }

  async close(): Promise<void> {
    const tabs = previewTabs();
    const wasInFront = tabs.some((tab) => tab.isActive);
    await vscode.window.tabGroups.close(tabs);
    const goesBack = vscode.workspace.getConfiguration("workbench.editor").get("focusRecentEditorAfterClose");
    if (wasInFront && !goesBack && this.group.isActive) {
      await vscode.commands.executeCommand("workbench.action.openEditorAtIndex", this.indexBefore);
    }
  }
}
