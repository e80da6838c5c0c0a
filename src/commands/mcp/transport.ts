import { isSpecType, type JSONRPCMessage, ProtocolErrorCode, type Transport } from "@modelcontextprotocol/server";
import { asObject, parseJson } from "../../core/json.js";
import { print } from "../../terminal/stdio.js";

const MAX_LINE_CHARS = 10 * 2 ** 20;

/** One message to a line. The SDK's own transport drops a malformed request unanswered, and closes on a long one. */
export class LineTransport implements Transport {
  onmessage?: (message: JSONRPCMessage) => void;
  onerror?: (error: Error) => void;
  onclose?: () => void;

  /** Undefined once the line has grown too long. */
  #line: string | undefined = "";

  async start(): Promise<void> {
    process.stdin.setEncoding("utf8");
    process.stdin.on("error", (error) => this.onerror?.(error));
    process.stdin.on("end", () => this.#endLine());
    process.stdin.on("data", (chunk: string) => {
      for (const [index, piece] of chunk.split("\n").entries()) {
        if (index > 0) this.#endLine();
        const fits = this.#line !== undefined && this.#line.length + piece.length <= MAX_LINE_CHARS;
        this.#line = fits ? this.#line + piece : undefined;
      }
    });
  }

  async send(message: object): Promise<void> {
    print(`${JSON.stringify(message)}\n`);
  }

  async close(): Promise<void> {
    process.stdin.destroy();
    this.onclose?.();
  }

  #endLine(): void {
    const line = this.#line?.trim();
    this.#line = "";
    if (line === undefined) this.#refuse(null, ProtocolErrorCode.InvalidRequest, "The message is longer than 10 MiB.");
    else if (line !== "") this.#receive(parseJson(line));
  }

  #receive(data: unknown): void {
    const { id, method, result, error } = asObject(data);
    if (isSpecType.JSONRPCMessage(data)) this.onmessage?.(data);
    else if (data === undefined) this.#refuse(null, ProtocolErrorCode.ParseError, "The line is not JSON.");
    // To answer a reply could start an endless exchange of errors.
    else if (method === undefined && (result ?? error)) this.onerror?.(new Error("a malformed reply was ignored"));
    else this.#refuse(id, ProtocolErrorCode.InvalidRequest, "The message is not a JSON-RPC 2.0 request.");
  }

  #refuse(id: unknown, code: ProtocolErrorCode, message: string): void {
    const knownId = typeof id === "string" || typeof id === "number" ? id : null;
    void this.send({ jsonrpc: "2.0", id: knownId, error: { code, message } });
  }
}
