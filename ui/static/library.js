// The library's lists. The server names them in the tabs, and their templates choose from the actions here.
import { Answering } from "./answering.js";
import { address, Component, copy, debounced, notify, route, say, targetOf } from "./common.js";
import { DocumentView } from "./document.js";
import { Uploads } from "./uploads.js";

const REFRESH_MILLISECONDS = 1500;

export class Library extends Component {
  /** @type {Promise<boolean>} */
  #framed = null;
  lastList = "#documents"; // where a document's back arrow leads
  /** @type {number} */
  #refresh = null;
  /** @type {string} */
  #opened = null; // the id of the link by which the list was left

  start() {
    this.document = new DocumentView(this);
    const relations = () => route().relations?.split(",") ?? [];
    const filter = (/** @type {Fields} */ fields) => this.tab() && this.go({ ...route(), offset: null, ...fields });
    this.act({
      filter,
      apply_filter: (fields) => {
        this.closeDialog();
        filter({ ...fields, tags: [fields.tags].flat().filter(Boolean).join() });
      },
      earlier: filter,
      later: filter,
      search: debounced(({ value }) => filter({ search: value }), 250),
      choose: ({ field, value }) => filter({ [field]: value }),
      add_relation: ({ value }) => filter({ relations: [...relations(), value].join() }),
      drop_relation: ({ relation }) =>
        filter({
          relations: relations()
            .filter((name) => name !== relation)
            .join(),
        }),
      select: (_, box) => this.select(/** @type {HTMLInputElement} */ (box)),
      dialog: ({ event, ...fields }) => this.pop(event, this.withSelected(fields)),
      change: ({ event, ...fields }, target) => this.change(target, event, fields),
      reindex: (fields, button) => this.change(button, "reindex", fields, (text) => notify(text)),
      copy,
    });
    this.element.addEventListener("click", (event) => {
      this.#opened = targetOf(event).closest(".lists a")?.id ?? this.#opened;
    });
    addEventListener("hashchange", () => this.follow());
    this.follow();
  }

  /** @param {Fields} fields */
  go(fields) {
    history.replaceState(null, "", address(fields));
    return this.follow();
  }

  /** The tab of the list that the address names, if it names one. */
  tab() {
    return this.find(`.tabs a[href="#${CSS.escape(route().view)}"]`);
  }

  async frame() {
    const reply = await this.call("library_frame");
    if (!reply) {
      this.#framed = null;
      return false;
    }
    this.element.innerHTML = reply.html;
    if (this.find(".drop"))
      new Uploads(
        this,
        debounced(() => this.tab() && this.follow(), 300),
      );
    if (this.find(".answering")) this.answering = new Answering(this);
    return true;
  }

  /** @returns {Promise<void>} */
  async follow() {
    if (route().view === "chat") return;
    this.#framed ??= this.frame();
    if (!(await this.#framed)) return;
    const { view, ...fields } = route();
    if (view === "document") await this.document.show(fields);
    else if (this.tab()) await this.showList(view, fields);
    else if (view !== "chat") await this.go({ view: "documents" });
  }

  /** @type {(view: string, fields: Fields) => Promise<void>} */
  async showList(view, fields) {
    const [tab, hash] = [this.tab(), location.hash];
    const wanted = Object.entries(fields).filter(([name]) => tab.dataset.fields.split(" ").includes(name));
    const reply = await this.latest("view", view, Object.fromEntries(wanted));
    if (!reply) return;
    const [same, returning] = [hash === this.lastList, this.find(".lists").hidden];
    const { scrollLeft: left, scrollTop: top } = this.find(".lists .scroller") ?? {};
    this.lastList = hash;
    this.document.hide();
    for (const each of this.element.querySelectorAll(".tabs a")) each.ariaCurrent = each === tab ? "page" : null;
    if (!same) tab.scrollIntoView({ block: "nearest", inline: "nearest" });
    for (const part of this.element.querySelectorAll("[data-for]")) part.hidden = part.dataset.for !== view;
    const search = this.find(".lists .search").querySelector("input");
    search.parentElement.hidden = !tab.dataset.search;
    search.placeholder = search.ariaLabel = tab.dataset.search ?? "";
    if (search !== document.activeElement) search.value = fields.search ?? "";
    this.fill(reply.parts);
    this.find(".lists .scroller")?.scrollTo({ left, top: same ? top : 0 });
    if (same && returning && this.#opened) this.find(`#${this.#opened}`)?.focus();
    this.refreshLater();
  }

  /** A list with a data-refresh element is still being filled. It is fetched again, but not from under a dialog. */
  refreshLater() {
    clearTimeout(this.#refresh);
    if (!this.find("[data-refresh]")) return;
    this.#refresh = setTimeout(() => {
      if (location.hash !== this.lastList) return;
      if (document.hidden || document.querySelector("dialog[open]")) this.refreshLater();
      else this.follow();
    }, REFRESH_MILLISECONDS);
  }

  boxes() {
    return [...(this.find(".documents tbody")?.querySelectorAll("input") ?? [])];
  }

  /** @param {HTMLInputElement} changed a row's check box, or the one above them all */
  select(changed) {
    const all = this.find(".documents thead").querySelector("input");
    if (changed === all) for (const box of this.boxes()) box.checked = all.checked;
    const count = this.boxes().filter((box) => box.checked).length;
    all.checked = count === this.boxes().length;
    all.indeterminate = count > 0 && !all.checked;
    this.find(".selection [role=status]").textContent = say("selected", { count });
  }

  /**
   * Adds `keys` for a button that has data-selected: the key in that attribute, or else the selected documents.
   * @param {Fields} fields
   */
  withSelected({ selected, ...fields }) {
    if (selected === undefined) return fields;
    return { ...fields, keys: selected ? [selected] : this.boxes().flatMap((box) => (box.checked ? [box.value] : [])) };
  }

  /**
   * Calls an event that changes something, shows its notice or dialog, and goes to its route or updates the view.
   * @type {(target: HTMLElement, event: string, fields: Fields, onProgress?: (text: string) => void) => Promise<void>}
   */
  async change(target, event, fields, onProgress) {
    const reply = await this.busy(target, event, this.withSelected(fields), onProgress);
    if (!reply && target.closest("dialog")) return;
    this.closeDialog();
    if (reply?.notice) notify(reply.notice);
    if (reply?.dialog) this.dialog(reply);
    if (reply?.login) return location.reload();
    if (reply?.route) return location.assign(address(reply.route));
    this.document.forget();
    await this.follow();
  }
}

/** @type {(element: HTMLElement, server: Server) => void} */
export const start = (element, server) => new Library(element, server).start();
