// The page image with its boxes, paging and zoom.
import { reveal } from "./common.js";

const ZOOMS = [0.5, 0.75, 1, 1.25, 1.5, 2, 3];
let zoom = 1;

export class Viewer {
  constructor(element) {
    this.element = element;
    [this.desk, this.sheet, this.number] = [".desk", ".sheet", "input"].map((name) => element.querySelector(name));
    this.turn(Number(this.number.value));
  }

  turn(wanted) {
    const last = Number(this.number.max);
    this.page = Math.min(Math.max(1, Math.round(wanted) || 1), last);
    this.number.value = this.page;
    this.element.querySelector('[data-by="-1"][data-do="turn"]').disabled = this.page === 1;
    this.element.querySelector('[data-by="1"][data-do="turn"]').disabled = this.page === last;
    for (const box of this.sheet.querySelectorAll("[data-page]")) box.hidden = Number(box.dataset.page) !== this.page;
    this.desk.scrollTop = 0;
    this.draw();
  }

  magnify(by) {
    zoom = by ? (ZOOMS[ZOOMS.indexOf(zoom) + by] ?? zoom) : 1;
    this.draw();
  }

  draw() {
    this.sheet.style.setProperty("--zoom", zoom);
    this.element.querySelector('[data-by="0"]').textContent = `${zoom * 100}%`;
    if (!this.sheet.clientWidth) return;
    const { key, width } = this.element.dataset;
    // Scales come in half steps, so that the browser's cache is of use.
    const scale = Math.min(4, Math.max(1.5, Math.ceil((2 * this.sheet.clientWidth * devicePixelRatio) / width) / 2));
    const image = this.sheet.querySelector("img");
    image.onload = () => (this.sheet.style.aspectRatio = `${image.naturalWidth} / ${image.naturalHeight}`);
    image.src = `/api/documents/${key}/pages/${this.page}?scale=${scale}`;
    const box = this.sheet.querySelector(".box:not([hidden])") ?? this.sheet.querySelector(".extent:not([hidden])");
    reveal(this.desk, box);
  }
}
