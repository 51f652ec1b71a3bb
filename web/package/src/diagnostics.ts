/** A range of source text. Lines and columns count from 1, and the end is what follows it. */
export interface Place {
  file: string;
  line: number;
  column: number;
  end_line: number;
  end_column: number;
  message: string;
}

/** One error or warning, as `--message-format json` writes it. */
export interface Diagnostic {
  severity: "error" | "warning" | "info";
  code: string;
  message: string;
  primary: Place | null;
  secondary: Place[];
  notes: string[];
  help: string | null;
}

/** A shader was refused, or could not be run. Its message is what the command prints. */
export class ShaderError extends Error {
  override name = "ShaderError";

  constructor(
    report: string,
    readonly diagnostics: Diagnostic[],
  ) {
    super(report);
  }
}
