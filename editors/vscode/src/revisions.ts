/** Files of other revisions, as read-only documents. */
import * as vscode from "vscode";
import type { Server } from "./server";

export function provideRevisions(server: Server): vscode.Disposable {
  return vscode.workspace.registerTextDocumentContentProvider("whereat", {
    async provideTextDocumentContent(uri, token) {
      const answer = await server.request("get", { textDocument: { uri: uri.toString() } }, token);
      if (answer.truncated) void vscode.window.showWarningMessage("Whereat: This is only the start of the file.");
      return answer.results[0]?.text;
    },
  });
}
