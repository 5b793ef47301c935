// The table of contents: unfolding on demand, and the keys of a tree view.
import { build } from "./common.js";

const ITEM = '[role="treeitem"]';

export class Tree {
  constructor(component, open) {
    this.component = component;
    this.open = open;
    component.element.addEventListener("click", ({ target }) => {
      const item = target.closest(`${ITEM} > div`)?.parentElement;
      if (item) target.matches(".twisty") && item.ariaExpanded ? this.fold(item) : this.choose(item);
    });
    component.element.addEventListener("keydown", (event) => event.target.matches(ITEM) && this.press(event));
  }

  async children(item, fields) {
    const { key } = item.closest(".evidence").dataset;
    return build((await this.component.call("branch", { key, ...fields }))?.html ?? "");
  }

  async fold(item, expanded = item.ariaExpanded === "false") {
    item.ariaExpanded = expanded;
    if (!expanded || item.querySelector("ul")) return;
    const group = item.appendChild(Object.assign(document.createElement("ul"), { role: "group" }));
    group.append(await this.children(item, { parent: item.dataset.section }));
  }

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

  select(item) {
    const tree = item.closest('[role="tree"]');
    tree.querySelector('[aria-selected="true"]')?.setAttribute("aria-selected", "false");
    item.ariaSelected = true;
    for (let above = item; (above = above.parentElement.closest(ITEM)); ) above.ariaExpanded = true;
    this.rove(item);
  }

  rove(item) {
    item.closest('[role="tree"]').querySelector('[tabindex="0"]')?.setAttribute("tabindex", "-1");
    item.tabIndex = 0;
  }

  focus(item) {
    if (!item) return;
    this.rove(item);
    item.focus({ preventScroll: true });
    item.firstElementChild.scrollIntoView({ block: "nearest" });
  }

  press(event) {
    const item = event.target;
    const items = [...item.closest('[role="tree"]').querySelectorAll(ITEM)].filter((each) => each.offsetParent);
    const step = (by) => this.focus(items[items.indexOf(item) + by]);
    const action = {
      ArrowDown: () => step(1),
      ArrowUp: () => step(-1),
      ArrowRight: () => (item.ariaExpanded === "false" ? this.fold(item) : item.ariaExpanded && step(1)),
      ArrowLeft: () => (item.ariaExpanded === "true" ? this.fold(item) : this.focus(item.parentElement.closest(ITEM))),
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
