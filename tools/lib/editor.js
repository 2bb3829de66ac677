/** As much of an editor as it takes to time the language server. */

import { spawn } from 'node:child_process';
import { pathToFileURL } from 'node:url';

export class Editor {
  #received = Buffer.alloc(0);
  #version = 0;
  /** @type {((message: any) => void) | undefined} */
  #waiting;

  /** @param {string} binary @returns {Promise<Editor>} */
  static async start(binary) {
    const editor = new Editor(spawn(binary, ['lsp'], { stdio: ['pipe', 'pipe', 'ignore'] }));
    await editor.#exchange({ id: 1, method: 'initialize', params: { capabilities: {} } });
    editor.#send({ method: 'initialized', params: {} });
    return editor;
  }

  /** @param {import('node:child_process').ChildProcess} server */
  constructor(server) {
    this.server = server;
    server.stdout.on('data', (chunk) => {
      this.#received = Buffer.concat([this.#received, chunk]);
      const header = /^Content-Length: (\d+)\r\n\r\n/.exec(this.#received.toString('latin1', 0, 64));
      const end = header ? header[0].length + Number(header[1]) : Infinity;
      if (this.#received.length < end) return;
      this.#waiting?.(JSON.parse(this.#received.toString('utf8', header[0].length, end)));
      this.#received = this.#received.subarray(end);
    });
  }

  #send(message) {
    const body = JSON.stringify({ jsonrpc: '2.0', ...message });
    this.server.stdin.write(`Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
  }

  /** Sends a message, and gives the next one that arrives. */
  #exchange(message) {
    this.#send(message);
    return new Promise((answered) => (this.#waiting = answered));
  }

  /** @param {string} file @param {string} text */
  open(file, text) {
    return this.#exchange({ method: 'textDocument/didOpen', params: { textDocument: { uri: pathToFileURL(file), version: 0, text } } });
  }

  /** @param {string} file @param {string} text */
  change(file, text) {
    const params = { textDocument: { uri: pathToFileURL(file), version: ++this.#version }, contentChanges: [{ text }] };
    return this.#exchange({ method: 'textDocument/didChange', params });
  }

  stop() {
    this.server.kill();
  }
}
