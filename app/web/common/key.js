// The API key: asking for it, and keeping it.

import { el, form, openDialog, problemNote } from "./dom.js";

const ITEM = "segfold-key";
let asking;

export function storedKey() {
  return sessionStorage.getItem(ITEM) ?? localStorage.getItem(ITEM);
}

export function forgetKey() {
  sessionStorage.removeItem(ITEM);
  localStorage.removeItem(ITEM);
}

/** Resolves once there is another key to try. Requests that were refused together share one dialog. */
export async function replaceKey(refused, reason) {
  if (storedKey() !== refused) return;
  forgetKey();
  asking ??= ask(refused && reason).finally(() => (asking = null));
  await asking;
}

function ask(reason) {
  const key = el("input", { type: "password", required: true, pattern: "\\s*[!-~]+\\s*", autocomplete: "off" });
  key.title = "A key has no spaces or accents.";
  const remember = el("input", { type: "checkbox" });
  return new Promise((resolve) => {
    const keep = () => {
      (remember.checked ? localStorage : sessionStorage).setItem(ITEM, key.value.trim());
      dialog.close();
      resolve();
    };
    const dialog = openDialog(
      "This server needs a key",
      el(
        "p.muted",
        "Ask whoever runs it for your project's key. They make one with ",
        el("code", "segfold keys create"),
        ".",
      ),
      reason && problemNote(new Error(reason)),
      form(
        keep,
        el("label.field", el("span", "API key"), key),
        el("label.inline", remember, "Remember it on this computer"),
        el("div.actions", el("button.primary", "Continue")),
      ),
    );
    // Nothing works without a key, so Escape leaves the dialog open.
    dialog.onclose = () => (storedKey() ? dialog.remove() : dialog.showModal());
  });
}
