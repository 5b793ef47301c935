// What the page's three components share: calls to the server, routes, dialogs and notices.

const POLL_MILLISECONDS = 250;
const MARGIN = 40; // pixels kept around what is scrolled into view
export const phone = matchMedia("(width < 900px)");

export function say(name, values = {}) {
  const words = JSON.parse(document.querySelector("#bar [data-words]")?.dataset.words ?? "{}");
  return (words[name] ?? "The server cannot be reached.").replace(/\{(\w+)\}/g, (_, field) => values[field]);
}

export function notify(message, failed = false) {
  const notice = Object.assign(document.createElement("div"), { textContent: message, popover: "manual" });
  notice.className = failed ? "notice failed" : "notice";
  notice.role = failed ? "alert" : "status";
  document.querySelector("#app .notice")?.remove();
  (document.querySelector("#app dialog:modal") ?? document.querySelector("#app")).append(notice);
  notice.showPopover();
  notice.onclick = () => notice.remove();
  setTimeout(() => notice.remove(), failed ? 9000 : 2500);
}

export function build(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return template.content;
}

// The address holds the route, as #view?name=value, so that reloading and the back button work.
export function route() {
  const [view, query] = location.hash.slice(1).split("?");
  return { view: view || "chat", ...Object.fromEntries(new URLSearchParams(query)) };
}

export function address({ view, ...fields }) {
  const query = new URLSearchParams(Object.entries(fields).filter(([, value]) => value != null && value !== ""));
  return `${location.pathname}${location.search}#${view}${query.size ? `?${query}` : ""}`;
}

export class Component {
  #latest = {};

  constructor(element, server) {
    this.element = element;
    this.server = server;
  }

  find(selector) {
    return this.element.querySelector(selector);
  }

  // Resolves to the event's reply, or to null once the user has been told what went wrong.
  // While a long event runs, `onProgress` is given what it reports.
  async call(event, fields = {}, onProgress = null) {
    const ticket = onProgress ? { ticket: String(Math.random()) } : {};
    let running = true;
    const poll = async () => {
      const text = running && (await this.server.progress(ticket))?.text;
      if (running && text) onProgress(text);
      if (running) setTimeout(poll, POLL_MILLISECONDS);
    };
    if (onProgress) setTimeout(poll, POLL_MILLISECONDS);
    const reply = await this.server[event]({ ...fields, ...ticket }).catch(() => null);
    running = false;
    if (reply && !reply.error) return reply;
    notify(reply?.error ?? say("unreachable"), true);
    return null;
  }

  // As `call`, but a reply is dropped if a later call on the same lane has overtaken it.
  async latest(lane, event, fields) {
    const turn = this.overtake(lane);
    const reply = await this.call(event, fields);
    return this.#latest[lane] === turn ? reply : null;
  }

  overtake(lane) {
    return (this.#latest[lane] = {});
  }

  // Puts each of the reply's parts in the element of that data-part.
  fill(parts) {
    for (const [name, html] of Object.entries(parts)) {
      const part = this.find(`[data-part="${name}"]`);
      if (!part) continue;
      const focused = part.contains(document.activeElement) ? document.activeElement.dataset : {};
      part.innerHTML = html;
      part.querySelector(`[data-do="${focused.do}"], [data-change="${focused.change}"]`)?.focus({ preventScroll: true });
      for (const time of part.querySelectorAll("time")) {
        const style = { dateStyle: "medium", timeStyle: "short" };
        time.textContent = new Date(time.dateTime).toLocaleString(document.documentElement.lang, style);
      }
    }
  }

  // Runs the action that an element names: data-do on a click, data-submit, data-input or data-change.
  act(actions) {
    for (const [type, field] of [["click", "do"], ["submit", "submit"], ["input", "input"], ["change", "change"]]) {
      this.element.addEventListener(type, async (event) => {
        const target = event.target.closest(`[data-${field}]`);
        const action = actions[target?.dataset[field]];
        if (!action) return;
        if (type === "submit") event.preventDefault();
        if (target.dataset.confirm && !(await confirmed(target))) return;
        const { do: _, submit, input, change, confirm, close, ...fields } = target.dataset;
        action(type === "submit" ? { ...fields, ...Object.fromEntries(new FormData(target)) } : fields, target, event);
      });
    }
  }

  // Shows a dialog until it is closed. Its buttons with data-close, and a click beside it, close it.
  dialog(html) {
    const dialog = build(html).firstElementChild;
    this.element.append(dialog);
    return show(dialog);
  }
}

function show(dialog) {
  dialog.addEventListener("mousedown", ({ target }) => target === dialog && dialog.close());
  dialog.addEventListener("click", ({ target }) => {
    const button = target.closest("[data-close]");
    if (button) dialog.close(button.dataset.close);
  });
  dialog.addEventListener("close", () => dialog.remove());
  dialog.showModal();
  return dialog;
}

function confirmed(button) {
  const dialog = document.querySelector("#bar template").content.firstElementChild.cloneNode(true);
  dialog.querySelector("p").textContent = button.dataset.confirm;
  dialog.querySelector(".danger").textContent = button.ariaLabel ?? button.textContent;
  document.querySelector("#app").append(dialog);
  return new Promise((resolve) => show(dialog).addEventListener("close", () => resolve(dialog.returnValue === "yes")));
}

export function debounced(action, milliseconds = 150) {
  let timer;
  return (...values) => {
    clearTimeout(timer);
    timer = setTimeout(() => action(...values), milliseconds);
  };
}

// Scrolls `pane`, and nothing around it, unless `target` is already in view.
export function reveal(pane, target) {
  if (!pane || !target) return;
  const [frame, box] = [pane.getBoundingClientRect(), target.getBoundingClientRect()];
  if (box.top < frame.top || box.bottom > frame.bottom - MARGIN) {
    pane.scrollTop += box.top - frame.top - Math.max(MARGIN, (frame.height - box.height) / 2.5);
  }
  if (box.left < frame.left || box.right > frame.right) pane.scrollLeft += box.left - frame.left - MARGIN;
}
