/** The language server's own requests and notifications, as far as the extension reads them. */
import type { Range } from "vscode-languageclient/node";

/** Of `whereat://COMMIT/PATH`, a file of another revision. */
export const REVISION_SCHEME = "whereat";

export interface Hit {
  /** The path and line, after the folder if the workspace has several. */
  where: string;
  line: number;
  text: string;
  uri: string;
  range: Range;
  title: string;
  kind?: string;
  note?: string;
}

export interface Answer<Result = Hit> {
  results: Result[];
  truncated: boolean;
  /** Sentences that say where the answer is short. */
  gaps: string[];
  /** With `trust_watcher`: only the files of the hits were checked. */
  unchecked?: boolean;
}

export interface Branch {
  name: string;
  commit: string;
  remote: boolean;
  current: boolean;
}

/** One half of a diff. */
export interface Side {
  label: string;
  text: string;
}

export interface Commit {
  commit: string;
  subject: string;
  byline: string;
  change: string;
  old: Side;
  new: Side;
}

export interface Status {
  root: string;
  uri: string;
  branch: string | null;
  commit: string | null;
  files: number | null;
  activity: { title: string; percentage: number } | null;
  error: string | null;
}

/** What each `whereat/*` request answers with. */
export interface Answers {
  search: Answer;
  references: Answer;
  get: Answer;
  branchImpact: Answer;
  branches: Answer<Branch>;
  history: Answer<Commit> & { targets: string[] };
}

/** Capabilities that are turned off, by language id or `*`. */
export type Disabled = Partial<Record<string, string[]>>;
