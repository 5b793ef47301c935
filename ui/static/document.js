// A document's view in the library: its evidence pane, its facts and versions, and corrections.
import { notify, route } from "./common.js";
import { Evidence } from "./evidence.js";

// The fields of a table's address that a cell's arrows follow.
const ARRANGING = ["search", "show", "order", "descending"];

export class DocumentView {
  /** @type {string} */
  #detailed = null; // the key whose facts and versions are shown

  /** @param {import("./library.js").Library} library */
  constructor(library) {
    this.library = library;
    this.evidence = new Evidence(library, (place) => {
      const { table, column } = route();
      library.go({ view: "document", ...place, table, column });
    });
    library.act({
      details: () => {
        library.find(".document").classList.toggle("reading-details");
        this.evidence.reveal();
      },
      more_facts: ({ offset }) => this.details(route().key, Number(offset)),
      changes: (fields) => library.pop("changes", fields),
      form: ({ form, selects, marks, ...fields }) => {
        const { key, section } = this.evidence.pane.dataset;
        const { words, start, end } = this.evidence.selection() ?? {};
        const chosen = selects !== undefined ? { words, at: start } : marks !== undefined ? { start, end } : {};
        library.pop(form, { key, section, ...fields, ...chosen });
      },
      correct: ({ event, ...fields }, target) => this.correct(event, fields, target),
      undo: (fields, button) => this.correct("undo_correction", { ...this.evidence.pane.dataset, ...fields }, button),
    });
  }

  /** @param {Fields} fields a place, and the `table` and `column` of a cell that is being reviewed */
  async show({ table, column, ...place }) {
    const { library } = this;
    const listed = new URLSearchParams(library.lastList.split("?")[1]);
    const inTable = !table || listed.get("table") === table;
    const arrangement = Object.fromEntries([...listed].filter(([name]) => inTable && ARRANGING.includes(name)));
    const [reply, cell] = await Promise.all([
      library.latest("view", "open_document", place),
      table && library.latest("cell", "cell_bar", { table, column, key: place.key, ...arrangement }),
      place.key !== this.#detailed && this.details(place.key),
    ]);
    if (!reply) return library.find(".document").hidden && library.go({ view: "documents" });
    library.find(".lists").hidden = true;
    library.find(".document").hidden = false;
    library.find(".document").classList.remove("reading-details");
    library.fill(cell?.parts ?? { cell: "" });
    this.evidence.show(reply.evidence);
    const back = inTable ? library.lastList : `#tables?table=${table}`;
    library.find(".evidence > header > a").setAttribute("href", back);
    for (const fact of library.element.querySelectorAll('.details [data-do="open"]')) {
      fact.ariaCurrent = String(["section", "start", "end"].every((name) => fact.dataset[name] === place[name]));
    }
  }

  hide() {
    this.forget();
    this.library.find(".lists").hidden = false;
    this.library.find(".document").hidden = true;
  }

  /** Has the facts and versions fetched again when the document is next shown. */
  forget() {
    this.#detailed = null;
  }

  /** @param {string} key */
  async details(key, offset = 0) {
    const { library } = this;
    const reply = await library.latest("details", "details", { key, offset });
    if (!reply) return;
    const scrolled = this.#detailed && !offset ? library.find(".details .options")?.scrollTop : 0;
    this.#detailed = key;
    library.fill(reply.parts);
    library.find(".details .options").scrollTop = scrolled;
  }

  /** @type {(event: string, fields: Fields, target: HTMLElement) => Promise<void>} */
  async correct(event, fields, target) {
    const reply = await this.library.busy(target, event, fields);
    if (!reply) return;
    this.library.closeDialog();
    notify(reply.notice, reply.failed);
    this.forget(); // dismissing a lapsed correction changes the list but not the key
    if (route().view === "document") this.library.go({ view: "document", key: reply.key, section: reply.section });
  }
}
