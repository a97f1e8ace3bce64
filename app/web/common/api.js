// Requests to the server, with the key. A refusal is thrown as an Error that has the problem document's members.

import { KINDS } from "./kinds.js";
import { queryString } from "./router.js";
import { replaceKey, storedKey } from "./key.js";

const fixedAnswers = new Map();

export async function get(path, query = {}, signal) {
  return jsonOf(await request("GET", path + queryString(query), { signal }));
}

/** For what does not change while the server runs. */
export function getOnce(path) {
  if (!fixedAnswers.has(path)) {
    fixedAnswers.set(path, get(path));
    fixedAnswers.get(path).catch(() => fixedAnswers.delete(path));
  }
  return fixedAnswers.get(path);
}

/** Fields are text, files or lists of text. */
export async function post(path, fields = {}, settings = {}) {
  const body = new FormData();
  for (const [name, values] of Object.entries(fields)) {
    for (const value of [values ?? []].flat()) body.append(name, value);
  }
  return jsonOf(await request("POST", path, { body, ...settings }));
}

export function submitJob(kind, fields, settings) {
  return post(KINDS[kind].path, fields, settings);
}

/** A plain link could not carry the key. */
export async function getFile(path, query = {}, signal) {
  const answer = await request("GET", path + queryString(query), { signal });
  const [, name] = answer.getResponseHeader("Content-Disposition").match(/.*filename(?:\*=UTF-8''|=")([^"]+)/);
  return new File([answer.response], decodeURIComponent(name), { type: answer.getResponseHeader("Content-Type") });
}

export async function request(method, url, settings = {}) {
  for (;;) {
    const key = storedKey();
    const answer = await exchange(method, url, key, settings);
    if (answer.status < 400) return answer;
    const isOurs = answer.getResponseHeader("Content-Type")?.includes("problem+json");
    const problem = isOurs ? jsonOf(answer) : { detail: `The server answered ${answer.status} ${answer.statusText}.` };
    if (problem.status !== 401) throw Object.assign(new Error(problem.detail), problem);
    await replaceKey(key, problem.detail);
  }
}

/** XMLHttpRequest, since fetch does not report an upload's progress. */
function exchange(method, url, key, { body, signal, onProgress }) {
  signal?.throwIfAborted();
  const xhr = new XMLHttpRequest();
  const abort = () => xhr.abort();
  return new Promise((resolve, reject) => {
    xhr.open(method, url);
    xhr.responseType = "arraybuffer";
    if (key) xhr.setRequestHeader("Authorization", `Bearer ${key}`);
    if (onProgress) xhr.upload.onprogress = (event) => onProgress(event.loaded / event.total);
    xhr.onload = () => resolve(xhr);
    xhr.onabort = () => reject(signal?.reason ?? new DOMException("The page was left.", "AbortError"));
    xhr.onerror = () => {
      const orElse = onProgress ? ", or the file has changed since it was chosen" : "";
      reject(new Error(`The server cannot be reached${orElse}.`));
    };
    signal?.addEventListener("abort", abort);
    xhr.send(body);
  }).finally(() => signal?.removeEventListener("abort", abort));
}

function jsonOf(answer) {
  return JSON.parse(new TextDecoder().decode(answer.response));
}
