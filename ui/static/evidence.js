// The evidence pane, as the chat and a document's view both show it.
import { build, phone, reveal } from "./common.js";
import { Tree } from "./tree.js";
import { Viewer } from "./viewer.js";

export class Evidence {
  #contents = matchMedia("(width >= 1100px)").matches;
  #split = "both"; // which of the section and the page are shown

  // `open` is called with the place that the user asks to see.
  constructor(component, open) {
    this.component = component;
    this.tree = new Tree(component, (item) => open({ key: this.pane.dataset.key, section: item.dataset.section }));
    component.act({
      open,
      contents: () => {
        const shown = this.pane.classList.contains("no-contents");
        if (!phone.matches) this.#contents = shown;
        this.showContents(shown);
        this.reveal();
      },
      split: ({ split }) => {
        this.#split = split;
        this.reveal();
      },
      turn: ({ by }) => this.viewer.turn(this.viewer.page + Number(by)),
      page: (_, input) => this.viewer.turn(Number(input.value)),
      zoom: ({ by }) => this.viewer.magnify(Number(by)),
    });
    phone.addEventListener("change", () => this.pane && this.showContents(this.#contents && !phone.matches));
  }

  get pane() {
    return this.component.find(".evidence");
  }

  showContents(shown) {
    this.pane.classList.toggle("no-contents", !shown);
    this.pane.querySelector('[data-do="contents"]').ariaExpanded = shown;
  }

  // Within one document the contents stay as the user has folded and scrolled them.
  show(html) {
    const [holder, old, content] = [this.component.find('[data-part="evidence"]'), this.pane, build(html)];
    const fresh = content.querySelector(".evidence");
    const same = fresh && old?.dataset.key === fresh.dataset.key;
    const item = same && old.querySelector(`[role="treeitem"][data-section="${fresh.dataset.section}"]`);
    const focused = holder.contains(document.activeElement);
    if (item) {
      old.querySelector(".reading").replaceWith(fresh.querySelector(".reading"));
      old.dataset.section = fresh.dataset.section;
      this.tree.select(item);
    } else holder.replaceChildren(content);
    this.viewer = null;
    if (!fresh) return;
    this.showContents(this.#contents && !phone.matches);
    const viewer = this.pane.querySelector(".viewer");
    this.viewer = viewer && new Viewer(viewer);
    this.reveal();
    if (focused && !holder.contains(document.activeElement)) this.pane.querySelector(".section").focus();
  }

  reveal() {
    if (!this.pane) return;
    for (const button of this.pane.querySelectorAll('[data-do="split"]')) {
      button.ariaPressed = this.pane.classList.toggle(`split-${button.dataset.split}`, button.dataset.split === this.#split);
    }
    const [contents, section] = [".contents", ".section"].map((name) => this.pane.querySelector(name));
    reveal(contents, contents.querySelector('[aria-selected="true"] > div'));
    const mark = section.querySelector("mark");
    reveal(mark?.closest(".scroller"), mark);
    reveal(section, mark);
    this.viewer?.draw();
  }
}
