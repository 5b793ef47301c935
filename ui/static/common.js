// What the page's three components share: calls to the server, routes, dialogs and notices.
import { checkSession } from "./session.js";

const POLL_MILLISECONDS = 250;
const YEAR_SECONDS = 365 * 24 * 60 * 60;
const MARGIN = 40; // pixels kept around what is scrolled into view
// The attribute that names an element's action, for each kind of browser event.
const TRIGGERS = { click: "do", submit: "submit", input: "input", change: "change" };
export const phone = matchMedia("(width < 900px)");

/** @type {(name: string, value: string) => void} */
export function setCookie(name, value) {
  // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API exists only over HTTPS
  document.cookie = `${name}=${value}; path=/; max-age=${YEAR_SECONDS}; samesite=lax`;
}
setCookie("doc2dial_zone", Intl.DateTimeFormat().resolvedOptions().timeZone);

/** @type {(name: string, values?: object) => string} */
export function say(name, values = {}) {
  const words = JSON.parse(document.querySelector("#bar [data-words]")?.dataset.words ?? "{}");
  return (words[name] ?? "The server cannot be reached.").replace(/\{(\w+)\}/g, (_, field) => values[field]);
}

/** @param {string} message */
export function notify(message, failed = false) {
  const notice = Object.assign(document.createElement("div"), { textContent: message, popover: "manual" });
  notice.className = failed ? "notice failed" : "notice";
  notice.role = failed ? "alert" : "status";
  document.querySelector("#app .notice")?.remove();
  (document.querySelector("#app dialog:modal") ?? document.querySelector("#app"))?.append(notice);
  if (!notice.isConnected) return;
  notice.showPopover();
  notice.onclick = () => notice.remove();
  setTimeout(() => notice.remove(), failed ? 9000 : 2500);
}

/** @param {string} html */
export function build(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return template.content;
}

/**
 * Copies the element in the template that is a child of `parent`.
 * @param {HTMLElement} parent
 */
export function fromTemplate(parent) {
  const template = /** @type {HTMLTemplateElement} */ (parent.querySelector(":scope > template"));
  return /** @type {HTMLElement} */ (template.content.firstElementChild.cloneNode(true));
}

/**
 * The address holds the route, as #view?name=value, so that reloading and the back button work.
 * @returns {Fields}
 */
export function route() {
  const [view, query] = location.hash.slice(1).split("?");
  return { ...Object.fromEntries(new URLSearchParams(query)), view: view || "chat" };
}

/** @param {Fields} route */
export function address({ view, ...fields }) {
  const query = new URLSearchParams(Object.entries(fields).filter(([, value]) => value != null && value !== ""));
  return `${location.pathname}${location.search}#${view}${query.size ? `?${query}` : ""}`;
}

export class Component {
  #latest = {};

  /**
   * @param {HTMLElement} element
   * @param {Server} server
   */
  constructor(element, server) {
    this.element = element;
    this.server = server;
  }

  /** @param {string} selector */
  find(selector) {
    return this.element.querySelector(selector);
  }

  /**
   * Resolves to the event's reply, or to null once the user has been told what went wrong.
   * @param {string} event
   * @param {(text: string) => void} [onProgress] is given what a long event reports while it runs
   */
  async call(event, fields = {}, onProgress = null) {
    const ticket = onProgress ? { ticket: String(Math.random()) } : {};
    let running = true;
    const poll = async () => {
      const text = running && (await this.server.progress(ticket))?.text;
      if (running && text) onProgress(text);
      if (running) setTimeout(poll, POLL_MILLISECONDS);
    };
    if (onProgress) setTimeout(poll, POLL_MILLISECONDS);
    /** @type {Reply} */
    const reply = await this.server[event]({ ...fields, ...ticket }).catch(() => null);
    running = false;
    if (reply && !reply.error) return reply;
    await checkSession();
    notify(reply?.error ?? say("unreachable"), true);
    return null;
  }

  /**
   * As `call`, but a reply is dropped if a later call on the same lane has overtaken it.
   * @type {(lane: string, event: string, fields: object) => Promise<Reply>}
   */
  async latest(lane, event, fields) {
    const mine = this.overtake(lane);
    const reply = await this.call(event, fields);
    return this.#latest[lane] === mine ? reply : null;
  }

  /** @param {string} lane */
  overtake(lane) {
    this.#latest[lane] = {};
    return this.#latest[lane];
  }

  /**
   * As `call`, while the button or form `target` shows that it is busy and ignores further clicks.
   * @type {(target: HTMLElement, event: string, fields: object, onProgress?: (text: string) => void) => Promise<Reply>}
   */
  async busy(target, event, fields, onProgress) {
    if (target.ariaBusy === "true") return null;
    target.ariaBusy = "true";
    const reply = await this.call(event, fields, onProgress);
    target.ariaBusy = "false";
    return reply;
  }

  /**
   * Puts each of a reply's parts in the element of that data-part.
   * @param {Fields} parts
   */
  fill(parts) {
    for (const [name, html] of Object.entries(parts)) {
      const part = this.find(`[data-part="${name}"]`);
      if (!part) continue;
      const { id, dataset } = part.querySelector(":focus") ?? {};
      part.innerHTML = html;
      const same = id ? `#${id}` : `[data-do="${dataset?.do}"], [data-change="${dataset?.change}"]`;
      part.querySelector(same)?.focus({ preventScroll: true });
      for (const time of part.querySelectorAll("time")) {
        const language = document.documentElement.lang;
        time.textContent = new Date(time.dateTime).toLocaleString(language, {
          dateStyle: "medium",
          timeStyle: "short",
        });
      }
    }
  }

  /**
   * Runs the action that an element names in data-do (on a click), data-submit, data-input or data-change.
   * The action is given the element's other data attributes, with a form's fields or a control's `value`.
   * @param {Record<string, Action>} actions
   */
  act(actions) {
    for (const [type, trigger] of Object.entries(TRIGGERS)) {
      this.element.addEventListener(type, async (event) => {
        const target = targetOf(event).closest(`[data-${trigger}]`);
        const action = actions[target?.dataset[trigger]];
        if (!action) return;
        if (type === "submit") event.preventDefault();
        if (target.dataset.confirm && !(await confirmed(target))) return;
        action(fieldsOf(target), target);
      });
    }
  }

  /**
   * Calls an event, and shows the dialog that it returns.
   * @param {string} event
   */
  async pop(event, fields = {}) {
    const reply = await this.call(event, fields);
    if (reply && !this.find("dialog[open]")) this.dialog(reply);
  }

  /** @param {Reply} reply */
  dialog(reply) {
    show(this.element.appendChild(build(reply.dialog).querySelector("dialog")));
    this.fill(reply.parts ?? {});
  }

  closeDialog() {
    this.element.querySelector("dialog")?.close();
  }
}

/** @param {Event} event */
export const targetOf = (event) => /** @type {HTMLElement} */ (event.target);

/**
 * A form's field whose name ends in [] becomes a list.
 * @param {HTMLElement} target
 */
function fieldsOf(target) {
  const { do: _, submit, input, change, confirm, close, ...data } = target.dataset;
  /** @type {Reply} */
  const fields = data;
  if (target instanceof HTMLInputElement || target instanceof HTMLSelectElement) fields.value = target.value;
  const form = new FormData(target instanceof HTMLFormElement ? target : undefined);
  for (const name of form.keys())
    fields[name.replace("[]", "")] = name.endsWith("[]") ? form.getAll(name) : form.get(name);
  return fields;
}

/**
 * Shows a dialog until it is closed. Its buttons with data-close, and a click beside it, close it.
 * @param {HTMLDialogElement} dialog
 */
function show(dialog) {
  dialog.addEventListener("mousedown", ({ target }) => target === dialog && dialog.close());
  dialog.addEventListener("click", (event) => {
    const button = targetOf(event).closest("[data-close]");
    if (button) dialog.close(button.dataset.close);
  });
  dialog.addEventListener("close", () => dialog.remove());
  dialog.showModal();
}

/** @param {HTMLElement} button */
function confirmed(button) {
  const dialog = /** @type {HTMLDialogElement} */ (fromTemplate(document.querySelector("#bar .bar")));
  dialog.querySelector("p").textContent = button.dataset.confirm;
  dialog.querySelector(".danger").textContent = button.ariaLabel ?? button.textContent;
  show(document.querySelector("#app").appendChild(dialog));
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes")));
}

/** @type {<Values extends unknown[]>(action: (...values: Values) => unknown, milliseconds?: number) => (...values: Values) => void} */
export function debounced(action, milliseconds = 150) {
  let timer;
  return (...values) => {
    clearTimeout(timer);
    timer = setTimeout(() => action(...values), milliseconds);
  };
}

/**
 * Scrolls `pane`, and nothing around it, unless `target` is already in view.
 * @type {(pane: Element, target: Element) => void}
 */
export function reveal(pane, target) {
  if (!pane || !target) return;
  const frame = pane.getBoundingClientRect();
  const box = target.getBoundingClientRect();
  if (box.top < frame.top || box.bottom > frame.bottom - MARGIN) {
    pane.scrollTop += box.top - frame.top - Math.max(MARGIN, (frame.height - box.height) / 2.5);
  }
  if (box.left < frame.left || box.right > frame.right) pane.scrollLeft += box.left - frame.left - MARGIN;
}

/**
 * navigator.clipboard exists only on loopback and over HTTPS, and a desk's server is often neither.
 * @param {Fields} fields the `text` to copy, and the `notice` that says so
 */
export function copy({ text, notice }) {
  const put = (/** @type {ClipboardEvent} */ event) => {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", put, { once: true });
  if (document.execCommand("copy")) notify(notice);
}
