// The card's side of the MCP Apps protocol: JSON-RPC with the host, through postMessage.

const METHOD_NOT_FOUND = -32601;

class Host {
  #pending = new Map();
  #lastId = 0;
  #listeners;

  /** `listeners` maps the method of a notification to the function that takes its params. */
  constructor(listeners) {
    this.#listeners = new Map(Object.entries(listeners));
    addEventListener("message", ({ source, data }) => {
      if (source === parent && data?.jsonrpc === "2.0") this.#receive(data);
    });
  }

  request(method, params) {
    const id = ++this.#lastId;
    this.#send({ id, method, params });
    return new Promise((resolve, reject) => this.#pending.set(id, { resolve, reject }));
  }

  notify(method, params = {}) {
    this.#send({ method, params });
  }

  #send(message) {
    parent.postMessage({ jsonrpc: "2.0", ...message }, "*");
  }

  #receive({ id, method, params, result, error }) {
    if (method === undefined) {
      const waiting = this.#pending.get(id);
      this.#pending.delete(id);
      if (error) waiting?.reject(new Error(error.message));
      else waiting?.resolve(result);
    } else if (id === undefined) {
      this.#listeners.get(method)?.(params ?? {});
    } else if (method === "ping" || method === "ui/resource-teardown") {
      this.#send({ id, result: {} });
    } else {
      this.#send({ id, error: { code: METHOD_NOT_FOUND, message: `No method ${method}` } });
    }
  }
}
