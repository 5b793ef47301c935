// The table of contents: unfolding on demand, and the keys of a tree view.
import { build, targetOf } from "./common.js";

const ITEM = '[role="treeitem"]';
const parentOf = (/** @type {HTMLElement} */ item) => item.parentElement.closest(ITEM);

export class Tree {
  /**
   * @param {import("./common.js").Component} component
   * @param {(item: HTMLElement) => unknown} open
   */
  constructor(component, open) {
    this.component = component;
    this.open = open;
    component.element.addEventListener("click", (event) => {
      const target = targetOf(event);
      const item = target.closest(`${ITEM} > div`)?.parentElement;
      if (item) target.matches(".twisty") && item.ariaExpanded ? this.fold(item) : this.choose(item);
    });
    component.element.addEventListener("keydown", (event) => targetOf(event).matches(ITEM) && this.press(event));
  }

  /** @type {(item: HTMLElement, fields: Fields) => Promise<DocumentFragment>} */
  async children(item, fields) {
    const { key } = item.closest(".evidence").dataset;
    return build((await this.component.call("branch", { key, ...fields }))?.html ?? "");
  }

  /** @param {HTMLElement} item */
  async fold(item, expanded = item.ariaExpanded === "false") {
    item.ariaExpanded = String(expanded);
    if (!expanded || item.querySelector("ul")) return;
    const group = item.appendChild(Object.assign(document.createElement("ul"), { role: "group" }));
    group.append(await this.children(item, { parent: item.dataset.section }));
  }

  /** @param {HTMLElement} item */
  async choose(item) {
    if (item.dataset.section) {
      if (item.ariaExpanded) this.fold(item, true);
      return this.open(item);
    }
    const more = await this.children(item, item.dataset);
    const first = more.querySelector("[data-section]");
    if (!first) return;
    item.replaceWith(more);
    this.focus(first);
  }

  /** @param {HTMLElement} item */
  select(item) {
    const tree = item.closest('[role="tree"]');
    tree.querySelector('[aria-selected="true"]')?.setAttribute("aria-selected", "false");
    item.ariaSelected = "true";
    for (let above = parentOf(item); above; above = parentOf(above)) above.ariaExpanded = "true";
    this.rove(item);
  }

  /** @param {HTMLElement} item */
  rove(item) {
    item.closest('[role="tree"]').querySelector('[tabindex="0"]')?.setAttribute("tabindex", "-1");
    item.tabIndex = 0;
  }

  /** @param {HTMLElement} item */
  focus(item) {
    if (!item) return;
    this.rove(item);
    item.focus({ preventScroll: true });
    item.firstElementChild.scrollIntoView({ block: "nearest" });
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const item = targetOf(event);
    const items = [...item.closest('[role="tree"]').querySelectorAll(ITEM)].filter((each) => each.offsetParent);
    const step = (by) => this.focus(items[items.indexOf(item) + by]);
    const action = {
      ArrowDown: () => step(1),
      ArrowUp: () => step(-1),
      ArrowRight: () => (item.ariaExpanded === "false" ? this.fold(item) : item.ariaExpanded && step(1)),
      ArrowLeft: () => (item.ariaExpanded === "true" ? this.fold(item) : this.focus(parentOf(item))),
      Home: () => this.focus(items[0]),
      End: () => this.focus(items.at(-1)),
      Enter: () => this.choose(item),
      " ": () => this.choose(item),
    }[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  }
}
