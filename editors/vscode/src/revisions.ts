/** Files of other revisions, as read-only documents. */
import * as vscode from "vscode";
import type { Hit } from "./protocol";
import type { Server } from "./server";

const SCHEME = "whereat";

export function revisionUri(hit: Hit, branch: string, commit: string): vscode.Uri {
  const query = JSON.stringify({ root: hit.root, path: hit.path, branch: commit });
  return vscode.Uri.from({ scheme: SCHEME, path: `/${branch}/${hit.path}`, query });
}

export function provideRevisions(server: Server): vscode.Disposable {
  return vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    async provideTextDocumentContent(uri, token) {
      const answer = await server.request("get", JSON.parse(uri.query) as object, token);
      if (answer.truncated) void vscode.window.showWarningMessage("Whereat: This is only the start of the file.");
      return answer.results[0]?.text;
    },
  });
}
