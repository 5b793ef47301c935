// The evidence pane, as the chat and a document's view both show it.
import { build, phone, reveal } from "./common.js";
import { Tree } from "./tree.js";
import { Viewer } from "./viewer.js";

export class Evidence {
  #contents = matchMedia("(width >= 1100px)").matches;
  #split = "both"; // which of the section and the page are shown

  /**
   * @param {import("./common.js").Component} component
   * @param {(place: Fields, target?: HTMLElement) => unknown} open is called with the place that the user asks to see
   */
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
      page: ({ value }) => this.viewer.turn(Number(value)),
      retry: () => this.viewer.draw(),
      zoom: ({ by }) => this.viewer.magnify(Number(by)),
    });
    phone.addEventListener("change", () => this.pane && this.showContents(this.#contents && !phone.matches));
  }

  get pane() {
    return this.component.find(".evidence");
  }

  /** @param {boolean} shown */
  showContents(shown) {
    this.pane.classList.toggle("no-contents", !shown);
    this.pane.querySelector('[data-do="contents"]').ariaExpanded = String(shown);
  }

  /**
   * Within one document the contents stay as the user has folded and scrolled them.
   * @param {string} html
   */
  show(html) {
    const [holder, old, content] = [this.component.find('[data-part="evidence"]'), this.pane, build(html)];
    const fresh = content.querySelector(".evidence");
    const same = fresh && old?.dataset.key === fresh.dataset.key;
    const item = same && old.querySelector(`[role="treeitem"][data-section="${fresh.dataset.section}"]`);
    const focused = holder.contains(document.activeElement);
    if (item) {
      for (const part of [".reading", "header > .grow"]) old.querySelector(part).replaceWith(fresh.querySelector(part));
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
      const chosen = button.dataset.split === this.#split;
      this.pane.classList.toggle(`split-${button.dataset.split}`, chosen);
      button.ariaPressed = String(chosen);
    }
    const [contents, section] = [".contents", ".section"].map((name) => this.pane.querySelector(name));
    reveal(contents, contents.querySelector('[aria-selected="true"] > div'));
    const upToSpot = (block) => Number(block.dataset.at) <= Number(section.dataset.around);
    const mark = section.querySelector("mark") ?? [...section.querySelectorAll("[data-at]")].filter(upToSpot).at(-1);
    reveal(mark?.closest(".scroller"), mark);
    reveal(section, mark);
    this.viewer?.draw();
  }

  /** The words selected in the section and their offsets in its text, or null. */
  selection() {
    const selection = getSelection();
    if (selection.isCollapsed) return null;
    const range = selection.getRangeAt(0);
    const blocks = [...this.pane.querySelectorAll(".text [data-at]")];
    const touched = blocks.filter((block) => block.textContent && range.intersectsNode(block));
    if (!touched.length) return null;
    const start = offsetIn(touched[0], range.startContainer, range.startOffset);
    const end = offsetIn(touched.at(-1), range.endContainer, range.endOffset);
    return { words: String(selection), start, end };
  }
}

/**
 * The offset in the section's text, in code points, of the place in a paragraph or cell that is nearest to a point.
 * @type {(block: HTMLElement, node: Node, offset: number) => number}
 */
function offsetIn(block, node, offset) {
  const before = new Range();
  before.selectNodeContents(block);
  if (before.comparePoint(node, offset) <= 0) before.setEnd(node, offset);
  return Number(block.dataset.at) + [...String(before)].length;
}
