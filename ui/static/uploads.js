// Adding files: each goes to the API by itself, so that each has its own progress and result.
import { address, fromTemplate, say } from "./common.js";
import { checkSession } from "./session.js";

const AT_ONCE = 2;
const MEGABYTE = 1024 * 1024;

/**
 * A file to send. `name` is its path within a dropped folder, and `replaces` the key of a document to update.
 * @typedef {{file: File, name: string, replaces?: string, collection?: string, foldered?: boolean, row?: HTMLElement}} Upload
 */

export class Uploads {
  /** @type {Upload[]} */
  #waiting = [];
  #running = 0;
  #count = { total: 0, done: 0, failed: 0 };
  /** @type {string} */
  #replaces = null; // the document that the file chooser was opened for

  /**
   * @param {import("./common.js").Component} component
   * @param {() => void} changed is called after each file
   */
  constructor(component, changed) {
    this.changed = changed;
    this.drop = component.find(".drop");
    this.panel = component.find(".uploads");
    this.input = /** @type {HTMLInputElement} */ (component.find('[type="file"]'));
    component.act({
      browse: ({ key }) => {
        this.#replaces = key;
        this.input.multiple = !key;
        this.input.click();
      },
      upload: () => {
        this.add([...this.input.files].map((file) => ({ file, name: file.name, replaces: this.#replaces })));
        this.input.value = "";
        if (!this.drop.offsetParent) location.assign(address({ view: "documents" }));
      },
      dismiss_uploads: () => this.clear(),
    });
    const zone = component.find(".lists");
    zone.addEventListener("dragover", (event) => {
      if (!this.drop.offsetParent || !event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      this.drop.classList.add("over");
    });
    zone.addEventListener("dragleave", () => this.drop.classList.remove("over"));
    zone.addEventListener("drop", async (event) => {
      if (!this.drop.classList.contains("over")) return;
      event.preventDefault();
      this.drop.classList.remove("over");
      this.add(await this.dropped([...event.dataTransfer.items].map((item) => item.webkitGetAsEntry())));
    });
    addEventListener("beforeunload", (event) => this.#running && event.preventDefault());
  }

  /**
   * The files dropped, and in a dropped folder those of the kinds that can be read.
   * @param {FileSystemEntry[]} entries
   */
  async dropped(entries, nested = false) {
    /** @type {Upload[]} */
    const uploads = [];
    for (const entry of entries.filter(Boolean)) {
      if (entry.isDirectory) {
        uploads.push(...(await this.dropped(await entriesOf(/** @type {FileSystemDirectoryEntry} */ (entry)), true)));
      } else if (!nested || this.input.accept.split(",").some((end) => entry.name.toLowerCase().endsWith(end))) {
        const file = await new Promise((resolve) => /** @type {FileSystemFileEntry} */ (entry).file(resolve));
        uploads.push({ file, name: entry.fullPath.slice(1) });
      }
    }
    return uploads;
  }

  clear() {
    this.#count = { total: 0, done: 0, failed: 0 };
    this.panel.querySelector("ul").replaceChildren();
    this.panel.hidden = true;
  }

  /** @param {Upload[]} uploads */
  add(uploads) {
    if (!this.#running) this.clear();
    const collection = this.drop.querySelector(".collection").querySelector("input").value.trim();
    const foldered = this.drop.querySelector(".foldered").querySelector("input").checked;
    for (const upload of uploads) {
      const row = this.panel.querySelector("ul").appendChild(fromTemplate(this.panel));
      row.querySelector("a").textContent = upload.name;
      row.querySelector(".badge").textContent = say("upload_waiting");
      this.#waiting.push({ ...upload, row, collection, foldered });
    }
    this.#count.total += uploads.length;
    this.panel.hidden = !this.#count.total;
    while (this.#running < AT_ONCE && this.#waiting.length) this.work();
  }

  async work() {
    this.#running++;
    while (this.#waiting.length) {
      const upload = this.#waiting.shift();
      this.summarise();
      const outcome = await this.send(upload);
      const badge = upload.row.querySelector(".badge");
      badge.textContent = say(`upload_${outcome.error ? "failed" : outcome.change}`);
      badge.classList.add(outcome.error ? "bad" : "good");
      upload.row.querySelector("p").textContent = outcome.error ?? this.remarks(outcome);
      if (outcome.key) upload.row.querySelector("a").href = `#document?key=${outcome.key}`;
      this.#count.done++;
      this.#count.failed += outcome.error ? 1 : 0;
      this.changed();
    }
    this.#running--;
    this.summarise();
  }

  /** @param {Reply} outcome */
  remarks({ collection, lapsed }) {
    const unassigned = collection === this.input.dataset.unassigned && say("unassigned_hint");
    return [unassigned, lapsed && say("upload_lapsed", { count: lapsed })].filter(Boolean).join(" ");
  }

  summarise() {
    const { total, done, failed } = this.#count;
    const progress = Object.assign(this.panel.querySelector("progress"), { max: total, value: done });
    progress.hidden = done === total;
    this.panel.querySelector("button").hidden = done < total;
    const name = done < total ? "uploading" : failed ? "uploaded_with_failures" : "uploaded";
    this.panel.querySelector("strong").textContent = say(name, { total, done, failed });
  }

  /**
   * Resolves to the file's outcome. Only XMLHttpRequest tells how much has been sent.
   * @type {(upload: Upload) => Promise<Reply>}
   */
  async send({ file, name, replaces, collection, foldered, row }) {
    const megabytes = Number(this.input.dataset.megabytes);
    if (file.size > megabytes * MEGABYTE) return { error: say("too_large", { megabytes }) };
    const form = new FormData();
    form.append("file", file, name);
    if (replaces) form.append("replaces", replaces);
    else if (collection) form.append("collection", collection);
    if (foldered) form.append("tag_folders", "true");
    const badge = row.querySelector(".badge");
    const request = new XMLHttpRequest();
    request.upload.onprogress = ({ loaded, total }) => {
      badge.textContent = say("upload_sending", { percent: Math.floor((100 * loaded) / total) });
    };
    request.upload.onload = () => badge.replaceChildren(say("upload_reading"));
    request.open("POST", "/api/documents");
    request.setRequestHeader("Doc2dial-Page", "1");
    request.responseType = "json";
    request.send(form);
    await new Promise((resolve) => request.addEventListener("loadend", resolve));
    if (request.status === 401) checkSession();
    return request.response?.change ? request.response : { error: request.response?.detail ?? say("unreachable") };
  }
}

/**
 * A folder's entries come a batch at a time.
 * @param {FileSystemDirectoryEntry} folder
 */
async function entriesOf(folder) {
  const reader = folder.createReader();
  /** @type {FileSystemEntry[]} */
  const entries = [];
  while (true) {
    const batch = await new Promise((resolve) => reader.readEntries(resolve));
    if (!batch.length) return entries;
    entries.push(...batch);
  }
}
