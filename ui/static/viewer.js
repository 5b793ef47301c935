// The page image with its boxes, paging and zoom.
import { reveal } from "./common.js";
import { checkSession } from "./session.js";

const ZOOMS = [0.5, 0.75, 1, 1.25, 1.5, 2, 3];
let zoom = 1;

export class Viewer {
  /** @param {HTMLElement} element */
  constructor(element) {
    this.element = element;
    this.desk = element.querySelector(".desk");
    this.sheet = element.querySelector(".sheet");
    this.number = element.querySelector("input");
    this.turn(Number(this.number.value));
  }

  /** @param {number} wanted */
  turn(wanted) {
    const last = Number(this.number.max);
    this.page = Math.min(Math.max(1, Math.round(wanted) || 1), last);
    this.number.value = String(this.page);
    this.element.querySelector('[data-by="-1"][data-do="turn"]').toggleAttribute("disabled", this.page === 1);
    this.element.querySelector('[data-by="1"][data-do="turn"]').toggleAttribute("disabled", this.page === last);
    for (const box of this.sheet.querySelectorAll("[data-page]")) box.hidden = Number(box.dataset.page) !== this.page;
    this.desk.scrollTop = 0;
    this.draw();
  }

  /** @param {number} by steps to zoom in, or 0 to fit the width */
  magnify(by) {
    zoom = by ? (ZOOMS[ZOOMS.indexOf(zoom) + by] ?? zoom) : 1;
    this.draw();
  }

  draw() {
    this.element.classList.remove("failed");
    this.sheet.style.setProperty("--zoom", String(zoom));
    this.element.querySelector('[data-by="0"]').textContent = `${zoom * 100}%`;
    if (!this.sheet.clientWidth) return;
    const { key, width } = this.element.dataset;
    // Scales come in half steps, so that a small change of size does not fetch the page again.
    const halves = Math.ceil((2 * this.sheet.clientWidth * devicePixelRatio) / Number(width));
    const source = `/api/documents/${key}/pages/${this.page}?scale=${Math.min(4, Math.max(1.5, halves / 2))}`;
    const image = this.sheet.querySelector("img");
    image.onload = () => {
      this.sheet.style.aspectRatio = `${image.naturalWidth} / ${image.naturalHeight}`;
    };
    image.onerror = () => {
      image.removeAttribute("src");
      this.element.classList.add("failed");
      this.desk.scrollTop = 0;
      checkSession();
    };
    if (image.getAttribute("src") !== source) image.src = source;
    reveal(this.desk, this.sheet.querySelector("[data-page]:not([hidden])"));
  }
}
