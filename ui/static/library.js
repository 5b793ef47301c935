// The library: its lists, a document's view, and corrections.
import { Component, address, debounced, notify, route } from "./common.js";
import { Evidence } from "./evidence.js";
import { Uploads } from "./uploads.js";

const LISTS = { documents: ["search", "offset"], facts: ["search", "relations", "offset"], gaps: ["offset"] };

class Library extends Component {
  #framed;
  #detailed;
  #list = "#documents"; // where a document's back arrow leads

  start() {
    this.evidence = new Evidence(this, (place) => this.go({ view: "document", ...place }));
    const relations = () => route().relations?.split(",") ?? [];
    const filter = (fields) => this.go({ ...route(), offset: null, ...fields });
    this.act({
      search: debounced((_, input) => route().view in LISTS && filter({ search: input.value })),
      earlier: filter,
      later: filter,
      add_relation: (_, select) => filter({ relations: [...relations(), select.value].join() }),
      drop_relation: ({ relation }) => filter({ relations: relations().filter((name) => name !== relation).join() }),
      change: ({ event, ...fields }, button) => this.change(event, fields, button),
      reindex: (fields, button) => this.change("reindex", fields, button, (text) => notify(text)),
      details: () => {
        this.find(".document").classList.toggle("reading-details");
        this.evidence.reveal();
      },
      more_facts: ({ offset }) => this.details(route().key, offset),
      changes: (fields) => this.pop("changes", fields),
      form: ({ form, selects, ...fields }) => {
        const { key, section } = this.evidence.pane.dataset;
        this.pop(form, { key, section, ...fields, ...(selects === undefined ? {} : this.selection()) });
      },
      correct: ({ event, ...fields }, target) => this.correct(event, fields, target),
      undo: (fields, button) => this.correct("undo_correction", { ...this.evidence.pane.dataset, ...fields }, button),
    });
    addEventListener("hashchange", () => this.follow());
    this.follow();
  }

  go(fields) {
    history.replaceState(null, "", address(fields));
    return this.follow();
  }

  async frame() {
    const reply = await this.call("library_frame");
    if (!reply) return (this.#framed = null);
    this.element.innerHTML = reply.html;
    if (this.find(".drop")) new Uploads(this, debounced(() => route().view in LISTS && this.follow(), 300));
    return true;
  }

  async follow() {
    const { view, ...fields } = route();
    if (view === "chat" || !(await (this.#framed ??= this.frame()))) return;
    if (view === "document") return this.showDocument(fields);
    if (!(view in LISTS)) return this.go({ view: "documents" });
    const wanted = Object.entries(fields).filter(([name]) => LISTS[view].includes(name));
    const reply = await this.latest("view", view, Object.fromEntries(wanted));
    if (!reply) return;
    this.#detailed = null;
    this.#list = location.hash;
    [this.find(".lists").hidden, this.find(".document").hidden] = [false, true];
    for (const tab of this.element.querySelectorAll(".tabs a")) tab.ariaCurrent = tab.hash === `#${view}` ? "page" : null;
    for (const part of this.element.querySelectorAll("[data-for]")) part.hidden = !part.dataset.for.includes(view);
    const search = this.find('[data-input="search"]');
    if (search !== document.activeElement) search.value = fields.search ?? "";
    this.fill(reply.parts);
  }

  async showDocument(place) {
    const [reply] = await Promise.all([
      this.latest("view", "open_document", place),
      place.key !== this.#detailed && this.details(place.key),
    ]);
    if (!reply) return;
    [this.find(".lists").hidden, this.find(".document").hidden] = [true, false];
    this.find(".document").classList.remove("reading-details");
    this.evidence.show(reply.evidence);
    this.find(".evidence > header > a").href = this.#list;
    for (const fact of this.element.querySelectorAll('.details [data-do="open"]')) {
      fact.ariaCurrent = ["section", "start", "end"].every((name) => fact.dataset[name] === place[name]);
    }
  }

  async details(key, offset = 0) {
    const reply = await this.latest("details", "details", { key, offset });
    if (!reply) return;
    const scrolled = this.#detailed && !offset ? this.find(".details .options")?.scrollTop : 0;
    this.#detailed = key;
    this.fill(reply.parts);
    this.find(".details .options").scrollTop = scrolled;
  }

  // The words selected in the section, and about where they start in its text.
  selection() {
    const selection = getSelection();
    const range = selection.isCollapsed ? null : selection.getRangeAt(0);
    const holder = range?.startContainer.parentElement.closest(".text [data-at]");
    if (!holder) return {};
    const before = new Range();
    before.setStart(holder, 0);
    before.setEnd(range.startContainer, range.startOffset);
    return { words: String(selection), at: Number(holder.dataset.at) + [...String(before)].length };
  }

  async pop(event, fields) {
    const reply = await this.call(event, fields);
    if (reply && !this.find("dialog")) this.dialog(reply.dialog);
  }

  async busy(target, event, fields, onProgress) {
    if (target.ariaBusy === "true") return null;
    target.ariaBusy = true;
    const reply = await this.call(event, fields, onProgress);
    target.ariaBusy = false;
    return reply;
  }

  async change(event, fields, button, onProgress) {
    const reply = await this.busy(button, event, fields, onProgress);
    if (reply?.notice) notify(reply.notice);
    if (route().view in LISTS) this.follow();
  }

  async correct(event, fields, target) {
    const reply = await this.busy(target, event, fields);
    if (!reply) return;
    this.find("dialog")?.close();
    notify(reply.notice);
    if (route().view === "document") this.go({ view: "document", key: reply.key, section: reply.section });
  }
}

export const start = (element, server) => new Library(element, server).start();
