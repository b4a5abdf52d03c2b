/** Runs the language server, and sends it our own requests. */
import * as vscode from "vscode";
import { LanguageClient, type Middleware } from "vscode-languageclient/node";
import { findProgram, missingProgram } from "./program";
import type { Answers, Status } from "./protocol";
import { Yielding } from "./yielding";

const HINT_MS = 5000;

/** VS Code passes on only the first word that is typed, and drops the hits that lack the others. */
const provideWorkspaceSymbols: Middleware["provideWorkspaceSymbols"] = (query, token, next) => {
  if (/^\?[^-]*$/.test(query)) {
    vscode.window.setStatusBarMessage("$(info) Join the words with hyphens: ?where-is-the-cache", HINT_MS);
  }
  return next(query, token);
};

export class Server {
  private readonly statuses = new vscode.EventEmitter<Status>();
  readonly onStatus = this.statuses.event;
  private readonly output = vscode.window.createOutputChannel("Whereat", { log: true });
  private readonly yielding = new Yielding();
  private started: Promise<LanguageClient> | undefined;

  /** Start the server, in place of the one that runs. Requests wait for it. */
  restart(): Promise<LanguageClient> {
    this.started = this.stop().then(() => this.launch());
    return this.started;
  }

  async stop(): Promise<void> {
    await this.started?.then((client) => client.dispose()).catch(() => undefined);
  }

  async request<Method extends keyof Answers>(
    method: Method,
    params: object,
    token = new vscode.CancellationTokenSource().token,
  ): Promise<Answers[Method]> {
    // The user may have installed the program since it was found missing.
    const client = (await this.started?.catch(() => undefined)) ?? (await this.restart());
    return client.sendRequest(`whereat/${method}`, params, token);
  }

  private async launch(): Promise<LanguageClient> {
    const command = findProgram();
    if (!command) throw new Error(missingProgram());
    const client = new LanguageClient(
      "whereat",
      "Whereat",
      { command, args: ["lsp"] },
      {
        documentSelector: [{ scheme: "file" }],
        outputChannel: this.output,
        initializationOptions: () => this.yielding.options(),
        middleware: { ...this.yielding.middleware, provideWorkspaceSymbols },
      },
    );
    client.registerFeature({
      // Our status bar item shows the progress, and the standard one would be its twin.
      fillClientCapabilities: (capabilities) => delete capabilities.window?.workDoneProgress,
      initialize: () => this.yielding.govern(client),
      getState: () => ({ kind: "static" }),
      clear: () => this.yielding.govern(undefined),
    });
    client.onNotification("whereat/didChangeStatus", (status: Status) => this.statuses.fire(status));
    await client.start();
    return client;
  }
}
