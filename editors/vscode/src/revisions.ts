/** Files of other revisions, as read-only documents. */
import * as vscode from "vscode";
import { REVISION_SCHEME } from "./protocol";
import type { Server } from "./server";

export function provideRevisions(server: Server): vscode.Disposable {
  return vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(REVISION_SCHEME, {
      async provideTextDocumentContent(uri, token) {
        const answer = await server.request("get", { textDocument: { uri: uri.toString() } }, token);
        if (answer.truncated) void vscode.window.showWarningMessage("Whereat: This is only the start of the file.");
        return answer.results[0]?.text;
      },
    }),
    // Its tab would look just like the working file's.
    vscode.window.registerFileDecorationProvider({
      provideFileDecoration: ({ scheme, authority }) =>
        scheme === REVISION_SCHEME
          ? new vscode.FileDecoration("@", `Read-only, at ${authority}`, new vscode.ThemeColor("textLink.foreground"))
          : undefined,
    }),
  );
}
