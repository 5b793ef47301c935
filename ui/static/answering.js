// An admin answering a question from the Unanswered queue. A bar holds the question while they look for its clause.
import { address, notify } from "./common.js";

export class Answering {
  /** @type {Fields} */
  #asked = null; // the `question`, and the `turn` that asked it or the lapsed answer that it `replaces`

  /** @param {import("./library.js").Library} library */
  constructor(library) {
    this.library = library;
    this.bar = library.find(".answering");
    library.act({
      answer: ({ within, ...asked }) => {
        this.hold(asked);
        location.assign(address({ view: "search", search: asked.question, within }));
      },
      stop_answering: () => this.finish(),
      use_clause: () => {
        const { evidence } = library.document;
        const { start, end } = evidence.selection() ?? {};
        library.pop("checked_answer_form", { ...this.#asked, ...evidence.pane.dataset, start, end });
      },
      save_answer: async (fields, form) => {
        const reply = await library.busy(form, "save_checked_answer", fields);
        if (!reply) return;
        library.closeDialog();
        notify(reply.notice);
        this.finish();
      },
    });
  }

  /** @param {Fields} asked */
  hold(asked) {
    this.#asked = asked;
    this.bar.hidden = !asked;
    this.bar.querySelector("strong").textContent = asked?.question ?? "";
  }

  finish() {
    this.hold(null);
    location.assign(address({ view: "gaps" }));
  }
}
