// Requests to the server.

import { emit } from "./store.js";

const PROBE_MS = 1000;

let probing = false;

/** The response, or an Error with the server's message and `status`. A Blob is sent as it is. */
export async function send(method, path, body, signal) {
  const json = body !== undefined && !(body instanceof Blob);
  const wellFormed = (_, value) => (typeof value === "string" ? value.toWellFormed() : value);
  const options = json ? { body: JSON.stringify(body, wellFormed), headers: { "Content-Type": "application/json" } } : { body };
  const response = await fetch(`/api/${path}`, { method, signal, ...options }).catch(unreachable);
  if (response.ok) return response;
  const { error, ...details } = await response.json().catch(() => ({}));
  throw Object.assign(new Error(error ?? `The server failed (${response.status}).`), details, { status: response.status });
}

function unreachable(error) {
  if (error.name === "AbortError") throw error;
  awaitServer();
  throw Object.assign(new Error("The server is not answering. Is xwsat serve running?"), { offline: true });
}

/** Tells the page when the server is back, so that each part can ask again and take its message down. */
async function awaitServer() {
  if (probing) return;
  probing = true;
  do await new Promise((resolve) => setTimeout(resolve, PROBE_MS));
  while (!(await fetch("/icon.svg", { method: "HEAD" }).catch(() => null)));
  probing = false;
  emit("online");
}

export const get = async (path, query = {}) => (await send("GET", `${path}?${new URLSearchParams(query)}`)).json();
export const post = async (path, body, signal) => (await send("POST", path, body, signal)).json();

/** Gives each event of a job to `take`. Aborting the signal kills the job, and no event follows that. */
export async function runJob(name, request, signal, take) {
  const response = await send("POST", `jobs/${name}`, request, signal);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (;;) {
    const { value, done } = await reader.read().catch(unreachable);
    signal.throwIfAborted();
    if (done) throw new Error("The solver stopped before it had finished.");
    const lines = (rest + value).split("\n");
    rest = lines.pop();
    for (const event of lines.map((line) => JSON.parse(line))) {
      signal.throwIfAborted();
      if (event.error) throw new Error(event.error);
      if (event.done) return;
      take(event);
    }
  }
}

/** For work that only its latest request matters to: each start aborts the one before. */
export class Latest {
  #controller;
  #timer;

  start(delay, work) {
    this.stop();
    const { signal } = (this.#controller = new AbortController());
    this.#timer = setTimeout(() => work(signal), delay);
  }

  stop() {
    clearTimeout(this.#timer);
    this.#controller?.abort();
  }
}
