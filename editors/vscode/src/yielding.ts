/**
 * Keeps whereat out of the way of a language's own server.
 *
 * VS Code does not tell who provides what. So a language counts as served once an outline of one of its
 * documents has a symbol that is not ours. Until then, as in a file that only re-exports, a name is left to whoever
 * else can say where it is defined. No other server can read another revision, so there only the outline is left.
 */
import * as vscode from "vscode";
import type { DocumentSelector, LanguageClient, Middleware } from "vscode-languageclient/node";
import { isAskingOthers, othersDefine } from "./others";
import { settings } from "./program";
import { type Disabled, REVISION_SCHEME } from "./protocol";

// A zero-width space: the detail that tells our symbols from others' in a merged outline.
const OURS = "\u200b";
const YIELDED = ["documentSymbol", "hover", "definition", "references", "implementation", "rename"] as const;
const HIERARCHIES = ["prepareCallHierarchy", "prepareTypeHierarchy"] as const;
type Method = `textDocument/${(typeof YIELDED | typeof HIERARCHIES)[number]}`;

export class Yielding {
  private client: LanguageClient | undefined;
  private listener: vscode.Disposable | undefined;
  private readonly served = new Set<string>();
  /** The languages that others give an outline of on another revision too. */
  private readonly outlined = new Set<string>();

  readonly middleware: Middleware = {
    provideDocumentSymbols: async (document, token, next) => {
      const symbols = await next(document, token);
      for (const symbol of symbols ?? []) Object.assign(symbol, { detail: OURS });
      // Not awaited: the outline that it reads is the one that waits for this answer.
      void this.isServed(document);
      return symbols;
    },
    provideHover: (document, at, token, next) => this.unlessServed(document, at, () => next(document, at, token)),
    provideDefinition: (document, at, token, next) =>
      isAskingOthers(document, at) ? null : this.unlessServed(document, at, () => next(document, at, token)),
    provideImplementation: (document, at, token, next) =>
      this.unlessServed(document, at, () => next(document, at, token)),
    provideReferences: (document, at, context, token, next) =>
      this.unlessServed(document, at, () => next(document, at, context, token)),
    prepareRename: (document, at, token, next) => this.unlessServed(document, at, () => next(document, at, token)),
    provideRenameEdits: (document, at, name, token, next) =>
      this.unlessServed(document, at, () => next(document, at, name, token)),
  };

  /** The server's options: what the user turned off, and what other servers provide. */
  options(): { disable: Disabled; referenceLimit: number | undefined } {
    const disable = { ...settings().get<Disabled>("disable") };
    for (const language of settings().get("yieldToOtherServers") ? this.served : []) {
      disable[language] = [...(disable[language] ?? []), ...YIELDED];
    }
    return { disable, referenceLimit: settings().get("referenceLimit") };
  }

  /** Take charge of the providers of a client that has just started, or of none. */
  govern(client: LanguageClient | undefined): void {
    this.client = client;
    this.listener?.dispose();
    if (!client) return;
    this.listener = vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("whereat")) void this.apply();
    });
    void this.apply();
  }

  private async unlessServed<T>(
    document: vscode.TextDocument,
    at: vscode.Position,
    ask: () => vscode.ProviderResult<T>,
  ): Promise<T | null | undefined> {
    if (!settings().get("yieldToOtherServers") || document.uri.scheme === REVISION_SCHEME) return ask();
    return (await this.isServed(document)) || (await othersDefine(document, at)) ? null : ask();
  }

  private async isServed(document: vscode.TextDocument): Promise<boolean> {
    if (!settings().get("yieldToOtherServers")) return false;
    const served = document.uri.scheme === REVISION_SCHEME ? this.outlined : this.served;
    if (!served.has(document.languageId)) {
      const outline = await vscode.commands
        .executeCommand<vscode.DocumentSymbol[] | undefined>("vscode.executeDocumentSymbolProvider", document.uri)
        .then(undefined, () => undefined);
      if (!outline?.some((symbol) => symbol.detail !== OURS)) return false;
      served.add(document.languageId);
      void this.apply();
    }
    return true;
  }

  private async apply(): Promise<void> {
    const languages = await vscode.languages.getLanguages();
    const options = this.options();
    await this.client?.sendNotification("workspace/didChangeConfiguration", { settings: { whereat: options } });
    // Registering anew also makes VS Code drop the outline that it has from us.
    for (const capability of YIELDED) {
      const allowedBy = (disable?: Disabled) =>
        languages.filter((language) => !["*", language].some((key) => disable?.[key]?.includes(capability)));
      const onRevisions = allowedBy(settings().get<Disabled>("disable")).filter(
        (language) => capability !== "rename" && !(capability === "documentSymbol" && this.outlined.has(language)),
      );
      this.register(`textDocument/${capability}`, [
        ...allowedBy(options.disable).map((language) => ({ scheme: "file", language })),
        ...onRevisions.map((language) => ({ scheme: REVISION_SCHEME, language })),
      ]);
    }
    // VS Code asks one provider alone for a hierarchy, and prefers any that names the language to a `*`.
    for (const request of HIERARCHIES) this.register(`textDocument/${request}`, [{ language: "*" }]);
  }

  private register(method: Method, documentSelector: DocumentSelector): void {
    // The features have one shape, but `getFeature` has an overload for each.
    const feature = this.client?.getFeature(method as "textDocument/hover");
    feature?.clear();
    // Only rename reads `prepareProvider`.
    const registerOptions = { documentSelector, prepareProvider: true };
    feature?.register({ id: method, registerOptions });
  }
}
