/** Runs the language server, and sends it our own requests. */
import * as vscode from "vscode";
import { LanguageClient, type Middleware, State } from "vscode-languageclient/node";
import { symbolsThatOthersLack } from "./others";
import { checkedProgram, settings } from "./program";
import { type Answers, REVISION_SCHEME, type Status } from "./protocol";
import { asMessage } from "./text";
import { Yielding } from "./yielding";

const HINT_MS = 5000;
const STOPPED = "Whereat: The language server has stopped. Click to start it again.";

/** VS Code passes on only the first word that is typed, and drops the hits that lack the others. */
const provideWorkspaceSymbols: Middleware["provideWorkspaceSymbols"] = (query, token, next) => {
  if (/^\?[^-]*$/.test(query)) {
    vscode.window.setStatusBarMessage("$(info) Join the words with hyphens: ?where-is-the-cache", HINT_MS);
  }
  const mayBeDoubled = !query.startsWith("?") && settings().get("yieldToOtherServers");
  return mayBeDoubled ? symbolsThatOthersLack(query, token, next) : next(query, token);
};

export class Server {
  private readonly statuses = new vscode.EventEmitter<Status>();
  readonly onStatus = this.statuses.event;
  private readonly problems = new vscode.EventEmitter<string | undefined>();
  /** Tells why no server runs, and `undefined` once one does. */
  readonly onProblem = this.problems.event;
  private readonly output = vscode.window.createOutputChannel("Whereat", { log: true });
  private readonly yielding = new Yielding();
  private started: Promise<LanguageClient> | undefined;

  /** Start the server, in place of the one that runs. Requests wait for it. */
  restart(): Promise<LanguageClient> {
    this.started = this.stop().then(() => this.launch());
    this.started.catch((error: unknown) => this.problems.fire(asMessage(error)));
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
    const command = await checkedProgram();
    const didOpen: Middleware["didOpen"] = async (document, next) => {
      await next(document);
      // The server takes a text that differs from its file for an unsaved edit, but git may have deleted the file.
      if (document.isDirty) return;
      await client.sendNotification("textDocument/didSave", { textDocument: { uri: document.uri.toString() } });
    };
    const client: LanguageClient = new LanguageClient(
      "whereat",
      "Whereat",
      { command, args: ["lsp"] },
      {
        documentSelector: [{ scheme: "file" }, { scheme: REVISION_SCHEME }],
        outputChannel: this.output,
        initializationOptions: () => this.yielding.options(),
        middleware: { ...this.yielding.middleware, provideWorkspaceSymbols, didOpen },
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
    client.onDidChangeState(({ newState }) => {
      if (newState === State.Running) this.problems.fire(undefined);
      if (newState === State.Stopped) this.problems.fire(STOPPED);
    });
    await client.start();
    return client;
  }
}
